package series

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

const candidates = loop.Candidates

// Lanes hold a value for each candidate, which is a set of coefficients that is tried together with others.
// A state is a slice of them: the level, the trend, and then the seasonal terms from that of the first step on.
type Lanes [candidates]float64

func (l *Lanes) setAll(v float64) {
	for i := range l {
		l[i] = v
	}
}

// A Scorer does the arithmetic of Fit for all the candidates at once.
type Scorer interface {
	// Use sets the candidates of the calls that follow. What those leave in the other lanes is arbitrary.
	Use([]Coefficients)
	// Errors moves a state through a track, and returns the sums of its squared errors. Unless tape is nil, it notes there what Slopes needs.
	Errors(t *Track, state, tape []Lanes) Lanes
	// Slopes replaces zeros with the slopes of half those sums with respect to the state that Errors started from.
	Slopes(t *Track, slopes, tape []Lanes)
	// Dot sets dst to the dot product of x and y.
	Dot(dst *Lanes, x, y []Lanes)
	// AddScaled adds scale times x to dst.
	AddScaled(dst, x []Lanes, scale *Lanes)
}

// FitHolt is the Fit of a Holt whose arguments are checked.
func FitHolt[F view.Float](h *Holt, b *view.Batch[F], scorer Scorer) (meanSquaredError float64) {
	fitted, estimating := *h, !h.isGiven()
	if check.Valueless(b) || estimating && !initHolt(&fitted, b) {
		return math.NaN()
	}
	c, meanSquaredError := fit(new(Model).Holt(&fitted), b, scorer, estimating, h.Phi != 0)
	if !math.IsNaN(meanSquaredError) {
		fitted.Alpha, fitted.Beta, fitted.Phi, fitted.AtStart = c.Alpha, c.Beta, c.Phi, true
		*h = fitted
	}
	return meanSquaredError
}

// FitHoltWinters is FitHolt with a season.
func FitHoltWinters[F view.Float](h *HoltWinters, b *view.Batch[F], scorer Scorer) (meanSquaredError float64) {
	fitted, estimating := *h, !h.isGiven()
	if check.Valueless(b) || estimating && !Init(&fitted, b) {
		return math.NaN()
	}
	c, meanSquaredError := fit(new(Model).HoltWinters(&fitted), b, scorer, estimating, h.Phi != 0)
	if !math.IsNaN(meanSquaredError) {
		fitted.Alpha, fitted.Beta, fitted.Gamma, fitted.Phi, fitted.AtStart = c.Alpha, c.Beta, c.Gamma, c.Phi, true
		*h = fitted
	}
	return meanSquaredError
}

// fit finds the coefficients that predict b best, with a Phi of 0 unless damped. The error is NaN if there are none.
// When estimating, the state of m is only a first guess, which it replaces.
func fit[F view.Float](m *Model, b *view.Batch[F], scorer Scorer, estimating, damped bool) (c Coefficients, meanSquaredError float64) {
	buffer := objectivePool.Get(1)
	o := &buffer.Values[0]
	defer func() {
		o.release()
		*o = objective{}
		objectivePool.Put(buffer)
	}()
	if o.scorer, o.estimating = scorer, estimating; !gather(&o.sample, m, b) {
		return c, math.NaN()
	}
	s := newSpace(m.Period > 0, damped)
	best := o.minimum(s)
	if math.IsInf(best.squares, 1) {
		return c, math.NaN()
	}
	if estimating {
		o.scatter(m, b.Dim)
	}
	if c = s.coefficients(best.at); !damped {
		c.Phi = 0
	}
	return c, best.squares / float64(o.kept) * o.unit * o.unit
}
