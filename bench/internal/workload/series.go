package workload

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// The shapes that series kernels run on.
var (
	oneSeries  = Flat(1 << 16)
	manySeries = Sequences(1, 256, 256)
)

func seriesKernels[F Float]() []*Kernel {
	ema := either[func([]F, generic.Batch[F], float64, generic.Start) []F](kernels.EMA, f64.EMA)
	timedEMA := either[func([]F, generic.Batch[F], []int64, float64, generic.Start) []F](kernels.TimedEMA, f64.TimedEMA)
	emaStdDev := either[func([]F, []F, generic.Batch[F], float64, generic.Start, float64) []F](kernels.EMAStdDev, f64.EMAStdDev)
	averaging := series("EMA", 0, PerItem(plainEMA[F]),
		func(d *Data[F]) func() { return func() { ema(d.Out, d.Batch, SeriesDecay, generic.FromFirst) } })
	averaging.Further = []string{"1x21845x3 mask=gaps"}
	return slices.Concat([]*Kernel{
		averaging,
		spreadingSeries("EMAStdDev", 0, plainEMAStdDev[F],
			func(means []F, d *Data[F]) { emaStdDev(means, d.Out, d.Batch, SeriesDecay, generic.FromFirst, 0) }),
		series("EMAStream.Smooth", 0, PerItem(plainEMA[F]), func(d *Data[F]) func() {
			return advancing(d, either[ofBatch[F]]((&kernels.EMAStream{Decay: SeriesDecay}).Smooth, (&f64.EMAStream{Decay: SeriesDecay}).Smooth))
		}),
		series("TimedEMA", timed, plainTimedEMA[F],
			func(d *Data[F]) func() {
				return func() { timedEMA(d.Out, d.Batch, d.Times, HalfLife, generic.FromFirst) }
			}),
		series("TimedEMAStream.Smooth", timed, plainTimedEMA[F], func(d *Data[F]) func() {
			single, double := &kernels.TimedEMAStream{HalfLife: HalfLife}, &f64.TimedEMAStream{HalfLife: HalfLife}
			smooth := either[func([]F, generic.Batch[F], []int64) []F](single.Smooth, double.Smooth)
			return func() {
				clear(single.Time) // so that the same times can come again
				clear(double.Time)
				smooth(d.Out, d.Batch, d.Times)
			}
		})},
		forecasterKernels("Holt", newHolt[F], plainHolt[F], plainForecast[F](false)),
		forecasterKernels("HoltWinters", newHoltWinters[F], plainHoltWinters[F], plainForecast[F](true)),
		[]*Kernel{fitKernel("HoltWinters.Fit.Multiplicative", func() forecaster[F] {
			h := kernels.HoltWinters{Period: period, Multiplicative: true}
			return either[forecaster[F]](&h, (*f64.HoltWinters)(&h))
		})})
}

func series[F Float](name string, traits trait, plain, call Binder[F]) *Kernel {
	return newKernel(name, traits, Traffic{Read: 1, Written: 1}, plain, call, oneSeries, manySeries)
}

// spreadingSeries is a kernel that writes means and deviations. Its result is the deviations, the harder of the two.
func spreadingSeries[F Float](name string, traits trait, plain Binder[F], call func(means []F, d *Data[F])) *Kernel {
	k := series(name, traits, plain, func(d *Data[F]) func() {
		means := make([]F, len(d.Out))
		return func() { call(means, d) }
	})
	k.Traffic.Written = 2
	return k
}

func advancing[F Float](d *Data[F], smooth ofBatch[F]) func() {
	return func() { smooth(d.Out, d.Batch) }
}

// forecaster is Holt or HoltWinters.
type forecaster[F Float] interface {
	Smooth(dst []F, b generic.Batch[F]) []F
	Predict(dst []F, b generic.Batch[F]) []F
	Forecast(dst []F, steps int) []F
	Fit(b generic.Batch[F]) float64
}

// forecasterKernels has a kernel for each method. Forecast writes Len steps.
func forecasterKernels[F Float](name string, start func(Shape) forecaster[F], plain func(predict bool) Binder[F], plainForecast Binder[F]) []*Kernel {
	return []*Kernel{
		series(name+".Smooth", 0, plain(false), func(d *Data[F]) func() { return advancing(d, start(d.Shape).Smooth) }),
		series(name+".Predict", 0, plain(true), func(d *Data[F]) func() { return advancing(d, start(d.Shape).Predict) }),
		newKernel(name+".Forecast", takesSlices, Traffic{Written: 1}, plainForecast, func(d *Data[F]) func() {
			h := start(d.Shape)
			return func() { h.Forecast(d.Out, d.Len) }
		}, manySeries),
		fitKernel(name+".Fit", func() forecaster[F] { return start(Shape{}) }),
	}
}

// fitKernel fits a model that has no state, so that the start is estimated too. The result is the mean squared error.
func fitKernel[F Float](name string, fresh func() forecaster[F]) *Kernel {
	const years = 20
	return newKernel(name, searching, Traffic{Read: 1},
		func(*Data[F]) func() { return nil }, // no loop that a user would write does this job
		func(d *Data[F]) func() { return func() { d.Out[0] = F(fresh().Fit(d.Batch)) } },
		Flat(years*period))
}

// addTrendAndSeason makes noise into series that are worth fitting: each wanders, climbs and has a season.
func addTrendAndSeason[F Float](x []F, s Shape) {
	for series := range s.Count * s.Dim {
		level := 1.0
		for t := range s.Len {
			at := (series/s.Dim*s.Len+t)*s.Dim + series%s.Dim
			noise := float64(x[at]) - 0.5
			x[at] = F(float32(level + math.Abs(float64(t%period)-period/2) + noise))
			level += 0.05 + 0.25*noise
		}
	}
}

// The forecasters start at level 1, with a slight trend and a flat season.

func startLevel(s Shape) []float64  { return slices.Repeat([]float64{1}, s.Count*s.Dim) }
func startTrend(s Shape) []float64  { return slices.Repeat([]float64{0.01}, s.Count*s.Dim) }
func startSeason(s Shape) []float64 { return make([]float64, s.Count*period*s.Dim) }

func newHolt[F Float](s Shape) forecaster[F] {
	h := kernels.Holt{Alpha: alpha, Beta: beta, Count: s.Count, Dim: s.Dim, Level: startLevel(s), Trend: startTrend(s)}
	return either[forecaster[F]](&h, (*f64.Holt)(&h))
}

func newHoltWinters[F Float](s Shape) forecaster[F] {
	h := kernels.HoltWinters{
		Alpha: alpha, Beta: beta, Gamma: gamma, Period: period, Count: s.Count, Dim: s.Dim,
		Level: startLevel(s), Trend: startTrend(s), Season: startSeason(s),
	}
	return either[forecaster[F]](&h, (*f64.HoltWinters)(&h))
}
