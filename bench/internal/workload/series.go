package workload

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// The shapes that series kernels run on.
var (
	OneSeries  = Flat(1 << 16)
	ManySeries = Sequences(1, 256, 256)
)

func seriesKernels() []*Kernel {
	ema := func(d *wide) { generic.EMA(d.Out, d.Batch, SeriesDecay, generic.FromFirst) }
	timedEMA := func(d *wide) { generic.TimedEMA(d.Out, d.Batch, d.Times, HalfLife, generic.FromFirst) }
	return []*Kernel{
		series("CumulativeMean", 0, plainCumulativeMean,
			func(d *Input) func() { return func() { kernels.CumulativeMean(d.Out, d.Batch) } },
			func(d *wide) { generic.CumulativeMean(d.Out, d.Batch) }),
		series("SMA", windowed, plainSMA,
			func(d *Input) func() { return func() { kernels.SMA(d.Out, d.Batch, d.Window) } },
			func(d *wide) { generic.SMA(d.Out, d.Batch, d.Window) }),
		series("WMA", windowed, plainWMA,
			func(d *Input) func() { return func() { kernels.WMA(d.Out, d.Batch, d.Window) } },
			func(d *wide) { generic.WMA(d.Out, d.Batch, d.Window) }),
		series("EMA", 0, PerItem(plainEMA),
			func(d *Input) func() { return func() { kernels.EMA(d.Out, d.Batch, SeriesDecay, kernels.FromFirst) } }, ema),
		series("EMAStream.Smooth", 0, PerItem(plainEMA),
			func(d *Input) func() { return advancing(d, (&kernels.EMAStream{Decay: SeriesDecay}).Smooth) }, ema),
		series("TimedEMA", timed, plainTimedEMA,
			func(d *Input) func() {
				return func() { kernels.TimedEMA(d.Out, d.Batch, d.Times, HalfLife, kernels.FromFirst) }
			}, timedEMA),
		series("TimedEMAStream.Smooth", timed, plainTimedEMA, func(d *Input) func() {
			stream := kernels.TimedEMAStream{HalfLife: HalfLife}
			return func() {
				clear(stream.Time) // so that the same times can come again
				stream.Smooth(d.Out, d.Batch, d.Times)
			}
		}, timedEMA),

		series("Holt.Smooth", 0, plainHolt(false),
			func(d *Input) func() { return advancing(d, holt(d.Shape).Smooth) },
			func(d *wide) { wideHolt(d.Shape).Smooth(d.Out, d.Batch) }),
		series("Holt.Predict", 0, plainHolt(true),
			func(d *Input) func() { return advancing(d, holt(d.Shape).Predict) },
			func(d *wide) { wideHolt(d.Shape).Predict(d.Out, d.Batch) }),
		series("HoltWinters.Smooth", 0, plainHoltWinters(false),
			func(d *Input) func() { return advancing(d, holtWinters(d.Shape).Smooth) },
			func(d *wide) { wideHoltWinters(d.Shape).Smooth(d.Out, d.Batch) }),
		series("HoltWinters.Predict", 0, plainHoltWinters(true),
			func(d *Input) func() { return advancing(d, holtWinters(d.Shape).Predict) },
			func(d *wide) { wideHoltWinters(d.Shape).Predict(d.Out, d.Batch) }),

		forecasting("Holt.Forecast", plainForecast(false),
			func(s Shape) func([]float32, int) []float32 { return holt(s).Forecast },
			func(d *wide) { wideHolt(d.Shape).Forecast(d.Out, d.Len) }),
		forecasting("HoltWinters.Forecast", plainForecast(true),
			func(s Shape) func([]float32, int) []float32 { return holtWinters(s).Forecast },
			func(d *wide) { wideHoltWinters(d.Shape).Forecast(d.Out, d.Len) }),

		fitting("Holt.Fit",
			func(s Shape) func(kernels.Batch) float64 { return holt(s).Fit },
			func(s Shape) func(generic.Batch[float64]) float64 { return wideHolt(s).Fit }),
		fitting("HoltWinters.Fit",
			func(s Shape) func(kernels.Batch) float64 { return holtWinters(s).Fit },
			func(s Shape) func(generic.Batch[float64]) float64 { return wideHoltWinters(s).Fit }),
	}
}

