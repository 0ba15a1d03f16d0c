package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/isa"
)

// MeanVariance is μ = Σw·x/Σw over the kept positions of each item, Count×Dim, and their variance from the same pass.
// variance, unless nil, receives Σw(x−μ)²/(Σw − correction·Σw²/Σw), Count×Dim.
//
// correction is finite and not negative. Without weights it is NumPy's ddof and torch's correction: the divisor is n − correction.
// weights is Count×Len, or nil for uniform. Only their ratios count, and a position of weight 0 is skipped, whatever it holds.
//
// An item that keeps nothing gives zeros, and one with a weight that is negative or not finite gives NaN, in both outputs.
// The variance is NaN if its divisor is not positive, or if a kept value is not finite.
//
// The mean has the bound of [WeightedMean]. The variance is within 1e-5 of its own size,
// however large the mean is beside the spread, and is exactly 0 for equal values.
func MeanVariance(dst, variance []float32, b Batch, weights []float32, correction float64) []float32 {
	dst = check.MeanAndSpread("kernels.MeanVariance", dst, "variance", variance, viewOf(&b), weights, correction)
	if path := isa.Current(); path.SIMD() {
		return pool.MeanVariance(path, dst, variance, viewOf(&b), weights, correction)
	}
	return generic.MeanVariance(dst, variance, b, weights, correction)
}

// MeanStdDev is [MeanVariance] with the root of the variance, and the same rules and bounds: statistics pooling, or torch.std_mean.
// A standard deviation that fits float32 is not lost because its square does not.
func MeanStdDev(dst, stdDev []float32, b Batch, weights []float32, correction float64) []float32 {
	dst = check.MeanAndSpread("kernels.MeanStdDev", dst, "stdDev", stdDev, viewOf(&b), weights, correction)
	if path := isa.Current(); path.SIMD() {
		return pool.MeanStdDev(path, dst, stdDev, viewOf(&b), weights, correction)
	}
	return generic.MeanStdDev(dst, stdDev, b, weights, correction)
}
