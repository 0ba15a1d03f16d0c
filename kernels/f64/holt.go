package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// Holt smooths series with a level and a linear trend. See kernels.Holt, whose fields and stored form it shares.
//
// The arithmetic is the same as there, so no final rounding hides its errors. Each step rounds the level and the trend in their last digit,
// and the model forgets that as it forgets the data: slowly if Alpha or Beta is tiny, and never if it is 0.
// It is tested to 1e-11 × the largest value, level or prediction so far. Outputs are infinite or NaN once the state,
// a prediction, or a value's distance from that is itself beyond float64's range.
type Holt generic.Holt[float64]

// Smooth writes the level after each step of b, going on from where the last call ended.
func (h *Holt) Smooth(dst []float64, b Batch) []float64 {
	dst = series.CheckHoltSteps("f64.Holt.Smooth", dst, viewOf(&b), (*series.Holt)(h))
	return h.advance(dst, &b, false)
}

// Predict advances like [Holt.Smooth], but writes what was predicted for each step before its value was seen.
func (h *Holt) Predict(dst []float64, b Batch) []float64 {
	dst = series.CheckHoltSteps("f64.Holt.Predict", dst, viewOf(&b), (*series.Holt)(h))
	return h.advance(dst, &b, true)
}

// Forecast writes the predictions of the next steps, Count×steps×Dim. It changes no state.
func (h *Holt) Forecast(dst []float64, steps int) []float64 {
	dst, dim := series.CheckHoltForecast("f64.Holt.Forecast", dst, steps, (*series.Holt)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.Forecast(path, dst, steps, dim, new(series.Model).Holt((*series.Holt)(h)))
	}
	return (*generic.Holt[float64])(h).Forecast(dst, steps)
}

// Fit sets the coefficients and the start to those that predict b best, and returns their mean squared error. See kernels.Holt.Fit.
func (h *Holt) Fit(b Batch) (meanSquaredError float64) {
	series.CheckHoltFit("f64.Holt.Fit", viewOf(&b), (*series.Holt)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.FitHolt(path, viewOf(&b), (*series.Holt)(h))
	}
	return (*generic.Holt[float64])(h).Fit(b)
}

func (h *Holt) advance(dst []float64, b *Batch, predict bool) []float64 {
	path := isa.Current()
	switch {
	case path.SIMD():
		return smooth.Holt(path, dst, viewOf(b), (*series.Holt)(h), predict)
	case predict:
		return (*generic.Holt[float64])(h).Predict(dst, *b)
	}
	return (*generic.Holt[float64])(h).Smooth(dst, *b)
}
