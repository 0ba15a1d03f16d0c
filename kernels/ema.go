package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// Start says how an exponential moving average begins. It prints as the name of its constant.
type Start = generic.Start

// The starts. Their values are part of a stored [EMAStream].
const (
	FromFirst = generic.FromFirst // the zero value: the first output is the first value, as in pandas with adjust=False
	FromZero  = generic.FromZero  // the average before the first step is 0
	Debiased  = generic.Debiased  // FromZero divided by 1−decayᵗ, as in pandas with adjust=True
)

// EMA writes the exponential moving average along Len:
//
//	yₜ = decay·yₜ₋₁ + (1−decay)·xₜ
//
// decay, in [0, 1), weights the old average: it is 1 minus pandas' alpha. Decay 0 copies.
// dst has the shape of Data, and may be Data. A masked step is a missing one, as with pandas' ignore_na=True:
// nothing decays, and its output repeats the previous, or is 0 before the first kept step.
// Unless decay is 0, a NaN or an infinity stays in its channel's later outputs.
//
// The error is at most 2e-6 × the largest |x| so far, at any length and decay.
// For a series that arrives in pieces, use [EMAStream]; for one with timestamps, or whose gaps should decay, [TimedEMA].
func EMA(dst []float32, b Batch, decay float64, start Start) []float32 {
	dst = check.EMA("kernels.EMA", dst, viewOf(&b), decay, int(start))
	if path := isa.Current(); path.SIMD() {
		return smooth.EMA(path, dst, viewOf(&b), decay, int(start), nil, nil)
	}
	return generic.EMA(dst, b, decay, start)
}

// EMAStdDev is [EMA], and writes to stdDev, unless nil, the standard deviation of the kept steps so far under the same weights:
// that of [MeanStdDev], with its correction. With correction 1 it is pandas' ewm().std(), and with 0 its bias=True.
// FromZero panics, since its zero is not a value of the series.
//
// stdDev has the shape of Data, and lies apart from it and from dst. A masked step repeats the previous deviation,
// or is 0 before the first kept step. The deviation is NaN where its divisor is not positive, as at the first step with correction 1.
// Unless decay is 0, it is also NaN from a value that is not finite on.
//
// The deviation is within 1e-5 of its own size, however large the mean is beside it. It is never negative,
// and is exactly 0 as long as all the values are equal. Over a later flat stretch it fades by √decay a step, as the formula does.
func EMAStdDev(dst, stdDev []float32, b Batch, decay float64, start Start, correction float64) []float32 {
	dst = check.EMAStdDev("kernels.EMAStdDev", dst, stdDev, viewOf(&b), decay, int(start), correction)
	if path := isa.Current(); path.SIMD() {
		return smooth.EMAStdDev(path, dst, stdDev, viewOf(&b), decay, int(start), correction)
	}
	return generic.EMAStdDev(dst, stdDev, b, decay, start, correction)
}

// EMAStream is an [EMA] that goes on from one batch to the next: a series cut into chunks of any size gives
// the result of one call, within EMA's bound.
//
// Set Decay and Start, and leave the rest zero; or set Average too, to go on from a known value. Decay may change between calls.
// With a Decay of 0 and no state the stream would only copy, so Smooth panics.
// The fields are the whole state, so encoding/gob saves and restores it. One goroutine may use it at a time.
type EMAStream struct {
	Decay float64 // weight of the old average, in [0, 1)
	Start Start

	Count, Dim int       // the shape of every batch; taken from the first when zero
	Average    []float64 // Count×Dim: the latest output
	Weight     []float64 // Count: 0 before an item's first kept step, then 1, or 1−decayᵗ when Debiased; empty beside a given Average means 1
}

// Smooth writes the average at each step of b, and updates the state in place. dst has the shape of Data, and may be Data.
// It panics, changing nothing, if b's Count or Dim is not the stream's, or if the state does not fit them.
func (s *EMAStream) Smooth(dst []float32, b Batch) []float32 {
	dst = series.CheckEMAStreamSteps("kernels.EMAStream.Smooth", dst, viewOf(&b), (*series.EMAStream[Start])(s))
	if path := isa.Current(); path.SIMD() {
		return smooth.EMA(path, dst, viewOf(&b), s.Decay, int(s.Start), s.Average, s.Weight)
	}
	return (*generic.EMAStream[float32])(s).Smooth(dst, b)
}
