package pool

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// First copies the first kept position of each item.
func First(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return pick(path, dst, b, mask.Item.First)
}

// Last copies the last kept position of each item.
func Last(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return pick(path, dst, b, mask.Item.Last)
}

// pick copies one position of each item, or zeros where choose finds none.
func pick(path isa.Path, dst []float32, b *view.Batch[float32], choose func(mask.Item) int) []float32 {
	x, inPlace := b.Floats()
	for item, dim := 0, b.Dim; item*dim < len(dst); item++ {
		out := dst[item*dim:][:dim]
		lo, _ := b.Span(item)
		switch i := choose(b.Keeps(item)); {
		case i < 0:
			view.Clear(out)
		case inPlace:
			view.Copy(out, x[(lo+i)*dim:][:dim])
		default:
			read.Positions(path, out, b, lo+i, lo+i+1, 0, dim)
		}
	}
	return dst
}
