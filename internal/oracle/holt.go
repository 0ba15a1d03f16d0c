package oracle

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Holt is a smoother of one series, and the state that it starts from.
type Holt struct {
	Alpha, Beta, Gamma float64
	Phi                float64 // 0 for no damping
	Period             int     // 0 for no season
	Multiplicative     bool

	Started      bool // whether the state below is given
	Level, Trend float64
	Season       []float64
}

// Holt gives the level after each step and the prediction before it. A step that is not kept only moves on,
// so a forecast is a run of such steps. The scale is the largest value, level or prediction so far.
func (a Arithmetic) Holt(h Holt, x []float64, kept []bool) (levels, predictions []Expectation) {
	levels, predictions = a.holt(h, x, kept)
	// High gains over irregular gaps amplify any rounding. A twin with nudged gains shows where that begins.
	h.Alpha, h.Beta = h.Alpha*(1-1e-14), h.Beta*(1-1e-14)
	if a.Float64 { // the level's own rounding then counts too, and it builds up over a gap
		x = slices.Clone(x)
		random := rand.New(rand.NewPCG(1, 2))
		for i := range x {
			x[i] *= 1 - 4e-13*random.Float64()
		}
	}
	nudgedLevels, nudgedPredictions := a.holt(h, x, kept)
	voidOnceApart(levels, nudgedLevels)
	voidOnceApart(predictions, nudgedPredictions)
	return levels, predictions
}

func voidOnceApart(steps, nudged []Expectation) {
	for i, e := range steps {
		if math.Abs(nudged[i].Want-e.Want) > 1e-10*e.Scale {
			fill(steps[i:], Unspecified)
			return
		}
	}
}

func (a Arithmetic) holt(h Holt, x []float64, kept []bool) (levels, predictions []Expectation) {
	levels, predictions = make([]Expectation, len(x)), make([]Expectation, len(x))
	scale, started, overflowed := 0.0, h.Started, false
	expect := func(want number) Expectation {
		if a.Float64 && want.finite() && !want.fits() { // rounding may yet keep it in range
			return a.orSpoiled(relative(want))
		} else if !finite(want.float()) {
			return spoiled
		} else if !finite(scale) {
			return Unspecified
		} else if overflowed {
			return a.orSpoiled(near(want, scale))
		}
		return near(want, scale)
	}
	for i, step := range a.holtSteps(h, x, kept) {
		if kept[i] {
			scale, started = max(scale, math.Abs(x[i])), true
		}
		overflowed = overflowed || step.overflows
		scale = max(scale, step.level.abs(), step.prediction.abs())
		levels[i], predictions[i] = expect(step.level), expect(step.prediction)
		if steady := 0.5 < step.term.float() && step.term.float() < 2 && step.level.float() > 1; h.Multiplicative && started && !steady {
			// Division near zero makes the recurrence chaotic.
			fill(levels[i:], Unspecified)
			fill(predictions[i:], Unspecified)
			break
		}
	}
	return levels, predictions
}

// A holtStep is the prediction before a step, and the level and the seasonal term after it.
type holtStep struct {
	prediction, level, term number
	overflows               bool // whether the state, or the distance of x from some part of it, is beyond float64
}

func (a Arithmetic) holtSteps(h Holt, x []float64, kept []bool) []holtStep {
	alpha, beta, gamma, phi := a.number(h.Alpha), a.number(h.Beta), a.number(h.Gamma), a.number(cmp.Or(h.Phi, 1))
	apply, remove, flat := number.add, number.sub, zero
	if h.Multiplicative {
		apply, remove, flat = number.mul, number.div, one
	}
	var level, trend number
	season := slices.Repeat([]number{flat}, max(h.Period, 1))
	started, firstStep, trendKnown := h.Started, 0, h.Started || h.Period > 0
	if h.Started {
		level, trend = a.number(h.Level), a.number(h.Trend)
		copy(season, a.numbers(h.Season))
	}

	steps := make([]holtStep, len(x))
	for i := range x {
		term, x := &season[i%len(season)], a.number(x[i])
		trend = phi.mul(trend)
		expected := level.add(trend)
		prediction := apply(expected, *term)
		quantities := [5]number{expected}
		if kept[i] && a.Float64 {
			quantities = [5]number{expected, x.sub(level), x.sub(prediction), remove(x, *term), remove(x, expected)}
		}
		switch {
		case !kept[i]:
			level = expected
		case !started:
			level, started, firstStep = x, true, i
		case !trendKnown:
			level, trend, trendKnown = x, x.sub(level).div(rough(float64(i-firstStep))), true
		default:
			next := remove(x, *term).lerp(expected, alpha)
			level, trend = next, next.sub(level).lerp(trend, beta)
			if h.Period > 0 {
				*term = remove(x, expected).lerp(*term, gamma)
			}
		}
		steps[i] = holtStep{prediction, level, *term, a.Float64 && (beyondFloat64(quantities[:]...) || beyondFloat64(prediction, level, trend, *term))}
	}
	return steps
}

func beyondFloat64(numbers ...number) bool {
	return slices.ContainsFunc(numbers, func(n number) bool { return !n.fits() })
}
