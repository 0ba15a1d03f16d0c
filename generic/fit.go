package generic

import (
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// A scorer is a series.Scorer that takes one candidate after another through each step.
type scorer struct{ candidates []series.Coefficients }

var scorerPool scratch.Pool[scorer]

func (s *scorer) Use(candidates []series.Coefficients) { s.candidates = candidates }

func (s *scorer) Errors(t *series.Track, state, tape []series.Lanes) (squares series.Lanes) {
	levels, trends := &state[0], &state[1]
	var noSeason, untaped series.Lanes
	for step, x := range t.X {
		terms := &noSeason
		if season := state[2:]; len(season) > 0 {
			terms = &season[step%len(season)]
		}
		for i := range s.candidates {
			levels[i], trends[i] = coast(levels[i], trends[i], s.candidates[i].Phi)
		}
		switch {
		case t.Kept[step] == 0:
		case t.Multiplicative:
			if tape != nil {
				tape[2*step], tape[2*step+1] = *levels, *terms
			}
			for i := range s.candidates {
				miss := x - levels[i]*terms[i]
				squares[i] += miss * miss
				seenLevel, seenTerm := separate(x, levels[i], terms[i], true)
				levels[i], trends[i], terms[i] = correct(levels[i], trends[i], terms[i], seenLevel, seenTerm, &s.candidates[i])
			}
		default: // each part of an additive model takes a share of the error
			misses := &untaped
			if tape != nil {
				misses = &tape[step]
			}
			for i := range s.candidates {
				c, miss := &s.candidates[i], x-terms[i]-levels[i]
				misses[i], squares[i] = miss, squares[i]+miss*miss
				levels[i], trends[i], terms[i] = levels[i]+c.Alpha*miss, trends[i]+c.Alpha*c.Beta*miss, terms[i]+c.Gamma*miss
			}
		}
		for i := 0; step%256 == 0 && i < len(levels); i++ { // a state that dies away would stall in the subnormals, which are slow
			levels[i], trends[i] = faded(levels[i]), faded(trends[i])
		}
	}
	return squares
}

// Slopes is the chain rule, applied to the steps of Errors from the last to the first.
func (s *scorer) Slopes(t *series.Track, slopes, tape []series.Lanes) {
	levels, trends := &slopes[0], &slopes[1]
	var noSeason series.Lanes
	for step := len(t.X) - 1; step >= 0; step-- {
		terms := &noSeason
		if season := slopes[2:]; len(season) > 0 {
			terms = &season[step%len(season)]
		}
		for i := range s.candidates {
			c := &s.candidates[i]
			// The slopes with respect to what the value alone says of the level and of the term.
			ofLevel, ofTerm := c.Alpha*(levels[i]+c.Beta*trends[i]), c.Gamma*terms[i]
			switch {
			case t.Kept[step] == 0:
			case t.Multiplicative:
				x, level, term := t.X[step], tape[2*step][i], tape[2*step+1][i]
				levels[i] -= (x - level*term) * term
				terms[i] -= (x - level*term) * level
				if term != 0 {
					levels[i], terms[i] = levels[i]-ofLevel, terms[i]-ofLevel*x/(term*term)
				}
				if level != 0 {
					levels[i], terms[i] = levels[i]-ofTerm*x/(level*level), terms[i]-ofTerm
				}
			default:
				loss := ofLevel + ofTerm + tape[step][i]
				levels[i], terms[i] = levels[i]-loss, terms[i]-loss
			}
			trends[i] = c.Phi * (levels[i] + trends[i])
		}
	}
}

func (*scorer) Dot(dst *series.Lanes, x, y []series.Lanes) {
	*dst = series.Lanes{}
	for entry := range x {
		for i := range dst {
			dst[i] += x[entry][i] * y[entry][i]
		}
	}
}

func (*scorer) AddScaled(dst, x []series.Lanes, scale *series.Lanes) {
	for entry := range x {
		for i := range scale {
			dst[entry][i] += scale[i] * x[entry][i]
		}
	}
}
