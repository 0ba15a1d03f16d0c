package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// These sums are for items with too few channels to fill the lanes. Package sum is quicker for the others.

// Sum is Σw·x. Weights of nil are 1.
func Sum(path isa.Path, dst []float32, b *view.Batch[float32], weights []float32) []float32 {
	return sumOrMean(path, dst, b, weights, byOne)
}

// Mean is Σw·x/Σw. Weights of nil are 1.
func Mean(path isa.Path, dst []float32, b *view.Batch[float32], weights []float32) []float32 {
	return sumOrMean(path, dst, b, weights, byWeights)
}

func sumOrMean(path isa.Path, dst []float32, b *view.Batch[float32], weights []float32, by divisor) []float32 {
	if isVector(b) && (weights == nil && sumOfVector(path, dst, b.Data, by) || weights != nil && weightedSumOfVector(path, dst, b.Data, weights, by)) {
		return dst
	}
	return linear(job{path: path, dst: dst, weights: weights}, b, by)
}

// PositionMean is the mean in which the kept positions weigh 1, 2, 3 and so on.
//
//go:noinline
func PositionMean(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	if isVector(b) && positionMeanOfVector(path, dst, b.Data) {
		return dst
	}
	return rankedMean.run(job{path: path, dst: dst}, b, struct{}{})
}

// A divisor says whether a result is Σw·x or Σw·x/Σw.
type divisor bool

const byOne, byWeights divisor = false, true

// linear is Sum or Mean of a job, by tiles.
func linear(j job, b *view.Batch[float32], by divisor) []float32 {
	if j.weights != nil {
		return weightedSum.run(j, b, by)
	}
	j.filler = zeroValue
	return plainSum.run(j, b, by)
}

var plainSum = kernel[divisor]{light, func(t *tile, by divisor) {
	s := partialOf[sums](t)
	s.ranked = false
	if by == byWeights {
		s.pool(t, t.counts())
	} else {
		s.pool(t, t.forEveryOutput(1))
	}
}}

var rankedMean = kernel[struct{}]{traits{cost: lightCost, shortRows: shortLightRows, ranks: true}, func(t *tile, _ struct{}) {
	s := partialOf[sums](t)
	s.ranked = true
	if t.holes { // the ranks run on through the tile's items
		clear(s.before[:t.outputs()])
		t.rankedTo, t.ranked = 0, 0
		for i, run := range t.runs[:t.items] {
			if !t.ragged {
				run.First = i * t.b.Len
			}
			before := float32(t.keptBefore(run.First))
			for channel := range t.channels {
				s.before[t.output(i, channel)] = before
			}
		}
		t.toLanes(&s.before)
	}
	if !t.counted {
		s.pool(t, t.forEveryOutput(triangular(float64(t.b.Len))))
		return
	}
	for i, kept := range t.totals[:t.items] {
		t.totals[i] = triangular(kept)
	}
	s.pool(t, t.forEachOutput(&t.totals))
}}

func triangular(k float64) float64 { return k * (k + 1) / 2 }

// sums is Σx, or if ranked Σk·x.
type sums struct {
	sum             loop.Plane[float64]
	before          loop.Plane[float32]
	ranked, careful bool
}

// pool delivers the tile's sums over their weights. Those that overflow are added again in float64.
func (s *sums) pool(t *tile, weight *loop.Plane[float64]) {
	s.careful = false
	fold(t, s)
	args := loop.Quotient{Results: t.toResults(), Sum: &s.sum, Weight: weight}
	if wavg.Quotient(t.path, &args); args.Rare {
		s.careful = true
		fold(t, s)
		wavg.CarefulQuotient(t.path, &args)
	}
	t.deliver(t.dst)
}

func (s *sums) fold(path isa.Path, k *loop.Block) {
	switch {
	case s.ranked && s.careful:
		wavg.CarefulRankedSums(path, &loop.RankedSums{Block: *k, Sum: &s.sum, Before: &s.before})
	case s.ranked:
		wavg.RankedSums(path, &loop.RankedSums{Block: *k, Sum: &s.sum, Before: &s.before})
	case s.careful:
		wavg.CarefulPlainSums(path, &loop.Sums{Block: *k, Sum: &s.sum})
	default:
		wavg.Sums(path, &loop.Sums{Block: *k, Sum: &s.sum})
	}
}

func (s *sums) merge(other *sums, from, n int) { mergeSum(&s.sum, &other.sum, from, n) }
