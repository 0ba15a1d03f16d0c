package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/isa"
)

// PowerMean is (Σxᵖ/n)^(1/p) over the n kept positions of each item, Count×Dim.
// p may be anything but NaN: −1 is the harmonic mean, 0 the geometric, 1 the arithmetic and 2 the root mean square.
//
// The first of these rules that applies decides a channel:
//   - an item that keeps nothing gives 0;
//   - a NaN gives NaN;
//   - p = +Inf gives [Max], and p = −Inf gives [Min];
//   - a negative value gives NaN unless p is whole and at least 1, and then an odd root keeps the sign;
//   - a zero gives 0 for p ≤ 0.
//
// The relative error is at most 2e-6 at every p, and no power overflows or underflows on the way.
// For odd p on mixed signs, the result's p-th power is within p × 2e-6 × the mean of |x|ᵖ.
func PowerMean(dst []float32, b Batch, p float64) []float32 {
	const fn check.Func = "kernels.PowerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.PowerMean(path, dst, viewOf(&b), nil, p)
	}
	return generic.PowerMean(dst, b, p)
}

// WeightedPowerMean is (Σw·xᵖ/Σw)^(1/p), Count×Dim, with the rules and the bound of [PowerMean].
//
// weights is Count×Len, or nil for uniform. A position of weight 0 is skipped, whatever it holds.
// A weight that is negative or not finite makes its item NaN.
func WeightedPowerMean(dst []float32, b Batch, weights []float32, p float64) []float32 {
	const fn check.Func = "kernels.WeightedPowerMean"
	fn.Power(p)
	dst = check.Weighted(fn, dst, viewOf(&b), weights)
	if path := isa.Current(); path.SIMD() {
		return pool.PowerMean(path, dst, viewOf(&b), weights, p)
	}
	return generic.WeightedPowerMean(dst, b, weights, p)
}

// GeM is generalised-mean pooling: the [PowerMean] of max(x, eps), Count×Dim, with the same bound.
// eps is finite and not negative; p = 3 and eps = 1e-6 are usual.
// A kept NaN gives NaN, not eps, and an item that keeps nothing gives zeros.
func GeM(dst []float32, b Batch, p, eps float64) []float32 {
	const fn check.Func = "kernels.GeM"
	fn.Power(p)
	fn.Floor(eps)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.GeM(path, dst, viewOf(&b), p, eps)
	}
	return generic.GeM(dst, b, p, eps)
}
