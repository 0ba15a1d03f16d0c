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
	if lo, hi := vectorRun(path, b); lo < hi {
		x := b.Data[lo:hi]
		if weights == nil && sumOfVector(path, dst, x, by) || weights != nil && weightedSumOfVector(path, dst, x, weights[lo:], by) {
			return dst
		}
	}
	return linear(job{path: path, dst: dst, weights: weights}, b, by)
}

// PositionMean is the mean in which the kept positions weigh 1, 2, 3 and so on.
//
//go:noinline
func PositionMean(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	if lo, hi := vectorRun(path, b); lo < hi && positionMeanOfVector(path, dst, b.Data[lo:hi]) {
		return dst
	}
	return rankedMean.run(job{path: path, dst: dst, filler: nextKept}, b, struct{}{})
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
	if by == byOne {
		return plainSum.run(j, b, struct{}{})
	}
	return plainMean.run(j, b, struct{}{})
}

var plainSum = kernel[struct{}]{traits{cost: lightCost, shortRows: shortLightRows, uncounted: true}, func(t *tile, _ struct{}) {
	partialOf[sums](t).pool(t, unranked, t.forEveryOutput(1))
}}

var plainMean = kernel[struct{}]{light, func(t *tile, _ struct{}) { partialOf[sums](t).pool(t, unranked, t.counts()) }}

var rankedMean = kernel[struct{}]{light, func(t *tile, _ struct{}) {
	s := partialOf[sums](t)
	if !t.counted {
		s.pool(t, ranked, t.forEveryOutput(triangular(float64(t.b.Len))))
		return
	}
	for i, kept := range t.totals[:t.items] {
		t.totals[i] = triangular(kept)
	}
	s.pool(t, ranked, t.forEachOutput(&t.totals))
}}

func triangular(k float64) float64 { return k * (k + 1) / 2 }

const unranked, ranked = false, true

// sums is Σx, or if ranked Σk·x.
type sums struct {
	sum             loop.Plane[float64]
	ranked, careful bool
}

// pool delivers the tile's sums over their weights. Those that overflow are added again in float64.
func (s *sums) pool(t *tile, ranked bool, weight *loop.Plane[float64]) {
	s.ranked, s.careful = ranked, false
	if ranked {
		foldRanked(t, s)
	} else {
		foldGated(t, s)
	}
	args := loop.Quotient{Results: t.toResults(), Sum: &s.sum, Weight: weight}
	if wavg.On(t.path).Quotient(&args); args.Rare {
		s.careful = true
		fold(t, s)
		wavg.On(t.path).CarefulQuotient(&args)
	}
	t.deliver(t.dst)
}

func (s *sums) fold(path isa.Path, k *loop.Block) {
	switch {
	case s.ranked && s.careful:
		wavg.On(path).CarefulRankedSums(&loop.Sums{Block: *k, Sum: &s.sum})
	case s.ranked:
		wavg.On(path).RankedSums(&loop.Sums{Block: *k, Sum: &s.sum})
	case s.careful:
		wavg.On(path).CarefulPlainSums(&loop.Sums{Block: *k, Sum: &s.sum})
	default:
		wavg.On(path).Sums(&loop.Sums{Block: *k, Sum: &s.sum})
	}
}

func (s *sums) merge(other *sums, from, n int) { mergeSum(&s.sum, &other.sum, from, n) }
