package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
)

// Holt smooths series along Len with a level s and a linear trend b (double exponential smoothing):
//
//	s′ = α·x + (1−α)(s + b)
//	b′ = β(s′ − s) + (1−β)b
//
// A given Level and Trend are the state before the first step, like statsmodels' initial_level and initial_trend,
// and are updated in place. Without them an item's first two kept values x₀ and x₁ are its first two levels,
// and its trend is x₁−x₀ over the number of steps between them. Until then the trend is 0, and before x₀ the level is too.
//
// A masked step is a missing one, over which the level gains the trend. Padding is no exception, so a forecast starts after Len.
// A NaN or an infinity in a kept value spoils its channel for good: mask it instead.
//
// Each call goes on where the last one ended, so a series may come in chunks of any size. The fields are the whole state,
// so encoding/gob saves and restores it. A call panics, changing nothing, if its batch has another Count or Dim,
// or if the state does not fit them. One goroutine may use a Holt at a time.
//
// Channels are vectorised, and so are 16 or more unmasked rows of one channel. A lone series is not.
// State and arithmetic are float64. The error is the final rounding to float32: at most 1e-7 × the largest |x| or |output| so far.
type Holt struct {
	Alpha, Beta float64 // weight of the new evidence for the level and for the trend, in [0, 1]

	Count, Dim   int       // the shape of every batch; taken from the first when zero
	Level, Trend []float64 // Count×Dim: the state before the next step; give both or neither
	Pending, Gap []int     // Count: the kept steps that an item still needs to start (2, 1 or 0), and the steps missed since its first; empty beside a given Level
}

// Smooth writes the level after each step of b. dst has the shape of Data, and may be Data.
func (h *Holt) Smooth(dst []float32, b Batch) []float32 {
	dst = check.HoltSteps("kernels.Holt.Smooth", dst, viewOf(&b), (*check.Holt)(h))
	h.advance(dst, &b, false)
	return dst
}

// Predict advances like [Holt.Smooth], but writes s + b from before each step: the prediction of its value,
// which statsmodels calls the fitted value. Without a given state the first two are 0 and x₀.
func (h *Holt) Predict(dst []float32, b Batch) []float32 {
	dst = check.HoltSteps("kernels.Holt.Predict", dst, viewOf(&b), (*check.Holt)(h))
	h.advance(dst, &b, true)
	return dst
}

// Forecast writes s + m·b for m from 1 to steps, Count×steps×Dim. It changes no state.
// Before any batch it needs a given state, with Count and Dim unless Level holds a single value.
// With neither a state nor a shape it panics. An item that has kept no step gives zeros.
func (h *Holt) Forecast(dst []float32, steps int) []float32 {
	dst, dim := check.HoltForecast("kernels.Holt.Forecast", dst, steps, (*check.Holt)(h))
	if !h.forecaster(true).forecast(dst, steps, dim) {
		(*generic.Holt[float32])(h).Forecast(dst, steps)
	}
	return dst
}

func (h *Holt) forecaster(predict bool) *forecaster {
	return &forecaster{
		HoltWinters{Alpha: h.Alpha, Beta: h.Beta, Dim: h.Dim, Level: h.Level, Trend: h.Trend, Pending: h.Pending},
		h.Gap, predict,
	}
}

func (h *Holt) advance(dst []float32, b *Batch, predict bool) {
	if b.Count*b.Dim == 1 {
		h.inPlainGo(dst, b, predict)
		return
	}
	h.forecaster(predict).run(dst, b)
}

func (h *Holt) inPlainGo(dst []float32, b *Batch, predict bool) {
	if predict {
		(*generic.Holt[float32])(h).Predict(dst, *b)
	} else {
		(*generic.Holt[float32])(h).Smooth(dst, *b)
	}
}
