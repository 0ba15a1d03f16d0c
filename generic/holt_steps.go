package generic

import (
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// Holt is Holt-Winters with an additive season that stays 0.

// coast is the level and the trend after a step that has no value.
func coast(level, trend, phi float64) (_, _ float64) { return level + phi*trend, phi * trend }

// withSeason is the prediction from a level that has coasted to its step.
func withSeason(level, term float64, multiplicative bool) float64 {
	if multiplicative {
		return level * term
	}
	return level + term
}

// withoutFactor is what x says of the other factor. A factor of zero hides it, which leaves what was believed.
func withoutFactor(x, factor, believed float64) float64 {
	if factor == 0 {
		return believed
	}
	return x / factor
}

// correct takes the value x into a state that has coasted to its step.
func correct(x, level, trend, term float64, c *series.Coefficients, multiplicative bool) (_, _, _ float64) {
	seenLevel, seenTerm := x-term, x-level
	if multiplicative {
		seenLevel, seenTerm = withoutFactor(x, term, level), withoutFactor(x, level, term)
	}
	return c.Alpha*seenLevel + (1-c.Alpha)*level, trend + c.Alpha*c.Beta*(seenLevel-level), c.Gamma*seenTerm + (1-c.Gamma)*term
}

// termsAt is the seasonal terms of an item's step t, one for each channel. It is empty without a season.
func termsAt(m *series.Model, item, dim, t int) []float64 {
	if m.Period == 0 {
		return nil
	}
	return m.Season[(item*m.Period+series.Turn(m.Phase, t, m.Period))*dim:][:dim]
}

// advanceModel writes the level after each step of b, or the prediction before it.
func advanceModel[F Float](dst []F, b *Batch[F], m *series.Model, predict bool) {
	const flushEvery = 256 // a state that dies away would stall in the subnormals, which are slow
	eachTimeline(dst, b.checked(), func(item int, s timeline[F]) {
		t := 0
		if m.Waits(item) {
			t = series.Start(m, item, s.dim, s.dst, s.x, s.keeps, predict)
		}
		levels, trends := m.Level[item*s.dim:][:s.dim], m.Trend[item*s.dim:][:s.dim]
		for lo, hi := s.keeps.Run(t); t < s.steps; t++ {
			if t == hi {
				lo, hi = s.keeps.Run(t)
			}
			y, x := s.step(t)
			kept, terms := lo <= t && t < hi, termsAt(m, item, s.dim, t)
			for c := range x {
				var term float64
				if terms != nil {
					term = terms[c]
				}
				level, trend := coast(levels[c], trends[c], m.Phi)
				shown := withSeason(level, term, m.Multiplicative)
				if kept {
					level, trend, term = correct(float64(x[c]), level, trend, term, &m.Coefficients, m.Multiplicative)
				}
				if !predict {
					shown = level
				}
				if t%flushEvery == 0 || t == s.steps-1 {
					level, trend = flushed[float64](level), flushed[float64](trend)
				}
				if levels[c], trends[c], y[c] = level, trend, F(shown); terms != nil {
					terms[c] = term
				}
			}
		}
	})
}

// forecast writes the level plus (φ + … + φᵗ) trends, with its season, for t from 1 to steps.
func forecast[F Float](dst []F, steps, dim int, m *series.Model) {
	if len(m.Level) == 0 {
		view.Clear(dst)
	}
	for item := 0; item*dim < len(m.Level); item++ {
		reach := 0.0
		for t := range steps {
			reach = m.Phi * (1 + reach)
			y, terms := dst[(item*steps+t)*dim:][:dim], termsAt(m, item, dim, t)
			for c := range y {
				value := m.Level[item*dim+c] + reach*m.Trend[item*dim+c]
				if terms != nil {
					value = withSeason(value, terms[c], m.Multiplicative)
				}
				y[c] = F(value)
			}
		}
	}
}

// squaredErrors adds up, for each candidate, the squared errors of its predictions over b.
func squaredErrors[F Float](m *series.Model, b *Batch[F], candidates *series.Candidates) (squares series.Squares) {
	const n = len(candidates)
	for item := range b.Count {
		first, end := b.checked().Span(item)
		keeps := b.checked().Keeps(item)
		for channel := range b.Dim {
			track, ok := series.TrackOf(m, b.checked(), item, channel)
			if !ok {
				break
			}
			// Each candidate learns a season of its own, which starts at the track's first step.
			entries := max(min(m.Period, end-first-track.From), 1)
			seasons := scratch.Float64.Get(entries * n)
			var levels, trends [n]float64
			for i := range n {
				levels[i], trends[i] = track.Level, track.Trend
			}
			for t := track.From; t < end-first; t++ {
				var room [1]F
				x, kept := float64(b.checked().Channels(room[:], first+t, channel)[0]), keeps.Keeps(t)
				terms := seasons.Values[(t-track.From)%entries*n:][:n]
				for i := range terms {
					if m.Period == 0 {
						terms[i] = 0
					} else if t-track.From < entries {
						terms[i] = termsAt(m, item, b.Dim, t)[channel]
					}
					level, trend := coast(levels[i], trends[i], candidates[i].Phi)
					if kept {
						miss := x - withSeason(level, terms[i], m.Multiplicative)
						squares[i] += miss * miss
						level, trend, terms[i] = correct(x, level, trend, terms[i], &candidates[i], m.Multiplicative)
					}
					levels[i], trends[i] = flushed[float64](level), flushed[float64](trend)
				}
			}
			scratch.Float64.Put(seasons)
		}
	}
	return squares
}
