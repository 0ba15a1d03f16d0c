package generic

import (
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// A scorer is a series.Scorer that takes one candidate after another through each step.
type scorer struct{ candidates series.Candidates }

var scorerPool scratch.Pool[scorer]

func (s *scorer) Use(candidates *series.Candidates) { s.candidates = *candidates }

func (s *scorer) Errors(t *series.Track, state, tape []series.Lanes) (squares series.Lanes) {
	levels, trends := &state[0], &state[1]
	var noSeason series.Lanes
	for step, x := range t.X {
		terms := &noSeason
		if season := state[2:]; len(season) > 0 {
			terms = &season[step%len(season)]
		}
		for i := range s.candidates {
			c := &s.candidates[i]
			level, trend := coast(levels[i], trends[i], c.Phi)
			if t.Kept[step] != 0 {
				miss := x - withSeason(level, terms[i], t.Multiplicative)
				squares[i] += miss * miss
				if tape != nil && t.Multiplicative {
					tape[2*step][i], tape[2*step+1][i] = level, terms[i]
				} else if tape != nil {
					tape[step][i] = miss
				}
				seenLevel, seenTerm := separate(x, level, terms[i], t.Multiplicative)
				level, trend, terms[i] = correct(level, trend, terms[i], seenLevel, seenTerm, c)
			}
			if levels[i], trends[i] = level, trend; step%256 == 0 { // a state that dies away would stall in the subnormals, which are slow
				levels[i], trends[i] = faded(level), faded(trend)
			}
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
