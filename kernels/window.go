package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/moving"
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
		return smooth.MovingMean(path, dst, viewOf(&b), moving.Statistic{Kind: moving.Mean, Window: window})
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
		return smooth.MovingMean(path, dst, viewOf(&b), moving.Statistic{Kind: moving.RisingMean, Window: window})
	}
	return generic.WMA(dst, b, window)
}

// SMAStdDev is [SMA], and the standard deviation of the same windows: Bollinger bands, and rolling z-scores.
// stdDev, unless nil, receives √(Σ(x − y)²/(k − correction)) over the window's k steps, and has the shape of dst.
//
// correction is finite and not negative. pandas' rolling().std() has 1, and TA-Lib's BBANDS and STDDEV have 0.
// The deviation is NaN while k is at most the correction, and while the window has a value that is not finite.
// At a masked step it repeats the previous, or is 0 before the first kept step.
//
// A deviation is within 1e-5 of its own size, however large the mean is beside the spread, and is exactly 0 for equal values.
// A value that has left the window leaves no trace.
func SMAStdDev(dst, stdDev []float32, b Batch, window int, correction float64) []float32 {
	dst = check.SMAStdDev("kernels.SMAStdDev", dst, stdDev, viewOf(&b), window, correction)
	path := isa.Current()
	if !path.SIMD() {
		return generic.SMAStdDev(dst, stdDev, b, window, correction)
	}
	// The deviations come first, since dst may be Data.
	smooth.Moving(path, stdDev, viewOf(&b), nil, moving.Statistic{Kind: moving.Deviation, Window: window, Correction: correction})
	return smooth.MovingMean(path, dst, viewOf(&b), moving.Statistic{Kind: moving.Mean, Window: window})
}

// WeightedSMA writes Σw·x/Σw over the last window kept steps. With volumes for weights, it is the VWMA of prices.
//
// weights is Count×Len, or nil for [SMA]. A step of weight 0 takes its place in the window, but its value is skipped, whatever it holds.
// A window whose weights add up to 0, or have one that is not finite, gives NaN. The other arguments, the masks and special values are as in SMA.
//
// The error is at most 2e-6 × Σ|w·x|/|Σw| over the window. Weights may have either sign: where they cancel, the bound grows by Σ|w|/|Σw|.
func WeightedSMA(dst []float32, b Batch, weights []float32, window int) []float32 {
	dst = check.WeightedSMA("kernels.WeightedSMA", dst, viewOf(&b), weights, window)
	if weights == nil {
		return SMA(dst, b, window)
	}
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), weights, moving.Statistic{Kind: moving.WeightedMean, Window: window})
	}
	return generic.WeightedSMA(dst, b, weights, window)
}

// MovingMax writes the greatest of the last window kept steps. It is exact.
// A window with a NaN gives NaN, and +0 counts as greater than −0. Arguments, early steps and masks are as in [SMA].
func MovingMax(dst []float32, b Batch, window int) []float32 {
	dst = check.Window("kernels.MovingMax", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Max, Window: window})
	}
	return generic.MovingMax(dst, b, window)
}

// MovingMin writes the least of the last window kept steps. It is exact.
// A window with a NaN gives NaN, and −0 counts as less than +0. Arguments, early steps and masks are as in [SMA].
func MovingMin(dst []float32, b Batch, window int) []float32 {
	dst = check.Window("kernels.MovingMin", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Min, Window: window})
	}
	return generic.MovingMin(dst, b, window)
}
