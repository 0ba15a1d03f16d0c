package workload

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// The shapes of statistics pooling, and of one part for an accumulator.
var (
	utterances = Sequences(8, 200, 1536)
	part       = Sequences(1, 128, 384)
)

// spreadKernels take the spread as their result, since it is the harder of their two.
func spreadKernels[F Float]() []*Kernel {
	variance := spreading("MeanVariance", 0, kernels.MeanVariance, f64.MeanVariance, plainVariance[F](false))
	variance.Shapes = append(variance.Shapes, part, oneSeries)
	stdDev := spreading("MeanStdDev", 0, kernels.MeanStdDev, f64.MeanStdDev, plainVariance[F](true))
	stdDev.Shapes = append(stdDev.Shapes, utterances)
	attentive := spreading("MeanStdDev.Weighted", weighted, kernels.MeanStdDev, f64.MeanStdDev, plainVariance[F](true))
	attentive.Shapes = []Shape{utterances, Rows(8*1536, 200)}
	return []*Kernel{variance, stdDev, attentive}
}

// meanAndSpread is the type of MeanVariance and MeanStdDev.
type meanAndSpread[F Float] = func(dst, spread []F, b generic.Batch[F], weights []F, correction float64) []F

func spreading[F Float](name string, traits trait, single meanAndSpread[float32], double meanAndSpread[float64], plain Binder[F]) *Kernel {
	pool := either[meanAndSpread[F]](single, double)
	return pooling(name, traits|byRows, plain, func(d *Data[F]) func() {
		means := make([]F, len(d.Out))
		return func() { pool(means, d.Out, d.Batch, d.Weights, 0) }
	})
}

// accumulatorKernels read their result once, after the first part. After that only Add is timed.
func accumulatorKernels() []*Kernel {
	oneVector := Sequences(1, 1, 1<<18) // a client's model, in federated averaging
	return []*Kernel{
		{
			Name: "MeanAccumulator.Add", Shapes: []Shape{part, oneVector}, Traffic: Traffic{Read: 1}, traits: pooled | byRows,
			Plain: plainMeanAccumulator,
			Call: func(d *Input) func() {
				a := new(kernels.MeanAccumulator)
				return adding(d, a.Add, func() { a.Variance(d.Out, 0) })
			},
			reference: func(d *wide) { generic.MeanVariance(nil, d.Out, d.Batch, nil, 0) },
		},
		{
			Name: "PowerAccumulator.Add", Shapes: []Shape{part}, Traffic: Traffic{Read: 1}, traits: pooled | powered,
			Plain: plainPowerMean[float32](0),
			Call: func(d *Input) func() {
				a := kernels.NewPowerAccumulator(d.P)
				return adding(d, a.Add, func() { a.Mean(d.Out) })
			},
			reference: func(d *wide) { generic.PowerMean(d.Out, d.Batch, d.P) },
		},
		{
			Name: "SoftmaxAccumulator.Add", Shapes: []Shape{part}, Traffic: Traffic{Read: 1}, traits: pooled | weighted | tempered | byRows,
			Plain: plainSoftmaxPool[float32],
			Call: func(d *Input) func() {
				a := kernels.NewSoftmaxAccumulator(d.Temperature)
				return adding(d, a.Add, func() { a.Mean(d.Out) })
			},
			reference: func(d *wide) { generic.SoftmaxPool(d.Out, d.Batch, d.Weights, d.Temperature) },
		},
	}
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
