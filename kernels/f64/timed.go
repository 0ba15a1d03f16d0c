package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// TimedEMA writes the exponential moving average of steps at irregular times. See kernels.TimedEMA.
func TimedEMA(dst []float64, b Batch, times []int64, halfLife float64, start Start) []float64 {
	dst = series.CheckTimedEMA("f64.TimedEMA", dst, viewOf(&b), times, halfLife, int(start))
	if path := isa.Current(); path.SIMD() {
		return smooth.TimedEMA(path, dst, viewOf(&b), times, &series.TimedEMAStream[Start]{HalfLife: halfLife, Start: start})
	}
	return generic.TimedEMA(dst, b, times, halfLife, start)
}

// TimedEMAStream is a [TimedEMA] that goes on from one batch to the next. See kernels.TimedEMAStream, whose fields and stored form it shares.
// Each call rounds Average, as in [EMAStream].
type TimedEMAStream generic.TimedEMAStream[float64]

// Smooth writes the average at each step of b, and updates the state in place.
func (s *TimedEMAStream) Smooth(dst []float64, b Batch, times []int64) []float64 {
	dst = series.CheckTimedEMAStreamSteps("f64.TimedEMAStream.Smooth", dst, viewOf(&b), times, (*series.TimedEMAStream[Start])(s))
	if path := isa.Current(); path.SIMD() {
		return smooth.TimedEMA(path, dst, viewOf(&b), times, (*series.TimedEMAStream[Start])(s))
	}
	return (*generic.TimedEMAStream[float64])(s).Smooth(dst, b, times)
}

// MarshalBinary stores the stream in a form that names its kind and version. encoding/gob uses it.
func (s TimedEMAStream) MarshalBinary() ([]byte, error) {
	return series.MarshalTimed((*series.TimedEMAStream[Start])(&s))
}

// UnmarshalBinary replaces the stream with a stored one, or returns an error and changes nothing.
func (s *TimedEMAStream) UnmarshalBinary(data []byte) error {
	return series.UnmarshalTimed((*series.TimedEMAStream[Start])(s), data)
}
