package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
)

// SMA writes the simple moving average along Len: the mean of the last window kept steps.
// Until the window fills it is the mean of what there is, as in pandas' rolling(window, min_periods=1).
//
//	yₜ = (xₜ₋ₖ₊₁ + … + xₜ) / k, with k = min(t, window)
//
// window is at least 1, and may exceed Len. dst has the shape of Data, and may be Data.
// A masked step is a missing one: it takes no place in the window, and its output repeats the previous,
// or is 0 before the first kept step.
//
// An output depends only on the values in its window: an outlier, a NaN or an infinity leaves no trace once it has passed.
// A window of equal values gives back that value exactly.
// The error is at most 2e-6 × the window's mean of |x|. The time per element does not grow with a long window.
func SMA(dst []float32, b Batch, window int) []float32 {
	dst = check.Window("kernels.SMA", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.SMA(path, dst, viewOf(&b), window)
	}
	return generic.SMA(dst, b, window)
}

// WMA writes the weighted moving average along Len: the last window kept steps with weights 1 to k, the newest heaviest.
// It is TA-Lib's WMA, except that it has an output before the window fills.
//
//	yₜ = (1·xₜ₋ₖ₊₁ + 2·xₜ₋ₖ₊₂ + … + k·xₜ) / (1 + 2 + … + k), with k = min(t, window)
//
// Arguments, masks, special values and equal ones are as in [SMA]. The error is at most 2e-6 × the same average of |x|.
func WMA(dst []float32, b Batch, window int) []float32 {
	dst = check.Window("kernels.WMA", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.WMA(path, dst, viewOf(&b), window)
	}
	return generic.WMA(dst, b, window)
}
