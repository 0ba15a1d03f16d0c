package generic

import (
	"math"

	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/series"
)

// TimedEMA writes the exponential moving average of steps at irregular times. See kernels.TimedEMA.
func TimedEMA[F Float](dst []F, b Batch[F], times []int64, halfLife float64, start Start) []F {
	dst = series.CheckTimedEMA("generic.TimedEMA", dst, b.checked(), times, halfLife, int(start))
	it := b.items()
	defer it.close()
	for len(dst) > 0 && it.next() {
		timedEMA(it, it.span(dst, it.dim), series.ClockOf(times, it.start, it.length, 0), nil, 0, 0, halfLife, start)
	}
	b.checked().ClearGaps(dst, b.Dim)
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
	it := b.items()
	defer it.close()
	for len(dst) > 0 && it.next() {
		i := it.index
		clock, average := series.ClockOf(times, it.start, it.length, s.Steps[i]), s.Average[i*it.dim:][:it.dim]
		s.Weight[i], s.Time[i] = timedEMA(it, it.span(dst, it.dim), clock, average, s.Weight[i], s.Time[i], s.HalfLife, s.Start)
		s.Steps[i] += int64(it.length)
	}
	b.checked().ClearGaps(dst, b.Dim)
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
func timedEMA[F Float](it *item[F], out []F, clock series.Clock, average []float64, weight float64, time int64, halfLife float64, start Start) (float64, int64) {
	averages, total := it.averages(average), decaying{value: weight}
	for lo := 0; lo < it.n; lo += blockLen {
		steps := it.memory.steps[:min(blockLen, it.n-lo)]
		for k := range steps {
			now := clock.At(it.place(lo + k))
			keep, rate := decayBy(-math.Ln2 * float64(uint64(now-time)) / halfLife)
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
			steps[k], time = stepOf[F](keep, rate), now
		}
		it.smooth(out, averages, lo, steps)
	}
	it.finishSmoothing(out, averages, average)
	return total.value, time
}

// decayBy is eˣ and 1 − eˣ, for x ≤ 0.
func decayBy(x float64) (keep, rate float64) {
	if x > -0.01 {
		rate = -portable.Expm1(x)
		return 1 - rate, rate
	}
	keep = portable.Exp(x)
	return keep, 1 - keep
}
