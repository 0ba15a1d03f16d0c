package generic

import (
	"math"

	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// TimedEMA writes the exponential moving average of steps at irregular times. See kernels.TimedEMA.
func TimedEMA[F Float](dst []F, b Batch[F], times []int64, halfLife float64, start Start) []F {
	dst = series.CheckTimedEMA("generic.TimedEMA", dst, b.checked(), times, halfLife, int(start))
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		average := scratch.Float64.Get(s.dim)
		view.Clear(average.Values)
		timedEMA(s, series.ClockOf(times, s.first, s.steps, 0), average.Values, 0, 0, halfLife, start)
		scratch.Float64.Put(average)
	})
	return dst
}

// TimedEMAStream is a [TimedEMA] that goes on from one batch to the next. See kernels.TimedEMAStream, whose stored form it shares.
type TimedEMAStream[F Float] struct {
	HalfLife float64 // above 0, in the unit of the times
	Start    Start   // FromFirst or Debiased

	Count, Dim int       // the shape of every batch; taken from the first when zero
	Average    []float64 // Count×Dim: the latest output
	Weight     []float64 // Count: 0 before an item's first kept step, then 1, or Σw when Debiased; empty beside a given Average means 1
	Time       []int64   // Count: that of the latest kept step; give it with Average
	Steps      []int64   // Count: the steps so far, missing ones too but not the padding of Lengths, from which nil times count on
}

// Smooth writes the average at each step of b, going on from where the last call ended.
func (s *TimedEMAStream[F]) Smooth(dst []F, b Batch[F], times []int64) []F {
	dst = series.CheckTimedEMAStreamSteps("generic.TimedEMAStream.Smooth", dst, b.checked(), times, (*series.TimedEMAStream[Start])(s))
	eachTimeline(dst, b.checked(), func(item int, line timeline[F]) {
		clock := series.ClockOf(times, line.first, line.steps, s.Steps[item])
		s.Weight[item], s.Time[item] = timedEMA(line, clock, s.Average[item*b.Dim:][:b.Dim], s.Weight[item], s.Time[item], s.HalfLife, s.Start)
		s.Steps[item] += int64(line.steps)
	})
	series.UncountPadding(s.Steps, b.checked())
	return dst
}

// MarshalBinary stores the stream in a form that names its kind and version. encoding/gob uses it.
func (s TimedEMAStream[F]) MarshalBinary() ([]byte, error) {
	return series.MarshalTimed((*series.TimedEMAStream[Start])(&s))
}

// UnmarshalBinary replaces the stream with a stored one, or returns an error and changes nothing.
func (s *TimedEMAStream[F]) UnmarshalBinary(data []byte) error {
	return series.UnmarshalTimed((*series.TimedEMAStream[Start])(s), data)
}

// timedEMA moves an item's average, which has the given weight behind it at the given time, through its steps. It returns the new two.
func timedEMA[F Float](s timeline[F], clock series.Clock, average []float64, weight float64, time int64, halfLife float64, start Start) (float64, int64) {
	lost := scratch.Float64.Get(s.dim)
	defer scratch.Float64.Put(lost)
	view.Clear(lost.Values)
	total := decaying{value: weight}
	for lo, hi := s.nextKept(0, average); lo < hi; lo, hi = s.nextKept(hi, average) {
		for t := lo; t < hi; t++ {
			exponent := -math.Ln2 * float64(uint64(clock.At(t)-time)) / halfLife
			keep, rate := math.Exp(exponent), -math.Expm1(exponent)
			switch {
			case total.value == 0:
				keep, rate, total.value = 0, 1, 1
			case start == Debiased:
				old := keep * total.value
				total = total.plus(keep, rate, 1)
				keep, rate = old/total.value, 1/total.value
			default:
				total.value = 1
			}
			y, x := s.channel(0, t, t+1)
			for c := range average {
				after := decaying{average[c], lost.Values[c]}.blended(keep, rate, float64(x[c]))
				average[c], lost.Values[c] = faded(after.value), after.lost
				y[c] = F(average[c])
			}
			time = clock.At(t)
		}
	}
	return total.value, time
}
