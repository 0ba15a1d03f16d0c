package legacy

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
)

// Softmax is exp(x/T)/Σexp(x/T) along Len, for each channel of each item. dst has the shape of Data, and may be Data.
//
// The temperature T runs from 0, where the maximum takes all the weight and ties share it, to +Inf, where weights are uniform.
// Values of +Inf share all the weight at any temperature. Masked positions and values of −Inf are skipped, and get 0;
// so a channel that keeps nothing is all zeros. A kept NaN makes NaN of its channel's other weights.
//
// The error is at most 2e-6 × the channel's largest weight.
func Softmax(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.Softmax"
	fn.Temperature(temperature)
	dst = check.Mapped(fn, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, temperature: temperature}
	return j.run(&softmax)
}

// SoftmaxPool is Σ softmax(scores/T)·x over the kept positions of each item, Count×Dim. scores is Count×Len.
//
// The weights are those of [Softmax]. A position whose weight is exactly 0 (masked, scored −Inf, or beaten at T = 0 or by +Inf)
// is skipped, whatever it holds. An item that keeps nothing gives zeros, and one with a kept NaN score gives NaN.
//
// The error is at most 2e-6 × the channel's largest kept finite |x|.
func SoftmaxPool(dst []float32, b Batch, scores []float32, temperature float64) []float32 {
	const fn check.Func = "kernels.SoftmaxPool"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	check.PerPosition(fn, "scores", scores, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, scores: scores, temperature: temperature}
	return j.softmaxPool()
}

// SoftmaxMean is Σ softmax(x/T)·x, in which each channel is its own score, Count×Dim.
// It moves from [Max] at T = 0 to [Mean] at T = +Inf.
//
// The weights are those of [Softmax]: a value of −Inf is skipped, a channel that keeps nothing gives 0, and a kept NaN gives NaN.
//
// The error is at most 2e-6 × the channel's largest kept finite |x|.
func SoftmaxMean(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.SoftmaxMean"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, temperature: temperature}
	return j.run(&softmaxMean)
}

// SoftArgmax is Σ i·softmax(x/T)ᵢ for each channel, Count×Dim: the position of the peak, between samples too.
// i counts from 0 and includes masked positions.
//
// The weights are those of [Softmax]: a value of −Inf is skipped, a channel that keeps nothing gives 0, and a kept NaN gives NaN.
//
// The error is at most 2e-6 × Len.
func SoftArgmax(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.SoftArgmax"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, temperature: temperature}
	return j.run(&softArgmax)
}

const softmaxCost parallel.Cost = 130

var softmaxMean = kernel{
	cost: softmaxCost, shortRows: shortRows, packsFrom: heavyPacks,
	tile: func(t *tile) {
		t.findPeak()
		t.sweep(wavg.OldSoftmaxSums)
		t.deliverQuotient()
	},
	reference: func(j job) { generic.SoftmaxMean(j.dst, j.b, j.temperature) },
}

var softArgmax = kernel{
	cost: softmaxCost, shortRows: shortRows,
	tile: func(t *tile) {
		t.findPeak()
		t.sweep(wavg.OldSoftArgmaxSums)
		t.deliverQuotient()
	},
	reference: func(j job) { generic.SoftArgmax(j.dst, j.b, j.temperature) },
}

var softmax = kernel{
	cost: softmaxCost, shortRows: shortRows, packsFrom: heavyPacks,
	tile: func(t *tile) {
		t.setTemperature()
		t.sweep(wavg.OldExtremes)
		if t.finish(wavg.OldExtremeShift); t.args.Rare {
			defer t.redoColumns()()
		}
		t.sweep(wavg.OldExponentials)
		t.finish(wavg.OldReciprocal)
		t.sweepOf(fromDst, wavg.OldRescale)
		t.transposeBack()
		t.clearPadding()
	},
	reference: func(j job) { generic.Softmax(j.dst, j.b, j.temperature) },
}

func (j *job) softmaxPool() []float32 {
	if !j.path.SIMD() {
		return j.run(&softmaxWeightedMean)
	}
	return j.withDerivedWeights(sumCost, cachedPositions, func(group job) {
		scores := job{path: group.path, b: group.b, dst: group.weights, temperature: group.temperature, serial: group.serial}
		scores.b.Data, scores.b.Dim = group.scores, 1
		scores.run(&scoreWeights)
		group.run(&softmaxWeightedMean)
	})
}

// scoreWeights is a softmax not yet divided by its sum. A rare item gets NaN, which makes its outputs rare in turn.
var scoreWeights = kernel{
	cost: softmaxCost, shortRows: shortWeightedRows,
	tile: func(t *tile) {
		t.findPeak()
		t.args.Weightless = math.Float32frombits(signBit)
		if t.temperature == 0 {
			t.args.Weightless = 0
		}
		t.sweep(wavg.OldScoreWeights)
		t.transposeBack()
		t.clearPadding()
	},
}

var softmaxWeightedMean = kernel{
	cost: sumCost, shortRows: shortWeightedRows,
	tile:      (*tile).weightedMean,
	reference: func(j job) { generic.SoftmaxPool(j.dst, j.b, j.scores, j.temperature) },
}

// findPeak prepares the loops that work out exp((x − maximum)/temperature).
func (t *tile) findPeak() {
	t.setTemperature()
	t.sweep(wavg.OldTopScore)
	t.finish(wavg.OldTopShift)
}

// setTemperature splits log₂e/T into Shrink, a power of two that keeps distances from overflowing, and Scale.
// At the least Scale every weight is 1. At the greatest, any distance but 0 gives weight 0 unless the maximum is tiny.
func (t *tile) setTemperature() {
	a, rate := &t.args, math.Log2E/math.Abs(t.temperature)
	a.Shrink, a.Smallest = 0.5, 0
	if rate < 0x1p-60 {
		a.Shrink = 0x1p-60
	} else if rate > 0x1p120 {
		a.Smallest = 0x1p-80
	}
	t.setScale(min(max(rate/float64(a.Shrink), 0x1p-100), 0x1p121))
}

// setScale prepares the loops that work out 2^(y·scale).
func (t *tile) setScale(scale float64) {
	a := &t.args
	a.Scale = float32(scale)
	a.ScaleRest, a.Most = float32(scale-float64(a.Scale)), float32(127/math.Abs(scale))
	a.Least = -a.Most
}
