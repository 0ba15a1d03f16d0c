package oracle

import (
	"math"
	"slices"
)

// Holt is a smoother of one series, and the state that it starts from.
type Holt struct {
	Alpha, Beta, Gamma float64
	Period             int // 0 for no season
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
	alpha, beta, gamma := a.number(h.Alpha), a.number(h.Beta), a.number(h.Gamma)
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

	levels, predictions = make([]Expectation, len(x)), make([]Expectation, len(x))
	scale := 0.0
	expect := func(want number) Expectation {
		if !finite(want.float()) {
			return spoiled
		} else if !finite(scale) {
			return Unspecified
		}
		return near(want, scale)
	}
	for i := range x {
		term := &season[i%len(season)]
		expected := level.add(trend)
		prediction := apply(expected, *term)
		if !kept[i] {
			level = expected
		} else {
			x := a.number(x[i])
			scale = max(scale, x.abs())
			switch {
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
		}
		scale = max(scale, level.abs(), prediction.abs())
		levels[i], predictions[i] = expect(level), expect(prediction)
		if steady := 0.5 < term.float() && term.float() < 2 && level.float() > 1; h.Multiplicative && started && !steady {
			// Division near zero makes the recurrence chaotic.
			fill(levels[i:], Unspecified)
			fill(predictions[i:], Unspecified)
			break
		}
	}
	return levels, predictions
}
