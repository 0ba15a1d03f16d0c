package generic

import (
	"math"
	"strconv"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/scratch"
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
	if len(b.Data) == 0 {
		return dst
	}
	var small [16]float64
	average := small[:min(b.Dim, len(small))]
	if b.Dim > len(small) {
		buffer := scratch.Float64.Get(b.Dim)
		defer scratch.Float64.Put(buffer)
		average = buffer.Values
	}
	var p series.Packed[F]
	for item := range b.Count {
		p.Pack(dst, b.checked(), item, nil)
		emaSteps(p.Dst, p.X, average, 0, decay, start)
		p.Unpack()
	}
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
	dst = check.EMAStreamSteps("generic.EMAStream.Smooth", dst, b.checked(), (*check.EMAStream[Start])(s))
	if len(b.Data) == 0 {
		return dst
	}
	var p series.Packed[F]
	for item := range b.Count {
		average := s.Average[item*b.Dim:][:b.Dim]
		p.Pack(dst, b.checked(), item, average)
		s.Weight[item] = emaSteps(p.Dst, p.X, average, s.Weight[item], s.Decay, s.Start)
		p.Unpack()
	}
	return dst
}

// emaSteps moves an item's average, which has the given weight behind it, through the steps of x. It returns the new weight.
func emaSteps[F Float](dst, x []F, average []float64, weight, decay float64, start Start) float64 {
	dim := len(average)
	if len(x) == 0 {
		return weight
	}
	if decay == 0 {
		for c, v := range x[len(x)-dim:] {
			average[c] = float64(v)
		}
		copy(dst, x)
		return 1
	}
	if weight == 0 {
		weight = startEMA(average, x, start)
	}
	if dim == 1 {
		average[0], weight = emaChannel(dst, x, average[0], weight, decay)
		return weight
	}
	return emaChannels(dst, x, average, weight, decay)
}

// startEMA sets the average that comes before x, an item's first kept steps, and returns the weight behind it.
func startEMA[F Float](average []float64, x []F, start Start) (weight float64) {
	if start == FromFirst {
		for c := range average {
			average[c] = float64(x[c])
		}
		return 1
	}
	clear(average)
	if start == Debiased {
		return 0
	}
	return 1
}

// emaChannel is emaSteps for one channel.
func emaChannel[F Float](dst, x []F, average, weight, decay float64) (_, _ float64) {
	dst = dst[:len(x)]
	t, rate := 0, 1-decay
	for ; t < len(x) && weight < 1; t++ {
		var keep, rate float64
		keep, rate, weight = debiasedStep(weight, decay)
		average = emaStep(average, float64(x[t]), keep, rate)
		dst[t] = F(average)
	}
	for ; t < len(x)-1; t += 2 {
		x0, x1 := float64(x[t]), float64(x[t+1])
		first, second := emaPair(average, x0, x1, decay, rate)
		if !isNormal(second) {
			first = emaStep(average, x0, decay, rate)
			second = emaStep(first, x1, decay, rate)
		}
		dst[t], dst[t+1], average = F(first), F(second), second
	}
	if t < len(x) {
		average = emaStep(average, float64(x[t]), decay, rate)
		dst[t] = F(average)
	}
	return average, weight
}

// emaChannels is emaSteps for several channels.
func emaChannels[F Float](dst, x []F, average []float64, weight, decay float64) float64 {
	dim := len(average)
	for lo := 0; lo < len(x); lo += dim {
		keep, rate := decay, 1-decay
		if weight == 1 && len(x)-lo > dim {
			emaTwoSteps(dst[lo:], x[lo:], average, decay)
			lo += dim
			continue
		}
		if weight < 1 {
			keep, rate, weight = debiasedStep(weight, decay)
		}
		out := dst[lo:][:dim]
		for c, v := range x[lo:][:dim] {
			next := emaStep(average[c], float64(v), keep, rate)
			average[c], out[c] = next, F(next)
		}
	}
	return weight
}

func emaTwoSteps[F Float](dst, x []F, average []float64, decay float64) {
	dim, rate := len(average), 1-decay
	x0, x1, dst0, dst1 := x[:dim], x[dim:][:dim], dst[:dim], dst[dim:][:dim]
	for c, before := range average {
		first, second := emaPair(before, float64(x0[c]), float64(x1[c]), decay, rate)
		if !isNormal(second) {
			first = emaStep(before, float64(x0[c]), decay, rate)
			second = emaStep(first, float64(x1[c]), decay, rate)
		}
		dst0[c], dst1[c], average[c] = F(first), F(second), second
	}
}

// emaPair takes two steps from the same average, which halves the chain of operations that wait for each other.
// They hold only if the second is a normal number.
func emaPair(average, x0, x1, decay, rate float64) (first, second float64) {
	gap := x0 - average
	return average + rate*gap, (average + rate*(x1-x0)) + rate*(1+decay)*gap
}

// debiasedStep gives the shares of the old average and of the new value, and the weight behind their blend.
func debiasedStep(weight, decay float64) (keep, rate, next float64) {
	next = decay*weight + (1 - decay)
	rate = (1 - decay) / next
	if next == weight {
		return decay, 1 - decay, 1
	}
	return max(1-rate, smallestNormal64), rate, min(next, 1)
}

// emaStep is keep·average + rate·x, in the form that leaves a constant as it is wherever that form is safe.
func emaStep(average, x, keep, rate float64) float64 {
	next := average + rate*(x-average)
	if isNormal(next) {
		return next
	}
	if next = keep*average + rate*x; math.Abs(next) < smallestNormal64 {
		return 0
	}
	return next
}
