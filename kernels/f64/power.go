package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	engine "github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
)

// PowerMean is (Σxᵖ/n)^(1/p), Count×Dim; p = 0 is the geometric mean. See kernels.PowerMean.
func PowerMean(dst []float64, b Batch, p float64) []float64 {
	const fn check.Func = "f64.PowerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.PowerMean, P: p})
	}
	return generic.PowerMean(dst, b, p)
}

// WeightedPowerMean is (Σw·xᵖ/Σw)^(1/p), Count×Dim. weights is Count×Len, or nil for uniform. See kernels.WeightedPowerMean.
func WeightedPowerMean(dst []float64, b Batch, weights []float64, p float64) []float64 {
	const fn check.Func = "f64.WeightedPowerMean"
	fn.Power(p)
	dst = check.Weighted(fn, dst, viewOf(&b), weights)
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.PowerMean, Side: weights, P: p})
	}
	return generic.WeightedPowerMean(dst, b, weights, p)
}

// GeM is the [PowerMean] of max(x, eps), Count×Dim. See kernels.GeM.
func GeM(dst []float64, b Batch, p, eps float64) []float64 {
	const fn check.Func = "f64.GeM"
	fn.Power(p)
	fn.Floor(eps)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.GeM, P: p, Floor: eps})
	}
	return generic.GeM(dst, b, p, eps)
}

// LehmerMean is Σxᵖ/Σxᵖ⁻¹, Count×Dim. See kernels.LehmerMean.
func LehmerMean(dst []float64, b Batch, p float64) []float64 {
	const fn check.Func = "f64.LehmerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.LehmerMean, P: p})
	}
	return generic.LehmerMean(dst, b, p)
}
