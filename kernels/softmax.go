package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/isa"
)

// Softmax is exp(x/T)/Σexp(x/T) along Len, for each channel of each item. dst has the shape of Data, and may be Data.
//
// The temperature T runs from 0, where the maximum takes all the weight and ties share it, to +Inf, where weights are uniform.
// Values of +Inf share all the weight at any temperature. Masked positions and values of −Inf are skipped, and get 0;
// so a channel that keeps nothing is all zeros. A kept NaN makes NaN of its channel's other weights.
//
// The error is at most 2e-6 × the channel's largest weight.
func Softmax(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.Softmax"
	fn.Temperature(temperature)
	dst = check.Mapped(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.Softmax(path, dst, viewOf(&b), temperature)
	}
	return generic.Softmax(dst, b, temperature)
}

// SoftmaxPool is Σ softmax(scores/T)·x over the kept positions of each item, Count×Dim. scores is Count×Len.
//
// The weights are those of [Softmax]. A position whose weight is exactly 0 (masked, scored −Inf, or beaten at T = 0 or by +Inf)
// is skipped, whatever it holds. An item that keeps nothing gives zeros, and one with a kept NaN score gives NaN.
//
// The error is at most 2e-6 × the channel's largest kept finite |x|.
func SoftmaxPool(dst []float32, b Batch, scores []float32, temperature float64) []float32 {
	const fn check.Func = "kernels.SoftmaxPool"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	check.PerPosition(fn, "scores", scores, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return sum.SoftmaxPool(path, dst, viewOf(&b), scores, temperature)
	}
	return generic.SoftmaxPool(dst, b, scores, temperature)
}

// SoftmaxMean is Σ softmax(x/T)·x, in which each channel is its own score, Count×Dim.
// It moves from [Max] at T = 0 to [Mean] at T = +Inf.
//
// The weights are those of [Softmax]: a value of −Inf is skipped, a channel that keeps nothing gives 0, and a kept NaN gives NaN.
//
// The error is at most 2e-6 × the channel's largest kept finite |x|.
func SoftmaxMean(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.SoftmaxMean"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.SoftmaxMean(path, dst, viewOf(&b), temperature)
	}
	return generic.SoftmaxMean(dst, b, temperature)
}

// SoftArgmax is Σ i·softmax(x/T)ᵢ for each channel, Count×Dim: the position of the peak, between samples too.
// i counts from 0 and includes masked positions.
//
// The weights are those of [Softmax]: a value of −Inf is skipped, a channel that keeps nothing gives 0, and a kept NaN gives NaN.
//
// The error is at most 2e-6 × Len.
func SoftArgmax(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.SoftArgmax"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.SoftArgmax(path, dst, viewOf(&b), temperature)
	}
	return generic.SoftArgmax(dst, b, temperature)
}
