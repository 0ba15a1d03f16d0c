package pool

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

// These kernels merge each tile's partial into an accumulator, where the others finish it.
// The tiles of one item all read its old weight, so the first of them writes the new one to the side.

// AddMoments merges the kept positions of b, which has channels, into s. Weights of nil are 1.
//
//go:noinline
func AddMoments(path isa.Path, s *running.Moments, b *view.Batch[float32], weights []float32) {
	s.Begin()
	addMoments.run(job{path: path, weights: weights, accumulates: true}, b, s)
	s.Commit()
}

var addMoments = kernel[*running.Moments]{momentTraits, func(t *tile, s *running.Moments) {
	m := t.findMoments()
	step := t.output(0, 1)
	for i := range t.items {
		item, added := t.item+i, t.weightsOf(i)
		if t.channel == 0 {
			s.Next[item] = s.Items[item].Merge(added)
		}
		if added.Total == 0 {
			continue
		}
		shares, own, at := running.SharesOf(s.Items[item].Total, added.Total), s.Of(item)[t.channel:][:t.channels], t.output(i, 0)
		for c := range own {
			own[c] = own[c].Merge(running.Moment{Mean: m.mean[at], Rest: m.rest[at], Variance: m.variance[at]}, shares)
			at += step
		}
	}
}}
