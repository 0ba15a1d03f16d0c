package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/isa"
)

// Sum adds up the kept positions of each item, and returns Count×Dim values. An item that keeps nothing gives zeros.
//
// The error is at most 2e-6 × Σ|x|, at any length. A sum that fits float32 never overflows on the way.
func Sum(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Sum", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return sum.Sum(path, dst, viewOf(&b), nil)
	}
	return generic.Sum(dst, b)
}

// Mean is Σx/n over the n kept positions of each item, Count×Dim. An item that keeps nothing gives zeros.
//
// The error is at most 2e-6 × the mean of |x|, at any length. Finite values give a finite mean.
// So the mean of 2, 1e8, 4 and −1e8 may be 0. Where values cancel like that, use f64.Mean of f64.Float32(x), which adds in float64.
func Mean(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Mean", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return sum.Mean(path, dst, viewOf(&b), nil)
	}
	return generic.Mean(dst, b)
}

// WeightedMean is Σw·x/Σw over the kept positions of each item, Count×Dim.
//
// weights is Count×Len, of any sign, or nil for uniform. A position of weight 0 is skipped, whatever it holds.
// An item whose weights add up to exactly 0 gives zeros, and one with a weight that is not finite gives NaN.
//
// The error is at most 2e-6 × Σ|w·x|/|Σw|, at any length and however much the weights cancel.
func WeightedMean(dst []float32, b Batch, weights []float32) []float32 {
	dst = check.Weighted("kernels.WeightedMean", dst, viewOf(&b), weights)
	if path := isa.Current(); path.SIMD() {
		return sum.Mean(path, dst, viewOf(&b), weights)
	}
	return generic.WeightedMean(dst, b, weights)
}

// WeightedSum is Σw·x over the kept positions of each item, Count×Dim: torch's EmbeddingBag with per_sample_weights.
//
// weights is Count×Len, of any sign, or nil for ones. A position of weight 0 is skipped, whatever it holds.
// An item that keeps nothing gives zeros, and one with a weight that is not finite gives NaN.
//
// The error is at most 2e-6 × Σ|w·x|, at any length. A sum that fits float32 never overflows on the way.
func WeightedSum(dst []float32, b Batch, weights []float32) []float32 {
	dst = check.Weighted("kernels.WeightedSum", dst, viewOf(&b), weights)
	if path := isa.Current(); path.SIMD() {
		return sum.Sum(path, dst, viewOf(&b), weights)
	}
	return generic.WeightedSum(dst, b, weights)
}

// PositionMean is the mean with weights 1, 2, … k on the k kept positions of each item, Count×Dim.
// It suits causal models, whose later tokens have seen more. Masked positions are not counted, whichever side they are on.
// An item that keeps nothing gives zeros.
//
// The error is at most 2e-6 × Σ|w·x|/Σw.
func PositionMean(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.PositionMean", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return sum.PositionMean(path, dst, viewOf(&b))
	}
	return generic.PositionMean(dst, b)
}