// Monthly is twenty years of one series.
var Monthly = Flat(20 * period)

// fitting is a kernel whose result is its mean squared error. No loop that a user would write does its job.
func fitting(name string, method func(Shape) func(kernels.Batch) float64, reference func(Shape) func(generic.Batch[float64]) float64) *Kernel {
	return &Kernel{
		Name: name, Shapes: []Shape{Monthly}, Traffic: Traffic{Read: 1}, traits: stepping | searching,
		Call: func(d *Input) func() {
			fit := method(d.Shape)
			return func() { d.Out[0] = float32(fit(d.Batch)) }
		},
		Plain:     func(*Input) func() { return nil },
		reference: func(d *wide) { d.Out[0] = reference(d.Shape)(d.Batch) },
	}
}

// addTrendAndSeason makes noise into series that are worth fitting: each wanders, climbs and has a season.
func addTrendAndSeason[F generic.Float](x []F, s Shape) {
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

// forecasting is a kernel that writes Len steps and reads no input.
func forecasting(name string, plain Binder, method func(Shape) func([]float32, int) []float32, reference func(*wide)) *Kernel {
	k := series(name, takesNoMask, plain, func(d *Input) func() {
		forecast := method(d.Shape)
		return func() { forecast(d.Out, d.Len) }
	}, reference)
	k.Shapes, k.Traffic.Read = []Shape{ManySeries}, 0
	return k
}

func series(name string, traits trait, plain, call Binder, reference func(*wide)) *Kernel {
	return &Kernel{
		Name: name, Shapes: []Shape{OneSeries, ManySeries}, Traffic: Traffic{Read: 1, Written: 1},
		Call: call, reference: reference, traits: stepping | traits,
		Plain: func(d *Input) func() {
			if d.Mask != Unmasked {
				return nil
			}
			return plain(d)
		},
	}
}

func advancing(d *Input, method func([]float32, kernels.Batch) []float32) func() {
	return func() { method(d.Out, d.Batch) }
}

// The smoothers start at level 1, with a slight trend and a flat season.

func startLevel(s Shape) []float64  { return slices.Repeat([]float64{1}, s.Count*s.Dim) }
func startTrend(s Shape) []float64  { return slices.Repeat([]float64{0.01}, s.Count*s.Dim) }
func startSeason(s Shape) []float64 { return make([]float64, s.Count*period*s.Dim) }

func holt(s Shape) *kernels.Holt {
	return &kernels.Holt{Alpha: alpha, Beta: beta, Count: s.Count, Dim: s.Dim, Level: startLevel(s), Trend: startTrend(s)}
}

func wideHolt(s Shape) *generic.Holt[float64] {
	return &generic.Holt[float64]{Alpha: alpha, Beta: beta, Count: s.Count, Dim: s.Dim, Level: startLevel(s), Trend: startTrend(s)}
}

func holtWinters(s Shape) *kernels.HoltWinters {
	return &kernels.HoltWinters{
		Alpha: alpha, Beta: beta, Gamma: gamma, Period: period, Count: s.Count, Dim: s.Dim,
		Level: startLevel(s), Trend: startTrend(s), Season: startSeason(s),
	}
}

func wideHoltWinters(s Shape) *generic.HoltWinters[float64] {
	return &generic.HoltWinters[float64]{
		Alpha: alpha, Beta: beta, Gamma: gamma, Period: period, Count: s.Count, Dim: s.Dim,
		Level: startLevel(s), Trend: startTrend(s), Season: startSeason(s),
	}
}
