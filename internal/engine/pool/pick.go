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
	for item, dim := 0, b.Dim; item*dim < len(dst); item++ {
		out := dst[item*dim:][:dim]
		lo, hi := b.Span(item)
		i := hi - lo - 1
		if !mask.KeepsAll(b.Mask) && last {
			i = b.Keeps(item).Last()
		} else if !mask.KeepsAll(b.Mask) {
			i = b.Keeps(item).First()
		} else if !last {
			i = min(i, 0)
		}
		switch {
		case i < 0:
			view.Clear(out)
		case contiguous:
			view.Copy(out, x[(lo+i)*dim:][:dim])
		default:
			read.Positions(path, out, b, lo+i, lo+i+1, 0, dim)
		}
	}
	return dst
}
