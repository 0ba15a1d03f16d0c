package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	engine "github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
)

// MeanVariance is μ = Σw·x/Σw, Count×Dim. variance, unless nil, receives Σw(x−μ)²/(Σw − correction·Σw²/Σw). See kernels.MeanVariance.
//
// Only the ratios of the weights count, as with NumPy's aweights. Those of gonum's stat.MeanVariance count occurrences,
// so its divisor is Σw − 1. For that, pass a correction of 0 and multiply the variance by Σw/(Σw − 1).
func MeanVariance(dst, variance []float64, b Batch, weights []float64, correction float64) []float64 {
	dst = check.MeanAndSpread("f64.MeanVariance", dst, "variance", variance, viewOf(&b), weights, correction)
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, variance, viewOf(&b), &formula{Kind: engine.MeanVariance, Side: weights, Correction: correction})
	}
	return generic.MeanVariance(dst, variance, b, weights, correction)
}

// MeanStdDev is [MeanVariance] with the root of the variance. See kernels.MeanStdDev.
func MeanStdDev(dst, stdDev []float64, b Batch, weights []float64, correction float64) []float64 {
	dst = check.MeanAndSpread("f64.MeanStdDev", dst, "stdDev", stdDev, viewOf(&b), weights, correction)
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, stdDev, viewOf(&b), &formula{Kind: engine.MeanStdDev, Side: weights, Correction: correction})
	}
	return generic.MeanStdDev(dst, stdDev, b, weights, correction)
}

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², Count×Dim. variances has one for each value, or for each position.
// variance, unless nil, receives 1/Σσ⁻², Count×Dim. See kernels.InverseVarianceMean.
func InverseVarianceMean(dst, variance []float64, b Batch, variances []float64) []float64 {
	dst = check.InverseVarianceMean("f64.InverseVarianceMean", dst, variance, viewOf(&b), variances)
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, variance, viewOf(&b), &formula{Kind: engine.InverseVarianceMean, Side: variances})
	}
	return generic.InverseVarianceMean(dst, variance, b, variances)
}
