package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// TimedEMA writes the exponential moving average of steps at irregular times. With Δt the time since the last kept step:
//
//	d = 2^(−Δt/halfLife)
//	FromFirst: y = d·y + (1−d)·x, as in polars' ewm_mean_by
//	Debiased:  y = Σw·x / Σw, with each w starting at 1 and shrinking by d, as in pandas' ewm(halflife, times)
//
// times has one entry for each position, or Len entries that all items share. Any unit serves, and halfLife, above 0, is in that unit;
// Unix nanoseconds lose nothing. Nil means 0, 1, 2, …, so that masked steps decay too, as with pandas' ignore_na=False.
// The times of an item's kept steps may repeat, but it panics if they go back. A masked step's time may be anything.
// Of several values at one time, FromFirst takes the first and Debiased takes them all. FromZero panics.
//
// dst has the shape of Data, and may be Data. A masked step repeats the previous output, or is 0 before the first kept step.
// A NaN or an infinity in a kept value spoils its channel's later outputs: mask it instead.
//
// The error is at most 2e-6 × the largest |x| so far. For a series that arrives in pieces, use [TimedEMAStream].
func TimedEMA(dst []float32, b Batch, times []int64, halfLife float64, start Start) []float32 {
	dst = series.CheckTimedEMA("kernels.TimedEMA", dst, viewOf(&b), times, halfLife, int(start))
	if path := isa.Current(); path.SIMD() {
		return smooth.TimedEMA(path, dst, viewOf(&b), times, &series.TimedEMAStream[Start]{HalfLife: halfLife, Start: start})
	}
	return generic.TimedEMA(dst, b, times, halfLife, start)
}

// TimedEMAStream is a [TimedEMA] that goes on from one batch to the next: a series cut into chunks of any size gives
// the result of one call, within TimedEMA's bound.
//
// Set HalfLife and Start, and leave the rest zero; or set Average and Time too, to go on from a known value. HalfLife may change between calls.
// The fields are the whole state. One goroutine may use it at a time.
type TimedEMAStream struct {
	HalfLife float64 // above 0, in the unit of the times
	Start    Start   // FromFirst or Debiased

	Count, Dim int       // the shape of every batch; taken from the first when zero
	Average    []float64 // Count×Dim: the latest output
	Weight     []float64 // Count: 0 before an item's first kept step, then 1, or Σw when Debiased; empty beside a given Average means 1
	Time       []int64   // Count: that of the latest kept step; give it with Average
	Steps      []int64   // Count: the steps so far, missing ones too but not the padding of Lengths, from which nil times count on
}

// Smooth writes the average at each step of b, and updates the state in place. dst has the shape of Data, and may be Data.
// It panics, changing nothing, if b's Count or Dim is not the stream's, if the state does not fit them,
// or if a kept step comes before its item's latest one.
func (s *TimedEMAStream) Smooth(dst []float32, b Batch, times []int64) []float32 {
	dst = series.CheckTimedEMAStreamSteps("kernels.TimedEMAStream.Smooth", dst, viewOf(&b), times, (*series.TimedEMAStream[Start])(s))
	if path := isa.Current(); path.SIMD() {
		return smooth.TimedEMA(path, dst, viewOf(&b), times, (*series.TimedEMAStream[Start])(s))
	}
	return (*generic.TimedEMAStream[float32])(s).Smooth(dst, b, times)
}

// MarshalBinary stores the stream in a form that names its kind and version.
// encoding/gob uses it, and so cannot mistake this stream for another smoother.
func (s TimedEMAStream) MarshalBinary() ([]byte, error) {
	return series.MarshalTimed((*series.TimedEMAStream[Start])(&s))
}

// UnmarshalBinary replaces the stream with a stored one.
// For another kind, an unknown version or a wrong length it returns an error, and changes nothing.
func (s *TimedEMAStream) UnmarshalBinary(data []byte) error {
	return series.UnmarshalTimed((*series.TimedEMAStream[Start])(s), data)
}
