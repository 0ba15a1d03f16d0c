package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/moving"
)

// SMA writes, at each step, the mean of the last window kept steps. See kernels.SMA.
func SMA(dst []float64, b Batch, window int) []float64 {
	dst = check.Window("f64.SMA", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Mean, Window: window})
	}
	return generic.SMA(dst, b, window)
}

// WMA writes, at each step, the mean of the last window kept steps with weights 1, 2, …, the newest heaviest. See kernels.WMA.
func WMA(dst []float64, b Batch, window int) []float64 {
	dst = check.Window("f64.WMA", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.RisingMean, Window: window})
	}
	return generic.WMA(dst, b, window)
}

// SMAStdDev is [SMA]. stdDev, unless nil, receives the standard deviation of each window. See kernels.SMAStdDev.
func SMAStdDev(dst, stdDev []float64, b Batch, window int, correction float64) []float64 {
	dst = check.SMAStdDev("f64.SMAStdDev", dst, stdDev, viewOf(&b), window, correction)
	path := isa.Current()
	if !path.SIMD() {
		return generic.SMAStdDev(dst, stdDev, b, window, correction)
	}
	// The deviations come first, since dst may be Data.
	smooth.Moving(path, stdDev, viewOf(&b), nil, moving.Statistic{Kind: moving.Deviation, Window: window, Correction: correction})
	return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Mean, Window: window})
}

// WeightedSMA writes, at each step, Σw·x/Σw over the last window kept steps. See kernels.WeightedSMA.
func WeightedSMA(dst []float64, b Batch, weights []float64, window int) []float64 {
	dst = check.WeightedSMA("f64.WeightedSMA", dst, viewOf(&b), weights, window)
	if weights == nil {
		return SMA(dst, b, window)
	}
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), weights, moving.Statistic{Kind: moving.WeightedMean, Window: window})
	}
	return generic.WeightedSMA(dst, b, weights, window)
}

// MovingMax writes, at each step, the greatest of the last window kept steps. See kernels.MovingMax.
func MovingMax(dst []float64, b Batch, window int) []float64 {
	dst = check.Window("f64.MovingMax", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Max, Window: window})
	}
	return generic.MovingMax(dst, b, window)
}

// MovingMin writes, at each step, the least of the last window kept steps. See kernels.MovingMin.
func MovingMin(dst []float64, b Batch, window int) []float64 {
	dst = check.Window("f64.MovingMin", dst, viewOf(&b), window)
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Min, Window: window})
	}
	return generic.MovingMin(dst, b, window)
}
