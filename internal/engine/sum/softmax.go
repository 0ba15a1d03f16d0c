package sum

import (
	"math"

	"github.com/wavg/wavg/internal/isa"
)

// softmaxPartial is SoftmaxPool of one item before its division, on the caller's goroutine.
// It sets sums, Dim of them, to Σw·x for w = exp((score − top)/temperature), and returns Σw and the top score.
//
// If no position has weight, the sums and the total are 0 and top is −Inf. A kept NaN score makes everything NaN.
func softmaxPartial(path isa.Path, sums []float64, b *batch, index int, scores []float32, temperature float64) (total float64, top float32) {
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	w := worker{Formula: &Formula{Weighting: ByScores, Side: scores, Temperature: temperature}, workspace: space, b: b}
	w.prepare(path, nil)
	it := w.survey(w.keptSpan(index))
	if it.total != it.total {
		for i := range sums {
			sums[i] = math.NaN()
		}
		return math.NaN(), it.top
	}
	unscale := 1 / float64(it.factor)
	if b.Dim == 0 {
		w.eachGroup(it.lo, it.hi, &it.scale, func(g group) { total = w.addTotals(total, g) })
	}
	for channel := 0; channel < b.Dim; channel += w.channels {
		w.setStrip(channel, b.Dim)
		size, own := wholeVectors(w.channels), sums[channel:][:w.channels]
		p, precise := w.foldParts(&it), partial{}
		for i, sum := range p.sums[:len(own)] {
			if sum-sum != 0 {
				if precise.sums == nil {
					precise = w.foldPrecisely(w.part[:size], &it)
				}
				sum = precise.sums[i]
			}
			own[i] = sum * unscale
		}
		total = p.total
	}
	if total == 0 {
		return 0, float32(math.Inf(-1))
	}
	return total * unscale, it.top
}
