package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/gradient"
	"github.com/wavg/wavg/internal/isa"
)

// WeightedMeanBackward writes the gradients of [WeightedMean], given dy, Count×Dim, the gradient of a loss by its result y:
//
//	dx       = dy·w/Σw         Count×Len×Dim
//	dweights = dy·(x − y)/Σw   Count×Len, summed over the channels
//
// Nil weights are ones, which gives the gradient of [Mean]. Both outputs are overwritten, a nil one is skipped, and dx may be Data.
//
// A masked position gets exactly 0, whatever it holds, and so does all of an item whose weights add up to 0.
// A position of weight 0 changes no other gradient, but has its own in dweights. A weight that is not finite makes NaN of
// its item's gradients, but for dx where the weight is 0.
//
// The error of dx is at most 2e-7 of its size, and a w/Σw below 2⁻¹⁰⁰ counts as 0. dweights is worked out in float64:
// measured against torch's autograd in float64, it is within 6e-8 of its largest entry.
func WeightedMeanBackward(dx, dweights []float32, b Batch, weights, dy []float32) {
	check.WeightedMeanBackward("kernels.WeightedMeanBackward", dx, dweights, viewOf(&b), weights, dy)
	if path := isa.Current(); path.SIMD() {
		gradient.WeightedMean(path, dx, dweights, viewOf(&b), weights, dy)
		return
	}
	generic.WeightedMeanBackward(dx, dweights, b, weights, dy)
}

// SoftmaxPoolBackward writes the gradients of [SoftmaxPool], given dy, Count×Dim, the gradient of a loss by its result y.
// With w = softmax(scores/T), for a temperature T that is finite and above 0:
//
//	dx      = dy·w            Count×Len×Dim
//	dscores = dy·(x − y)·w/T  Count×Len, summed over the channels
//
// Both outputs are overwritten, a nil one is skipped, and dx may be Data.
//
// A position that SoftmaxPool skips (masked, scored −Inf or beaten by +Inf) gets exactly 0, whatever it holds.
// A kept NaN score makes NaN of its item's other gradients.
//
// The error of dx is at most 2e-7 of its size, and a w below 2⁻¹⁰⁰ counts as 0. dscores is worked out in float64:
// measured against torch's autograd in float64, it is within 6e-8 of its largest entry.
func SoftmaxPoolBackward(dx, dscores []float32, b Batch, scores []float32, temperature float64, dy []float32) {
	check.SoftmaxPoolBackward("kernels.SoftmaxPoolBackward", dx, dscores, viewOf(&b), scores, temperature, dy)
	if path := isa.Current(); path.SIMD() {
		gradient.SoftmaxPool(path, dx, dscores, viewOf(&b), scores, temperature, dy)
		return
	}
	generic.SoftmaxPoolBackward(dx, dscores, b, scores, temperature, dy)
}

// GeMBackward writes the gradient of [GeM] by its values, and returns that by p, summed over the batch.
// dy, Count×Dim, is the gradient of a loss by the result y. For p finite and not 0, over the n kept positions:
//
//	dx = dy·(x/y)^(p−1)/n, or 0 where x < eps   Count×Len×Dim
//	dp = Σ dy·y·Σw·log(n·w)/p²,  w = xᵖ/Σxᵖ
//
// dx is overwritten, may be Data, and is skipped if nil. A masked position gets exactly 0, whatever it holds.
//
// No power overflows on the way, and 0·log 0 is 0. With eps 0, a zero has the gradient from above: 0 for p > 1,
// and infinite for p between 0 and 1. Values that are all zeros count as equal ones, and get dy/n.
// A kept NaN or +Inf makes NaN of dp and of its channel's dx.
//
// Measured against torch's autograd in float64, for p from −3 to 200, dx is within 4e-7 of its largest entry,
// and dp, which is worked out in float64, within 1e-8 of its size.
func GeMBackward(dx []float32, b Batch, p, eps float64, dy []float32) (dp float64) {
	check.GeMBackward("kernels.GeMBackward", dx, viewOf(&b), p, eps, dy)
	if path := isa.Current(); path.SIMD() {
		return gradient.GeM(path, dx, viewOf(&b), p, eps, dy)
	}
	return generic.GeMBackward(dx, b, p, eps, dy)
}
