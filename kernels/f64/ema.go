package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// Start says how an exponential moving average begins. See kernels.Start.
type Start = generic.Start

// The starts.
const (
	FromFirst = generic.FromFirst // the zero value: the first output is the first value, as in pandas with adjust=False
	FromZero  = generic.FromZero  // the average before the first step is 0
	Debiased  = generic.Debiased  // FromZero divided by 1−decayᵗ, as in pandas with adjust=True
)

// EMA writes the exponential moving average y = decay·y + (1−decay)·x of the kept steps. See kernels.EMA.
func EMA(dst []float64, b Batch, decay float64, start Start) []float64 {
	dst = check.EMA("f64.EMA", dst, viewOf(&b), decay, int(start))
	if path := isa.Current(); path.SIMD() {
		return smooth.EMA(path, dst, viewOf(&b), decay, int(start), nil, nil)
	}
	return generic.EMA(dst, b, decay, start)
}

// EMAStdDev is [EMA], and writes to stdDev, unless nil, the standard deviation under the same weights. See kernels.EMAStdDev.
func EMAStdDev(dst, stdDev []float64, b Batch, decay float64, start Start, correction float64) []float64 {
	dst = check.EMAStdDev("f64.EMAStdDev", dst, stdDev, viewOf(&b), decay, int(start), correction)
	if path := isa.Current(); path.SIMD() {
		return smooth.EMAStdDev(path, dst, stdDev, viewOf(&b), decay, int(start), correction)
	}
	return generic.EMAStdDev(dst, stdDev, b, decay, start, correction)
}

// EMAStream is an [EMA] that goes on from one batch to the next. See kernels.EMAStream, whose fields and stored form it shares.
//
// Each call rounds Average to float64. That adds up to 3e-16 × the largest |x| to EMA's bound for each call that the average
// still remembers, which shows only if 1/(1−Decay) steps span many thousands of calls.
type EMAStream generic.EMAStream[float64]

// Smooth writes the average at each step of b, and updates the state in place.
func (s *EMAStream) Smooth(dst []float64, b Batch) []float64 {
	dst = series.CheckEMAStreamSteps("f64.EMAStream.Smooth", dst, viewOf(&b), (*series.EMAStream[Start])(s))
	if path := isa.Current(); path.SIMD() {
		return smooth.EMA(path, dst, viewOf(&b), s.Decay, int(s.Start), s.Average, s.Weight)
	}
	return (*generic.EMAStream[float64])(s).Smooth(dst, b)
}
