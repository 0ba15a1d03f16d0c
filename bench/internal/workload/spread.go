package workload

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// The shapes of statistics pooling, and of one part for an accumulator.
var (
	Utterances = Sequences(8, 200, 1536)
	Part       = Sequences(1, 128, 384)
)

// spreadKernels take the spread as their result, since it is the harder of their two.
// An accumulator's result is read once, after its first part, and only Add is timed after that.
func spreadKernels() []*Kernel {
	variance := spreading("MeanVariance", 0, kernels.MeanVariance, generic.MeanVariance, plainVariance(false))
	variance.Shapes = append(variance.Shapes, Part)
	stdDev := spreading("MeanStdDev", 0, kernels.MeanStdDev, generic.MeanStdDev, plainVariance(true))
	stdDev.Shapes = append(stdDev.Shapes, Utterances)
	attentive := spreading("MeanStdDev.Weighted", weighted, kernels.MeanStdDev, generic.MeanStdDev, plainVariance(true))
	attentive.Shapes = []Shape{Utterances, Rows(8*1536, 200)}
	return []*Kernel{
		variance, stdDev, attentive,
		withNumber("LogSumExp", kernels.LogSumExp, generic.LogSumExp, PerItem(plainLogSumExp), 0),

		accumulating("MeanAccumulator.Add", 0, plainVariance(false),
			func(d *Input) func() {
				a := new(kernels.MeanAccumulator)
				return adding(d, a.Add, func() { a.Variance(d.Out, 0) })
			},
			func(d *wide) { generic.MeanVariance(nil, d.Out, d.Batch, nil, 0) }),
		accumulating("PowerAccumulator.Add", powered, plainPowerMean(0),
			func(d *Input) func() {
				a := kernels.NewPowerAccumulator(d.P)
				return adding(d, a.Add, func() { a.Mean(d.Out) })
			},
			func(d *wide) { generic.PowerMean(d.Out, d.Batch, d.P) }),
		accumulating("SoftmaxAccumulator.Add", weighted|tempered, plainSoftmaxPool,
			func(d *Input) func() {
				a := kernels.NewSoftmaxAccumulator(d.Temperature)
				return adding(d, a.Add, func() { a.Mean(d.Out) })
			},
			func(d *wide) { generic.SoftmaxPool(d.Out, d.Batch, d.Weights, d.Temperature) }),
	}
}

// meanAndSpread is the type of MeanVariance and MeanStdDev.
type meanAndSpread[F generic.Float] = func(dst, spread []F, b generic.Batch[F], weights []F, correction float64) []F

func spreading(name string, traits trait, fast meanAndSpread[float32], exact meanAndSpread[float64], plain Binder) *Kernel {
	return pooling(name, traits, plain,
		func(d *Input) func() {
			means := make([]float32, len(d.Out))
			return func() { fast(means, d.Out, d.Batch, d.Weights, 0) }
		},
		func(d *wide) { exact(nil, d.Out, d.Batch, d.Weights, 0) })
}

func accumulating(name string, traits trait, plain, call Binder, reference func(*wide)) *Kernel {
	k := pooling(name, traits, plain, call, reference)
	k.Shapes = []Shape{Part}
	return k
}

// adding is a call that adds the batch, and the first time also reads the result.
func adding(d *Input, add func(kernels.Batch, []float32), read func()) func() {
	first := true
	return func() {
		if add(d.Batch, d.Weights); first {
			first = false
			read()
		}
	}
}

// plainVariance is Welford's update, the usual way to a variance in one pass.
func plainVariance(root bool) Binder {
	return func(d *Input) func() {
		means := make([]float32, d.Dim)
		return EachItem(d, func(it *Item) {
			clear(means)
			clear(it.Out)
			var total float32
			for t := range it.Len {
				if !it.Keeps(t) {
					continue
				}
				w := float32(1)
				if it.Weights != nil {
					w = it.Weights[t]
				}
				total += w
				share := w / total
				for c, v := range it.Row(t) {
					gap := v - means[c]
					means[c] += share * gap
					it.Out[c] += w * gap * (v - means[c])
				}
			}
			scale(it.Out, 1/total)
			for c := 0; root && c < it.Dim; c++ {
				it.Out[c] = float32(math.Sqrt(float64(it.Out[c])))
			}
		})
	}
}

func plainLogSumExp(it *Item) {
	for c := range it.Out {
		var total float32
		top := largest(it, it.X[c:], it.Dim)
		for t := range it.Len {
			if it.Keeps(t) {
				total += exp(it.X[t*it.Dim+c] - top)
			}
		}
		it.Out[c] = top + float32(math.Log(float64(total)))
	}
}
