package workload

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

func windowKernels[F Float]() []*Kernel {
	cumulativeMean := either[ofBatch[F]](kernels.CumulativeMean, f64.CumulativeMean)
	smaStdDev := either[func([]F, []F, generic.Batch[F], int, float64) []F](kernels.SMAStdDev, f64.SMAStdDev)
	weightedSMA := either[func([]F, generic.Batch[F], []F, int) []F](kernels.WeightedSMA, f64.WeightedSMA)
	return []*Kernel{
		series("CumulativeMean", 0, plainCumulativeMean[F], func(d *Data[F]) func() { return advancing(d, cumulativeMean) }),
		moving("SMA", kernels.SMA, f64.SMA, plainSMA[F]),
		moving("WMA", kernels.WMA, f64.WMA, plainWMA[F]),
		spreadingSeries("SMAStdDev", windowed, plainSMAStdDev[F], func(means []F, d *Data[F]) { smaStdDev(means, d.Out, d.Batch, d.Window, 0) }),
		series("WeightedSMA", windowed|weighted, plainWeightedSMA[F],
			func(d *Data[F]) func() { return func() { weightedSMA(d.Out, d.Batch, d.Weights, d.Window) } }),
		moving("MovingMax", kernels.MovingMax, f64.MovingMax, plainMovingExtreme[F](1)),
		moving("MovingMin", kernels.MovingMin, f64.MovingMin, plainMovingExtreme[F](-1)),
	}
}

// ofWindow is the type of SMA.
type ofWindow[F Float] = func(dst []F, b generic.Batch[F], window int) []F

func moving[F Float](name string, single ofWindow[float32], double ofWindow[float64], plain Binder[F]) *Kernel {
	slide := either[ofWindow[F]](single, double)
	return series(name, windowed, plain, func(d *Data[F]) func() { return func() { slide(d.Out, d.Batch, d.Window) } })
}
