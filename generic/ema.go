package generic

import (
	"strconv"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/series"
)

// Start says how an exponential moving average begins.
type Start int

// The starts. Their values are part of a stored [EMAStream].
const (
	FromFirst Start = 0 // the first output is the first value, as in pandas with adjust=False
	FromZero  Start = 1 // the average before the first step is 0
	Debiased  Start = 2 // FromZero divided by 1−decayᵗ, as in pandas with adjust=True
)

// String returns the name of the constant.
func (s Start) String() string {
	if s < FromFirst || s > Debiased {
		return "Start(" + strconv.Itoa(int(s)) + ")"
	}
	return [...]string{"FromFirst", "FromZero", "Debiased"}[s]
}

// EMA writes the exponential moving average y = decay·y + (1−decay)·x of the kept steps. See kernels.EMA.
func EMA[F Float](dst []F, b Batch[F], decay float64, start Start) []F {
	dst = check.EMA("generic.EMA", dst, b.checked(), decay, int(start))
	it := b.items()
	defer it.close()
	for len(dst) > 0 && it.next() {
		ema(it, it.span(dst, it.dim), nil, 0, decay, start)
	}
	b.checked().ClearGaps(dst, b.Dim)
	return dst
}

// EMAStream is an [EMA] that goes on from one batch to the next. See kernels.EMAStream, whose stored form it shares.
type EMAStream[F Float] struct {
	Decay float64 // weight of the old average, in [0, 1)
	Start Start

	Count, Dim int       // the shape of every batch; taken from the first when zero
	Average    []float64 // Count×Dim: the latest output
	Weight     []float64 // Count: 0 before an item's first kept step, then 1, or 1−decayᵗ when Debiased; empty beside a given Average means 1
}

// Smooth writes the average at each step of b, going on from where the last call ended.
func (s *EMAStream[F]) Smooth(dst []F, b Batch[F]) []F {
	dst = series.CheckEMAStreamSteps("generic.EMAStream.Smooth", dst, b.checked(), (*series.EMAStream[Start])(s))
	it := b.items()
	defer it.close()
	for len(dst) > 0 && it.next() {
		s.Weight[it.index] = ema(it, it.span(dst, it.dim), s.Average[it.index*it.dim:][:it.dim], s.Weight[it.index], s.Decay, s.Start)
	}
	b.checked().ClearGaps(dst, b.Dim)
	return dst
}

// ema moves an item's average, which has the given weight behind it, through its steps. It returns the new weight.
func ema[F Float](it *item[F], out []F, average []float64, weight, decay float64, start Start) float64 {
	averages, schedule := it.averages(average), emaSchedule{decay: decay, start: start, total: decaying{value: weight}}
	if weight == 0 && start == FromZero && it.n > 0 {
		clear(averages)
	}
	for lo := 0; lo < it.n; lo += blockLen {
		it.smooth(out, averages, lo, it.emaSteps(&schedule, lo))
	}
	it.finishSmoothing(out, averages, average)
	return schedule.total.value
}

// An emaSchedule gives the steps of an item, which are all alike once the total weight has reached 1.
type emaSchedule struct {
	decay  float64
	start  Start
	total  decaying
	steady bool // the steps of the last block were all alike, and serve the later ones too
}

// emaSteps are those of the block from lo on.
func (it *item[F]) emaSteps(s *emaSchedule, lo int) []step {
	steps := it.borrow().steps[:min(blockLen, it.n-lo)]
	if s.steady {
		return steps
	}
	s.steady = s.total.value == 1
	rate, rest := 1-s.decay, steps
	for ; len(rest) > 0 && s.total.value != 1; rest = rest[1:] {
		switch {
		case s.total.value == 0 && s.start == FromFirst:
			rest[0], s.total.value = stepOf[F](0, 1), 1
		case s.total.value == 0 && s.start == FromZero:
			rest[0], s.total.value = stepOf[F](s.decay, rate), 1
		default:
			next := s.total.plus(s.decay, rate, rate)
			rest[0] = stepOf[F](s.decay*(s.total.value/next.value), rate/next.value)
			if s.total = next; next.value > 1-0x1p-43 {
				s.total.value = 1 // rounding would stall it just below
			}
		}
	}
	usual := stepOf[F](s.decay, rate)
	for k := range rest {
		rest[k] = usual
	}
	return steps
}
