package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/isa"
)

// LehmerMean is Σxᵖ/Σxᵖ⁻¹ over the kept positions of each item, Count×Dim: the mean in which each value has the weight xᵖ⁻¹.
// p may be anything but NaN: 0 is the harmonic mean, 1 the arithmetic, 2 the contraharmonic, and ±Inf the maximum and minimum.
//
// A NaN gives NaN, as does a negative value unless p = 1. Otherwise a channel gives 0 if it keeps nothing,
// if it is all zeros, or if it has a zero and p < 1.
//
// The relative error is at most 2e-6 at every p, and no power overflows or underflows on the way.
func LehmerMean(dst []float32, b Batch, p float64) []float32 {
	const fn check.Func = "kernels.LehmerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.LehmerMean(path, dst, viewOf(&b), p)
	}
	return generic.LehmerMean(dst, b, p)
}
