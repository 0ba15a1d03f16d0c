package legacy

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
)

// Sum adds up the kept positions of each item, and returns Count×Dim values. An item that keeps nothing gives zeros.
//
// The error is at most 2e-6 × Σ|x|, at any length. A sum that fits float32 never overflows on the way.
func Sum(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Sum", dst, viewOf(&b))
	path := isa.Current()
	if rowSum(path, dst, &b) || blockMean(path, dst, &b, 1) {
		return dst
	}
	j := job{path: path, b: b, dst: dst}
	return j.run(&sum)
}

// Mean is Σx/n over the n kept positions of each item, Count×Dim. An item that keeps nothing gives zeros.
//
// The error is at most 2e-6 × the mean of |x|, at any length. Finite values give a finite mean.
func Mean(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Mean", dst, viewOf(&b))
	path := isa.Current()
	if rowMean(path, dst, &b, nil) || blockMean(path, dst, &b, b.Len) {
		return dst
	}
	j := job{path: path, b: b, dst: dst}
	return j.run(&weightedMean)
}

// WeightedMean is Σw·x/Σw over the kept positions of each item, Count×Dim.
//
// weights is Count×Len, of any sign, or nil for uniform. A position of weight 0 is skipped, whatever it holds.
// An item whose weights add up to exactly 0 gives zeros, and one with a weight that is not finite gives NaN.
//
// The error is at most 2e-6 × Σ|w·x|/|Σw|, at any length and however much the weights cancel.
func WeightedMean(dst []float32, b Batch, weights []float32) []float32 {
	dst = check.Weighted("kernels.WeightedMean", dst, viewOf(&b), weights)
	path := isa.Current()
	if rowMean(path, dst, &b, weights) {
		return dst
	}
	j := job{path: path, b: b, dst: dst, weights: weights}
	return j.run(&weightedMean)
}

// PositionMean is the mean with weights 1, 2, … k on the k kept positions of each item, Count×Dim.
// It suits causal models, whose later tokens have seen more. Masked positions are not counted, whichever side they are on.
// An item that keeps nothing gives zeros.
//
// The error is at most 2e-6 × Σ|w·x|/Σw.
func PositionMean(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.PositionMean", dst, viewOf(&b))
	path := isa.Current()
	if rowPositionMean(path, dst, &b) {
		return dst
	}
	j := job{path: path, b: b, dst: dst}
	if !j.path.SIMD() || !j.hasFlags() {
		return j.run(&positionMean)
	}
	return j.withDerivedWeights(positionMean.cost, cachedPositions, func(group job) {
		flagWeights(group.path, group.weights, group.b.Mask, nil, 0)
		for item := range group.b.Count {
			rank(group.weights[item*group.b.Len:][:group.b.Len])
		}
		group.run(&positionMean)
	})
}

// sumCost is that of a sweep bound by memory.
const sumCost parallel.Cost = 40

var sum = kernel{
	cost: sumCost, shortRows: shortSums, packsFrom: lightPacks,
	tile: func(t *tile) {
		t.sweep(wavg.OldSum)
		t.deliver(wavg.OldRounded)
	},
	reference: func(j job) { generic.Sum(j.dst, j.b) },
}

var weightedMean = kernel{
	cost: sumCost, shortRows: shortSums, packsFrom: lightPacks,
	tile:      (*tile).weightedMean,
	reference: func(j job) { generic.WeightedMean(j.dst, j.b, j.weights) },
}

func (t *tile) weightedMean() {
	t.sweep(wavg.OldSum)
	t.totalAfterSum()
	t.deliverMean()
}

// deliverMean delivers Sum over the Total of each output's item.
func (t *tile) deliverMean() {
	if t.b.Dim < minLanes {
		t.spreadTotals()
		t.deliverQuotient()
		return
	}
	t.args.Lightest = lightest(t.b.Len)
	t.deliver(wavg.OldItemQuotient)
}

// deliverQuotient delivers Sum/Weight.
func (t *tile) deliverQuotient() {
	t.args.Lightest = lightest(t.b.Len)
	t.deliver(wavg.OldQuotient)
}

// lightest is the least Σw under which products that underflow cannot add up to a normal float32.
func lightest(length int) float32 { return float32(length) * 0x1p-23 }

var positionMean = kernel{
	cost: sumCost, shortRows: shortSums,
	tile: func(t *tile) {
		if t.derived {
			t.weightedMean()
			return
		}
		t.sweep(wavg.OldPositionSum)
		t.totalByLength(triangular)
		t.deliverMean()
	},
	reference: func(j job) { generic.PositionMean(j.dst, j.b) },
}

// triangular is 1 + 2 + … + k.
func triangular(k float64) float64 { return k * (k + 1) / 2 }

// rank turns the ones among weights of 0 and 1 into 1, 2, 3 and so on.
func rank(weights []float32) {
	kept := 0
	for i, w := range weights {
		kept += int(w)
		weights[i] = float32(kept) * w
	}
}
