package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	engine "github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
)

// Softmax is exp(x/T)/Σexp(x/T) along Len. dst has the shape of Data, and may be Data. See kernels.Softmax.
func Softmax(dst []float64, b Batch, temperature float64) []float64 {
	const fn check.Func = "f64.Softmax"
	fn.Temperature(temperature)
	dst = check.Mapped(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Softmax(path, dst, viewOf(&b), temperature)
	}
	return generic.Softmax(dst, b, temperature)
}

// SoftmaxPool is Σ softmax(scores/T)·x, Count×Dim. scores is Count×Len. See kernels.SoftmaxPool.
func SoftmaxPool(dst []float64, b Batch, scores []float64, temperature float64) []float64 {
	const fn check.Func = "f64.SoftmaxPool"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	check.PerPosition(fn, "scores", scores, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.SoftmaxPool, Side: scores, Temperature: temperature})
	}
	return generic.SoftmaxPool(dst, b, scores, temperature)
}

// SoftmaxMean is Σ softmax(x/T)·x for each channel, Count×Dim. See kernels.SoftmaxMean.
func SoftmaxMean(dst []float64, b Batch, temperature float64) []float64 {
	const fn check.Func = "f64.SoftmaxMean"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.SoftmaxMean, Temperature: temperature})
	}
	return generic.SoftmaxMean(dst, b, temperature)
}

// SoftArgmax is Σ i·softmax(x/T)ᵢ for each channel, Count×Dim. See kernels.SoftArgmax.
func SoftArgmax(dst []float64, b Batch, temperature float64) []float64 {
	const fn check.Func = "f64.SoftArgmax"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.SoftArgmax, Temperature: temperature})
	}
	return generic.SoftArgmax(dst, b, temperature)
}

// LogSumExp is T·log Σexp(x/T) for each channel, Count×Dim. See kernels.LogSumExp.
func LogSumExp(dst []float64, b Batch, temperature float64) []float64 {
	const fn check.Func = "f64.LogSumExp"
	fn.FiniteTemperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.LogSumExp, Temperature: temperature})
	}
	return generic.LogSumExp(dst, b, temperature)
}
