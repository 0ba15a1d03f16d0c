package f64

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// First copies the first kept position of each item to dst, and returns that.
func First[F view.Float](path isa.Path, dst []F, b *view.Batch[F]) []F {
	return pick(path, dst, b, mask.Item.First)
}

// Last copies the last kept position of each item to dst, and returns that.
func Last[F view.Float](path isa.Path, dst []F, b *view.Batch[F]) []F {
	return pick(path, dst, b, mask.Item.Last)
}

// pick copies the position of each item that choose names, or zeros for −1.
func pick[F view.Float](path isa.Path, dst []F, b *view.Batch[F], choose func(mask.Item) int) []F {
	x, stride, inPlace := read.InPlace[F](b)
	for item, dim := 0, b.Dim; item*dim < len(dst); item++ {
		start, _ := b.Span(item)
		switch out, chosen := dst[item*dim:][:dim], choose(b.Keeps(item)); {
		case chosen < 0:
			view.Clear(out)
		case inPlace:
			view.Copy(out, x[(start+chosen)*stride:][:dim])
		default:
			read.Positions(path, out, b, start+chosen, start+chosen+1, 0, dim)
		}
	}
	return dst
}
