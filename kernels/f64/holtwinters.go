package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// HoltWinters smooths series with a level, a linear trend and a season. See kernels.HoltWinters, whose fields and stored form it shares.
// It rounds as [Holt] does.
type HoltWinters generic.HoltWinters[float64]

// Smooth writes the level after each step of b, going on from where the last call ended.
func (h *HoltWinters) Smooth(dst []float64, b Batch) []float64 {
	dst = series.CheckHoltWintersSteps("f64.HoltWinters.Smooth", dst, viewOf(&b), (*series.HoltWinters)(h))
	return h.advance(dst, &b, false)
}

// Predict advances like [HoltWinters.Smooth], but writes what was predicted for each step before its value was seen.
func (h *HoltWinters) Predict(dst []float64, b Batch) []float64 {
	dst = series.CheckHoltWintersSteps("f64.HoltWinters.Predict", dst, viewOf(&b), (*series.HoltWinters)(h))
	return h.advance(dst, &b, true)
}

// Forecast writes the predictions of the next steps, Count×steps×Dim. It changes no state.
func (h *HoltWinters) Forecast(dst []float64, steps int) []float64 {
	dst, dim := series.CheckHoltWintersForecast("f64.HoltWinters.Forecast", dst, steps, (*series.HoltWinters)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.Forecast(path, dst, steps, dim, new(series.Model).HoltWinters((*series.HoltWinters)(h)))
	}
	return (*generic.HoltWinters[float64])(h).Forecast(dst, steps)
}

// Init replaces the state with an estimate of the one before b's first step. See kernels.HoltWinters.Init.
func (h *HoltWinters) Init(b Batch) {
	series.CheckHoltWintersInit("f64.HoltWinters.Init", viewOf(&b), (*series.HoltWinters)(h))
	series.Init((*series.HoltWinters)(h), viewOf(&b))
}

// Fit is [Holt.Fit] with a season. See kernels.HoltWinters.Fit.
func (h *HoltWinters) Fit(b Batch) (meanSquaredError float64) {
	series.CheckHoltWintersFit("f64.HoltWinters.Fit", viewOf(&b), (*series.HoltWinters)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.FitHoltWinters(path, viewOf(&b), (*series.HoltWinters)(h))
	}
	return (*generic.HoltWinters[float64])(h).Fit(b)
}

func (h *HoltWinters) advance(dst []float64, b *Batch, predict bool) []float64 {
	path := isa.Current()
	switch {
	case path.SIMD():
		return smooth.HoltWinters(path, dst, viewOf(b), (*series.HoltWinters)(h), predict)
	case predict:
		return (*generic.HoltWinters[float64])(h).Predict(dst, *b)
	}
	return (*generic.HoltWinters[float64])(h).Smooth(dst, *b)
}
