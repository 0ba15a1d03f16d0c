package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/series"
)

// HoltWinters smooths series with a level, a linear trend and a season. See kernels.HoltWinters, whose stored form it shares.
type HoltWinters[F Float] struct {
	Alpha, Beta, Gamma float64 // weight of the new evidence for the level, the trend and the season, in [0, 1]
	Period             int     // steps in a season, from 1 to 2²⁵
	Multiplicative     bool    // the season scales the level, rather than adding to it

	Count, Dim           int       // the shape of every batch; taken from the first when zero
	Level, Trend, Season []float64 // Count×Dim, Count×Dim and Count×Period×Dim: the state before the next step; give all or none
	Phase                int       // the entry of Season that belongs to the next step
	Pending              []int     // Count: 1 while an item waits for its first kept step, then 0; empty beside a given Level

	Phi float64 // damps the trend, in (0, 1]; 0 means 1

	AtStart  bool // set by Fit and Init, and cleared by the next step: the state lies before the series, so Forecast refuses
	Smoothed bool // set by a step: the state is no longer one that was given, so Fit starts over
}

// Smooth writes the level after each step of b, going on from where the last call ended.
func (h *HoltWinters[F]) Smooth(dst []F, b Batch[F]) []F {
	return h.advance("generic.HoltWinters.Smooth", dst, &b, false)
}

// Predict advances like [HoltWinters.Smooth], but writes what was predicted for each step before its value was seen.
func (h *HoltWinters[F]) Predict(dst []F, b Batch[F]) []F {
	return h.advance("generic.HoltWinters.Predict", dst, &b, true)
}

// Forecast writes the predictions for the next steps, season included, Count×steps×Dim. It changes no state.
func (h *HoltWinters[F]) Forecast(dst []F, steps int) []F {
	dst, dim := series.CheckHoltWintersForecast("generic.HoltWinters.Forecast", dst, steps, (*series.HoltWinters)(h))
	forecast(dst, steps, dim, new(series.Model).HoltWinters((*series.HoltWinters)(h)))
	return dst
}

// Init replaces the state with an estimate of the one before b's first step. b must span at least two periods,
// and is not consumed. See kernels.HoltWinters.Init.
func (h *HoltWinters[F]) Init(b Batch[F]) {
	series.CheckHoltWintersInit("generic.HoltWinters.Init", b.checked(), (*series.HoltWinters)(h))
	series.Init((*series.HoltWinters)(h), b.checked())
}

// Fit sets the coefficients, and the start unless it is given, to those that predict b best, and returns their mean squared error.
// See kernels.HoltWinters.Fit.
func (h *HoltWinters[F]) Fit(b Batch[F]) (meanSquaredError float64) {
	series.CheckHoltWintersFit("generic.HoltWinters.Fit", b.checked(), (*series.HoltWinters)(h))
	buffer := scorerPool.Get(1)
	defer scorerPool.Put(buffer)
	return series.FitHoltWinters((*series.HoltWinters)(h), b.checked(), &buffer.Values[0])
}

func (h *HoltWinters[F]) advance(fn check.Func, dst []F, b *Batch[F], predict bool) []F {
	dst = series.CheckHoltWintersSteps(fn, dst, b.checked(), (*series.HoltWinters)(h))
	advanceModel(dst, b, new(series.Model).HoltWinters((*series.HoltWinters)(h)), predict)
	series.TurnSeasons((*series.HoltWinters)(h), dst, b.checked(), predict)
	return dst
}
