package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/precision"
	"github.com/wavg/wavg/internal/isa"
)

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², Count×Dim: of all weighted means of independent measurements, the one with the least variance.
// variances holds σ², in the shape of Data or one for each position, Count×Len.
// variance, unless nil, receives the variance of the result, 1/Σσ⁻², Count×Dim.
//
// Zero variances share all the weight, and a variance of +Inf takes none; a value without weight is skipped.
// A negative or NaN variance gives NaN in both outputs. Where nothing is kept, the mean is 0 and its variance +Inf.
//
// The error is at most 2e-6 × Σσ⁻²·|x|/Σσ⁻², and that of variance 2e-6 relative.
func InverseVarianceMean(dst, variance []float32, b Batch, variances []float32) []float32 {
	dst = check.InverseVarianceMean("kernels.InverseVarianceMean", dst, variance, viewOf(&b), variances)
	if path := isa.Current(); path.SIMD() {
		if len(variances) == viewOf(&b).Positions()*b.Dim {
			return pool.InverseVarianceMean(path, dst, variance, viewOf(&b), variances)
		}
		return f64.Pool(path, dst, variance, viewOf(&b), &f64.Formula[float32]{Kind: f64.InverseVarianceMean, Side: variances})
	}
	return generic.InverseVarianceMean(dst, variance, b, variances)
}

// InverseVariancePool is [InverseVarianceMean] with each position's variance estimated from its own Dim ≥ 2 values, Count×Dim.
// weights, unless nil, receives the weights, Count×Len, which add up to 1 in each item and are 0 where masked.
//
// Positions whose values are all equal share all the weight. A kept value that is not finite leaves its position
// without a variance, and makes the item and its kept weights NaN. An item that keeps nothing gives zeros in both outputs.
//
// The error is at most 2e-6 × the channel's largest kept |x|, however small a position's spread is beside its mean.
func InverseVariancePool(dst, weights []float32, b Batch) []float32 {
	dst = check.InverseVariancePool("kernels.InverseVariancePool", dst, weights, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return precision.Pool(path, dst, weights, viewOf(&b))
	}
	return generic.InverseVariancePool(dst, weights, b)
}
