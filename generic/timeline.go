package generic

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A timeline is one item of a series kernel: its steps, and the place for their outputs. dst may be x.
type timeline[F Float] struct {
	dst, x     []F
	steps, dim int
	first      int // the position of step 0 in the batch
	keeps      mask.Item
}

// eachTimeline zeroes what lies between the items, and calls smooth with each that has any values.
// Values that are not stored as F are first widened into dst.
func eachTimeline[F Float](dst []F, b *view.Batch[F], smooth func(item int, s timeline[F])) {
	if len(dst) == 0 {
		return
	}
	b.ClearGaps(dst, b.Dim)
	x, readable := b.Floats()
	if !readable {
		x = dst
	}
	for item := range b.Count {
		lo, hi := b.Span(item)
		for position := lo; position < hi && !readable; position++ {
			room := dst[position*b.Dim:][:b.Dim]
			view.Copy(room, b.Channels(room, position, 0))
		}
		if lo < hi {
			smooth(item, timeline[F]{dst[lo*b.Dim : hi*b.Dim], x[lo*b.Dim : hi*b.Dim], hi - lo, b.Dim, lo, b.Keeps(item)})
		}
	}
}

// step is the output and the input of step t.
func (s *timeline[F]) step(t int) (y, x []F) { return s.dst[t*s.dim:][:s.dim], s.x[t*s.dim:][:s.dim] }

// nextRun finds the next run [lo, hi) of kept steps, which is empty when none is left. The missing steps that it passes repeat
// the previous output. Before the first step that is before, or zeros if before is nil.
func (s *timeline[F]) nextRun(from int, before []float64) (lo, hi int) {
	if lo, hi = s.keeps.Run(from); lo == hi {
		lo, hi = s.steps, s.steps
	}
	for i := from * s.dim; i < lo*s.dim; i++ {
		switch {
		case i >= s.dim:
			s.dst[i] = s.dst[i-s.dim]
		case before != nil:
			s.dst[i] = F(before[i])
		default:
			s.dst[i] = 0
		}
	}
	return lo, hi
}
