package generic

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A timeline is one item of a model that moves on at missing steps too: all its steps, and the place for their outputs. dst may be x.
type timeline[F Float] struct {
	dst, x     []F
	steps, dim int
	keeps      mask.Item
}

// eachTimeline zeroes what lies between the items, and calls smooth with each that has any values.
// Values that are not stored as F are first widened into dst.
func eachTimeline[F Float](dst []F, b *view.Batch[F], smooth func(item int, s timeline[F])) {
	if len(dst) == 0 {
		return
	}
	b.ClearGaps(dst, b.Dim)
	x, contiguous := b.Floats()
	if !contiguous {
		x = dst
	}
	for item := range b.Count {
		lo, hi := b.Span(item)
		for position := lo; position < hi && !contiguous; position++ {
			room := dst[position*b.Dim:][:b.Dim]
			view.Copy(room, b.Position(room, position, 0))
		}
		if lo < hi {
			smooth(item, timeline[F]{dst[lo*b.Dim : hi*b.Dim], x[lo*b.Dim : hi*b.Dim], hi - lo, b.Dim, b.Keeps(item)})
		}
	}
}

// channel is the outputs and the values of one channel over steps lo to hi. They lie dim apart.
func (s *timeline[F]) channel(c, lo, hi int) (y, x []F) {
	return s.dst[lo*s.dim+c : hi*s.dim], s.x[lo*s.dim+c : hi*s.dim]
}

// stretch finds where the steps from lo on stop being all kept or all missing.
// It goes only so far that the steps stay in the cache while one channel after another is taken through them.
func (s *timeline[F]) stretch(lo int) (hi int, kept bool) {
	return s.keeps.Stretch(lo, lo+min(s.steps-lo, max(512/s.dim, 16)))
}
