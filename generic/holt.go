package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/series"
)

// Holt smooths series with a level and a linear trend. See kernels.Holt, whose stored form it shares.
type Holt[F Float] struct {
	Alpha, Beta float64 // weight of the new evidence for the level and for the trend, in [0, 1]

	Count, Dim   int       // the shape of every batch; taken from the first when zero
	Level, Trend []float64 // Count×Dim: the state before the next step; give both or neither
	Pending, Gap []int     // Count: the kept steps that an item still needs to start (2, 1 or 0), and the steps missed since its first; empty beside a given Level

	Phi float64 // damps the trend, in (0, 1]; 0 means 1

	AtStart  bool // set by Fit, and cleared by the next step: the state lies before the series, so Forecast refuses
	Smoothed bool // set by a step: the state is no longer one that was given, so Fit starts over
}

// Smooth writes the level after each step of b, going on from where the last call ended.
func (h *Holt[F]) Smooth(dst []F, b Batch[F]) []F {
	return h.advance("generic.Holt.Smooth", dst, &b, false)
}

// Predict advances like [Holt.Smooth], but writes what was predicted for each step before its value was seen.
func (h *Holt[F]) Predict(dst []F, b Batch[F]) []F {
	return h.advance("generic.Holt.Predict", dst, &b, true)
}

// Forecast writes the predictions for the next steps, Count×steps×Dim. It changes no state.
func (h *Holt[F]) Forecast(dst []F, steps int) []F {
	dst, dim := series.CheckHoltForecast("generic.Holt.Forecast", dst, steps, (*series.Holt)(h))
	forecast(dst, steps, dim, new(series.Model).Holt((*series.Holt)(h)))
	return dst
}

// Fit sets the coefficients, and the start unless it is given, to those that predict b best, and returns their mean squared error.
// See kernels.Holt.Fit.
func (h *Holt[F]) Fit(b Batch[F]) (meanSquaredError float64) {
	series.CheckHoltFit("generic.Holt.Fit", b.checked(), (*series.Holt)(h))
	buffer := scorerPool.Get(1)
	defer scorerPool.Put(buffer)
	return series.FitHolt((*series.Holt)(h), b.checked(), &buffer.Values[0])
}

func (h *Holt[F]) advance(fn check.Func, dst []F, b *Batch[F], predict bool) []F {
	dst = series.CheckHoltSteps(fn, dst, b.checked(), (*series.Holt)(h))
	advanceModel(dst, b, new(series.Model).Holt((*series.Holt)(h)), predict)
	return dst
}
