package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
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
// With Phi, φ·b stands for b on the right, as in [Holt]. [HoltWinters.Fit] finds the coefficients and the start.
// With an Alpha and a Gamma of 0 and no state the model would never learn, so smoothing panics.
//
// A given Level, Trend and Season are the state before the first step, as in statsmodels, and are updated in place.
// [HoltWinters.Init] estimates them. With neither, an item starts at its first kept value, with no trend and a flat season,
// and its outputs before that are 0; a Count×Period×Dim above 2²⁸ is then refused.
//
// A step that flags drop is a missing one, over which the level gains the trend and the season turns.
// [Lengths] instead ends a series, and rotates its Season so that Phase is the entry of its next step.
// A multiplicative season is for data that is not negative, and Init and Fit refuse to estimate one from any other.
// A step whose term is 0, as for a shop that is closed on Sundays, says nothing of the level and the trend,
// and one whose s + b is 0 says nothing of the season.
// There is one Phase for all items, so those of a batch that is split must have one length.
// Chunks, storage, special values, panics and vectorising are as for [Holt].
//
// State and arithmetic are float64. The error is the final rounding to float32, at most 1e-7 × the largest |x| or |output|
// so far, as long as the recurrence is stable. With large coefficients it may not be, and then it magnifies every error.
type HoltWinters struct {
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

// Smooth writes the level, without the season, after each step of b. dst has the shape of Data, and may be Data.
func (h *HoltWinters) Smooth(dst []float32, b Batch) []float32 {
	dst = series.CheckHoltWintersSteps("kernels.HoltWinters.Smooth", dst, viewOf(&b), (*series.HoltWinters)(h))
	return h.advance(dst, &b, false)
}

// Predict advances like [HoltWinters.Smooth], but writes s + b + c, or (s + b)·c, from before each step:
// the prediction of its value, which statsmodels calls the fitted value. Without a state the first is 0.
func (h *HoltWinters) Predict(dst []float32, b Batch) []float32 {
	dst = series.CheckHoltWintersSteps("kernels.HoltWinters.Predict", dst, viewOf(&b), (*series.HoltWinters)(h))
	return h.advance(dst, &b, true)
}

// Forecast writes s + m·b + c, or (s + m·b)·c, for m from 1 to steps, Count×steps×Dim. It changes no state.
// Damping, the limit on its size and the need for a state are as for [Holt.Forecast].
func (h *HoltWinters) Forecast(dst []float32, steps int) []float32 {
	dst, dim := series.CheckHoltWintersForecast("kernels.HoltWinters.Forecast", dst, steps, (*series.HoltWinters)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.Forecast(path, dst, steps, dim, new(series.Model).HoltWinters((*series.HoltWinters)(h)))
	}
	return (*generic.HoltWinters[float32])(h).Forecast(dst, steps)
}

// Init replaces the state with an estimate of the one before b's first step, for coefficients that you set yourself.
// It consumes nothing: smooth the same steps next, and then forecast.
// b must span at least two periods. A line plus a season, or times one, is recovered exactly.
//
// With an additive season all of b is used. The trend is the least-squares slope within the entries of the season,
// the level puts that line through their means, and each seasonal term is its entry's difference from the line.
//
// A multiplicative season is a ratio to the level, so there the first steps must be met closely. Init fits them with a line or
// with steady growth, whichever is nearer, and uses as much more of b as that curve goes on describing. The terms average 1.
//
// Masked steps are left out: an entry with none kept is flat, and an item with none kept starts at its first value.
func (h *HoltWinters) Init(b Batch) {
	series.CheckHoltWintersInit("kernels.HoltWinters.Init", viewOf(&b), (*series.HoltWinters)(h))
	series.Init((*series.HoltWinters)(h), viewOf(&b))
}

// Fit is [Holt.Fit] with a season. It also sets Gamma, to at most 1−Alpha. Unless a state is given, b must span at least two periods,
// and it takes a step for the trend and one for each entry of the season to set a start. Fit replaces the state of [HoltWinters.Init].
// Where a multiplicative level comes near 0, the error has needle-like minima, which the search may miss.
func (h *HoltWinters) Fit(b Batch) (meanSquaredError float64) {
	series.CheckHoltWintersFit("kernels.HoltWinters.Fit", viewOf(&b), (*series.HoltWinters)(h))
	if path := isa.Current(); path.SIMD() {
		return smooth.FitHoltWinters(path, viewOf(&b), (*series.HoltWinters)(h))
	}
	return (*generic.HoltWinters[float32])(h).Fit(b)
}

func (h *HoltWinters) advance(dst []float32, b *Batch, predict bool) []float32 {
	path := isa.Current()
	switch {
	case path.SIMD():
		return smooth.HoltWinters(path, dst, viewOf(b), (*series.HoltWinters)(h), predict)
	case predict:
		return (*generic.HoltWinters[float32])(h).Predict(dst, *b)
	}
	return (*generic.HoltWinters[float32])(h).Smooth(dst, *b)
}
