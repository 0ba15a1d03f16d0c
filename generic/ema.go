package generic

import (
	"strconv"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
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
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		average := scratch.Float64.Get(s.dim)
		view.Clear(average.Values)
		ema(s, average.Values, 0, decay, start)
		scratch.Float64.Put(average)
	})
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
	eachTimeline(dst, b.checked(), func(item int, line timeline[F]) {
		s.Weight[item] = ema(line, s.Average[item*b.Dim:][:b.Dim], s.Weight[item], s.Decay, s.Start)
	})
	return dst
}

// ema moves an item's average, which has the given weight behind it, through its steps. It returns the new weight.
func ema[F Float](s timeline[F], average []float64, weight, decay float64, start Start) float64 {
	lost := scratch.Float64.Get(s.dim)
	defer scratch.Float64.Put(lost)
	view.Clear(lost.Values)
	total := decaying{value: weight}
	for lo, hi := s.nextKept(0, average); lo < hi; lo, hi = s.nextKept(hi, average) {
		before := total
		for c := range average {
			y, x := s.channel(c, lo, hi)
			after := decaying{average[c], lost.Values[c]}
			after, total = emaSteps(y, x, s.dim, after, before, decay, start)
			average[c], lost.Values[c] = faded(after.value), after.lost
		}
	}
	return total.value
}

// emaSteps is ema for kept steps of one channel.
func emaSteps[F Float](y, x []F, dim int, average, weight decaying, decay float64, start Start) (_, _ decaying) {
	for i := 0; i < len(x); i += dim {
		keep, rate := decay, 1-decay
		switch {
		case weight.value == 1:
		case weight.value == 0 && start == FromZero:
			average, weight.value = decaying{}, 1
		case weight.value == 0 && start == FromFirst:
			keep, rate, weight.value = 0, 1, 1
		default:
			next := weight.plus(decay, rate, rate)
			if keep, rate = decay*(weight.value/next.value), rate/next.value; next.value > 1-0x1p-43 {
				next.value = 1 // rounding would stall it just below
			}
			weight = next
		}
		if isWide[F]() {
			average = average.blended(keep, rate, float64(x[i]))
		} else if keep == 0 {
			average.value = float64(x[i])
		} else {
			average.value = keep*average.value + rate*float64(x[i])
		}
		y[i] = F(average.value)
	}
	return average, weight
}
