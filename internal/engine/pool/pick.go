package pool

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// First copies the first kept position of each item.
func First(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return pick(path, dst, b, false)
}

// Last copies the last kept position of each item.
func Last(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return pick(path, dst, b, true)
}

// pick copies the first or the last kept position of each item, or zeros if there is none.
func pick(path isa.Path, dst []float32, b *view.Batch[float32], last bool) []float32 {
	x, contiguous := b.Floats()
	var flags *read.Flags
	if mask.IsFlags(b.Mask) {
		flags = new(read.Flags)
		flags.Start(path, &b.Mask, !b.IsSplit() && b.Count > 1)
	}
	for item, dim := 0, b.Dim; item*dim < len(dst); item++ {
		lo, hi := b.Span(item)
		switch {
		case flags != nil && last:
			hi = flags.End(lo, hi)
		case flags != nil:
			lo = flags.First(lo, hi)
		case mask.IsLengths(b.Mask):
			hi = lo + int(mask.Length(b.Mask, item))
		}
		at := lo
		if last {
			at = hi - 1
		}
		switch out := dst[item*dim:][:dim]; {
		case lo == hi:
			view.Clear(out)
		case contiguous:
			view.Copy(out, x[at*dim:][:dim])
		default:
			read.Positions(path, out, b, at, at+1, 0, dim)
		}
	}
	return dst
}
