package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/series"
)

// Holt smooths series along Len with a level s and a linear trend b (double exponential smoothing):
//
//	s′ = α·x + (1−α)(s + φ·b)
//	b′ = β(s′ − s) + (1−β)φ·b
//
// φ is 1 unless Phi damps the trend, as statsmodels' damping_trend does. [Holt.Fit] finds the coefficients and the start.
// With an Alpha of 0 and no state the model would never learn, so smoothing panics.
//
// A given Level and Trend are the state before the first step, like statsmodels' initial_level and initial_trend,
// and are updated in place. Without them an item's first two kept values x₀ and x₁ are its first two levels,
// and its trend is x₁−x₀ over the number of steps between them. Until then the trend is 0, and before x₀ the level is too.
//
// A step that flags drop is a missing one, over which the level gains φ·b and the trend becomes that.
// [Lengths] instead ends a series: the next batch and a forecast go on from there, and the padding repeats
// the last level, or the prediction of the next step.
// A NaN or an infinity in a kept value spoils its channel for good: mask it instead.
//
// Each call goes on where the last one ended, so a series may come in chunks of any size. The fields are the whole state,
// so encoding/gob saves and restores it. A call panics, changing nothing, if its batch has another Count or Dim,
// or if the state does not fit them. One goroutine may use a Holt at a time.
//
// Channels are vectorised, and so is one step of many items. An item of one channel goes step by step.
// State and arithmetic are float64. The error is the final rounding to float32: at most 1e-7 × the largest |x| or |output| so far.
type Holt struct {
	Alpha, Beta float64 // weight of the new evidence for the level and for the trend, in [0, 1]

	Count, Dim   int       // the shape of every batch; taken from the first when zero
	Level, Trend []float64 // Count×Dim: the state before the next step; give both or neither
	Pending, Gap []int     // Count: the kept steps that an item still needs to start (2, 1 or 0), and the steps missed since its first; empty beside a given Level

	Phi float64 // damps the trend, in (0, 1]; 0 means 1

	AtStart  bool // set by Fit, and cleared by the next step: the state lies before the series, so Forecast refuses
	Smoothed bool // set by a step: the state is no longer one that was given, so Fit starts over
}

// Smooth writes the level after each step of b. dst has the shape of Data, and may be Data.
func (h *Holt) Smooth(dst []float32, b Batch) []float32 {
	dst = series.CheckHoltSteps("kernels.Holt.Smooth", dst, viewOf(&b), (*series.Holt)(h))
	return h.advance(dst, &b, false)
}

// Predict advances like [Holt.Smooth], but writes s + φ·b from before each step: the prediction of its value,
// which statsmodels calls the fitted value. Without a given state the first two are 0 and x₀.
func (h *Holt) Predict(dst []float32, b Batch) []float32 {
	dst = series.CheckHoltSteps("kernels.Holt.Predict", dst, viewOf(&b), (*series.Holt)(h))
	return h.advance(dst, &b, true)
}

// Forecast writes s + (φ + … + φᵐ)·b for m from 1 to steps, Count×steps×Dim. It changes no state.
// It panics if there is no state, or if no step has been smoothed since [Holt.Fit]. An item that has kept no step gives zeros.
// A given state needs its Count and Dim, unless Level holds a single value.
// With a nil dst it refuses more than 2²⁸ values.
func (h *Holt) Forecast(dst []float32, steps int) []float32 {
	dst, dim := series.CheckHoltForecast("kernels.Holt.Forecast", dst, steps, (*series.Holt)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.Forecast(path, dst, steps, dim, new(series.Model).Holt((*series.Holt)(h)))
	}
	return (*generic.Holt[float32])(h).Forecast(dst, steps)
}

// Fit sets Alpha and Beta, Phi within [0.8, 0.98] unless it is 0, and the state before b's first step, to the values that minimise
// the squared error of [Holt.Predict] over the kept steps of b. It returns the mean of those squares.
// It consumes nothing: smooth the same steps next, and then forecast.
//
// Each channel of each item gets a start of its own, estimated as statsmodels does by default, from its first 16,384 steps.
// There is one set of coefficients for the whole batch, so channels of a larger scale count for more.
//
// A given state is kept, and only the coefficients are fitted. From a state that the model worked out itself, by fitting
// or by smoothing, Fit starts over, and takes the shape of b. To fit from such a state, give it to a new model.
//
// It scores a grid of candidates, many at once, and descends from the best of their local minima. The coefficients that it starts with
// play no part, and all SIMD paths end with the same model. It returns NaN and changes nothing if a kept value or a given state
// is not finite, or if no item has more kept steps than it takes to set its start: two, or none if that is given.
func (h *Holt) Fit(b Batch) (meanSquaredError float64) {
	series.CheckHoltFit("kernels.Holt.Fit", viewOf(&b), (*series.Holt)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.FitHolt(path, viewOf(&b), (*series.Holt)(h))
	}
	return (*generic.Holt[float32])(h).Fit(b)
}

func (h *Holt) advance(dst []float32, b *Batch, predict bool) []float32 {
	path := isa.Current()
	switch {
	case path.SIMD():
		return smooth.Holt(path, dst, viewOf(b), (*series.Holt)(h), predict)
	case predict:
		return (*generic.Holt[float32])(h).Predict(dst, *b)
	}
	return (*generic.Holt[float32])(h).Smooth(dst, *b)
}
