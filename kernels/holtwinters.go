package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/series"
)

// HoltWinters smooths series along Len with a level s, a linear trend b and a season (triple exponential smoothing).
// With c the step's seasonal term:
//
//	additive                         multiplicative
//	s′ = α(x − c) + (1−α)(s + b)     s′ = α·x/c + (1−α)(s + b)
//	b′ = β(s′ − s) + (1−β)b          b′ = β(s′ − s) + (1−β)b
//	c′ = γ(x − s − b) + (1−γ)c       c′ = γ·x/(s + b) + (1−γ)c
//
// A given Level, Trend and Season are the state before the first step, as in statsmodels, and are updated in place.
// [HoltWinters.Init] estimates them. With neither, an item starts at its first kept value, with no trend and a flat season,
// and its outputs before that are 0.
//
// A masked step is a missing one, over which the level gains the trend and the season turns.
// A multiplicative season is for positive data: dividing by a zero gives an infinity or a NaN, which stays.
// Chunks, storage, special values, panics and vectorising are as for [Holt].
//
// State and arithmetic are float64. The error is the final rounding to float32, at most 1e-7 × the largest |x| or |output|
// so far, as long as the recurrence is stable. With large coefficients it may not be, and then it magnifies every error.
type HoltWinters struct {
	Alpha, Beta, Gamma float64 // weight of the new evidence for the level, the trend and the season, in [0, 1]
	Period             int     // steps in a season, at least 1
	Multiplicative     bool    // the season scales the level, rather than adding to it

	Count, Dim           int       // the shape of every batch; taken from the first when zero
	Level, Trend, Season []float64 // Count×Dim, Count×Dim and Count×Period×Dim: the state before the next step; give all or none
	Phase                int       // the entry of Season that belongs to the next step
	Pending              []int     // Count: 1 while an item waits for its first kept step, then 0; empty beside a given Level
}

// Smooth writes the level, without the season, after each step of b. dst has the shape of Data, and may be Data.
func (h *HoltWinters) Smooth(dst []float32, b Batch) []float32 {
	dst = check.HoltWintersSteps("kernels.HoltWinters.Smooth", dst, viewOf(&b), (*check.HoltWinters)(h))
	h.advance(dst, &b, false)
	return dst
}

// Predict advances like [HoltWinters.Smooth], but writes s + b + c, or (s + b)·c, from before each step:
// the prediction of its value, which statsmodels calls the fitted value. Without a state the first is 0.
func (h *HoltWinters) Predict(dst []float32, b Batch) []float32 {
	dst = check.HoltWintersSteps("kernels.HoltWinters.Predict", dst, viewOf(&b), (*check.HoltWinters)(h))
	h.advance(dst, &b, true)
	return dst
}

// Forecast writes s + m·b + c, or (s + m·b)·c, for m from 1 to steps, Count×steps×Dim. It changes no state.
// Before any batch or Init it needs a given state, as [Holt.Forecast] does.
func (h *HoltWinters) Forecast(dst []float32, steps int) []float32 {
	dst, dim := check.HoltWintersForecast("kernels.HoltWinters.Forecast", dst, steps, (*check.HoltWinters)(h))
	if !(&forecaster{HoltWinters: *h, predict: true}).forecast(dst, steps, dim) {
		(*generic.HoltWinters[float32])(h).Forecast(dst, steps)
	}
	return dst
}

// Init replaces the state with an estimate of the one before b's first step. It consumes nothing: smooth the same steps next.
// b must span at least two periods. All of it is used, so pass only as much as one straight trend describes.
//
// The trend is the least-squares slope within the entries of the season, the level puts that line through their means,
// and each seasonal term is its entry's difference from the line, or ratio to it. A line plus a season is recovered exactly.
// Masked steps are left out: an entry with none kept is flat, and an item with none kept starts at its first value.
func (h *HoltWinters) Init(b Batch) {
	check.HoltWintersInit("kernels.HoltWinters.Init", viewOf(&b), (*check.HoltWinters)(h))
	(*generic.HoltWinters[float32])(h).Init(b)
}

func (h *HoltWinters) advance(dst []float32, b *Batch, predict bool) {
	if b.Count*b.Dim <= 1 {
		h.inPlainGo(dst, b, predict)
		return
	}
	(&forecaster{HoltWinters: *h, predict: predict}).run(dst, b)
	h.Phase = series.Turn(h.Phase, b.Len, h.Period)
}

func (h *HoltWinters) inPlainGo(dst []float32, b *Batch, predict bool) {
	if predict {
		(*generic.HoltWinters[float32])(h).Predict(dst, *b)
	} else {
		(*generic.HoltWinters[float32])(h).Smooth(dst, *b)
	}
}
