package sum

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/scratch"
)

// softmaxCost is that of an element of softmaxPartial.
const softmaxCost parallel.Cost = 60

// AddSoftmaxes merges the partial of each item of b into s.
func AddSoftmaxes(path isa.Path, s *running.Softmaxes, b *batch, scores []float32) {
	if threads := parallel.Threads(b.Positions()*b.Dim, softmaxCost); threads > 1 && b.Count > 1 {
		shared := *b // so that b need not leave the stack on one thread
		parallel.Do(threads, b.Count, func(lo, hi int) { addSoftmaxes(path, s, &shared, scores, lo, hi) })
		return
	}
	addSoftmaxes(path, s, b, scores, 0, b.Count)
}

func addSoftmaxes(path isa.Path, s *running.Softmaxes, b *batch, scores []float32, lo, hi int) {
	sums := scratch.Float64.Get(b.Dim)
	defer scratch.Float64.Put(sums)
	for item := lo; item < hi; item++ {
		total, top := softmaxPartial(path, sums.Values, b, item, scores, s.Parameter)
		if total != total {
			top = float32(total)
		}
		var shares running.Shares
		s.Items[item], shares = s.Items[item].Merge(running.Scores{Top: float64(top), Total: total}, s.Parameter)
		means, inverse := s.Of(item), 1/total
		for c, sum := range sums.Values {
			means[c] = shares.Blend(means[c], sum*inverse)
		}
	}
}
