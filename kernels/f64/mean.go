package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	engine "github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
)

// formula is a call of the engine.
type formula = engine.Formula[float64]

// Sum is Σx over the kept positions of each item, Count×Dim. See kernels.Sum.
func Sum(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.Sum", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.Sum})
	}
	return generic.Sum(dst, b)
}

// Mean is Σx/n over the n kept positions of each item, Count×Dim. See kernels.Mean.
func Mean(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.Mean", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.Mean})
	}
	return generic.Mean(dst, b)
}

// WeightedSum is Σw·x, Count×Dim. weights is Count×Len, or nil for ones. See kernels.WeightedSum.
func WeightedSum(dst []float64, b Batch, weights []float64) []float64 {
	dst = check.Weighted("f64.WeightedSum", dst, viewOf(&b), weights)
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.Sum, Side: weights})
	}
	return generic.WeightedSum(dst, b, weights)
}

// WeightedMean is Σw·x/Σw, Count×Dim. weights is Count×Len, or nil for uniform. See kernels.WeightedMean.
func WeightedMean(dst []float64, b Batch, weights []float64) []float64 {
	dst = check.Weighted("f64.WeightedMean", dst, viewOf(&b), weights)
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.Mean, Side: weights})
	}
	return generic.WeightedMean(dst, b, weights)
}

// PositionMean gives the k kept positions of each item the weights 1 to k, Count×Dim. See kernels.PositionMean.
func PositionMean(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.PositionMean", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.PositionMean})
	}
	return generic.PositionMean(dst, b)
}
