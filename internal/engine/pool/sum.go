package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// These sums are for batches of one channel. Package sum is quicker for the others.

// Sum is Σw·x. Weights of nil are 1.
func Sum(path isa.Path, dst []float32, b *batch, weights []float32) []float32 {
	return linear(path, dst, b, f64.Sum, weights)
}

// Mean is Σw·x/Σw. Weights of nil are 1.
func Mean(path isa.Path, dst []float32, b *batch, weights []float32) []float32 {
	return linear(path, dst, b, f64.Mean, weights)
}

// PositionMean is the mean in which the kept positions weigh 1, 2, 3 and so on.
func PositionMean(path isa.Path, dst []float32, b *batch) []float32 {
	return linear(path, dst, b, f64.PositionMean, nil)
}

func linear(path isa.Path, dst []float32, b *batch, kind f64.Kind, weights []float32) []float32 {
	if sumOfVector(path, dst, b, kind, weights) {
		return dst
	}
	return pooled(path, dst, nil, b, &formula{Kind: kind, Side: weights}, sumPass(weights))
}

func sumPass(weights []float32) quickPass {
	if weights != nil {
		return quickPass{lightCost, bySumsOfProducts}
	}
	return quickPass{lightCost, bySums}
}

func bySums(t *tile) {
	if t.isRanked() {
		t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).RankedSums(args) })
	} else {
		t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Sums(args) })
	}
	if t.Kind == f64.Sum {
		t.args.Divisor = t.forEveryOutput(&t.divisor, 1)
	} else {
		t.weigh()
	}
	wavg.On(t.path).Quotient(&t.args)
}

// bySumsOfProducts adds up the weights in float32 along with the products, which is good enough while none is negative.
func bySumsOfProducts(t *tile) {
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).WeightedSums(args) })
	t.args.Divisor = &t.weight
	if t.Kind == f64.Sum { // which takes weights of any sign
		clear(t.largest[:t.args.Outputs])
		t.args.Divisor = t.forEveryOutput(&t.divisor, 1)
	}
	wavg.On(t.path).WeightedQuotient(&t.args)
	if t.args.Rare && t.Kind == f64.Mean {
		t.admitNegativeWeights()
		wavg.On(t.path).WeightedQuotient(&t.args)
	}
}

// admitNegativeWeights gives the rows that have one their Σw in float64, unless even that cancels too much.
func (t *tile) admitNegativeWeights() {
	t.fold(weightTotals)
	for i, largest := range t.largest[:t.items] {
		lo, hi := t.bounds(i)
		gross := math.Sqrt(float64(hi-lo) * t.totalSquares[i]) // at least Σ|w|
		if largest > signBit && !weights.Cancels(t.total[i], gross) {
			t.weight[i], t.largest[i] = t.total[i], 0
		}
	}
}
