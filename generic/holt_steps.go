package generic

import (
	"math"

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

// separate is what x alone says of the level and of the seasonal term. A factor of zero hides the other, which stays as it was.
func separate(x, level, term float64, multiplicative bool) (seenLevel, seenTerm float64) {
	if !multiplicative {
		return x - term, x - level
	}
	if seenLevel = level; term != 0 {
		seenLevel = x / term
	}
	if seenTerm = term; level != 0 {
		seenTerm = x / level
	}
	return seenLevel, seenTerm
}

// correct moves a state that has coasted to a step toward what was seen there.
func correct(level, trend, term, seenLevel, seenTerm float64, c *series.Coefficients) (_, _, _ float64) {
	return c.Alpha*seenLevel + (1-c.Alpha)*level, trend + c.Alpha*c.Beta*(seenLevel-level), c.Gamma*seenTerm + (1-c.Gamma)*term
}

// advanceModel writes the level after each step of b, or the prediction before it.
func advanceModel[F Float](dst []F, b *Batch[F], m *series.Model, predict bool) {
	m.Padded = series.IsPadded(b.checked())
	if len(dst) == 0 {
		return
	}
	v, dim := b.checked(), b.Dim
	v.ClearGaps(dst, dim)
	all, inPlace := v.Floats()
	if !inPlace {
		all = dst
	}
	for item := range b.Count {
		first, end := v.Span(item)
		for position := first; position < end && !inPlace; position++ {
			room := dst[position*dim:][:dim]
			view.Copy(room, v.Position(room, position, 0))
		}
		y, x, keeps, lo := dst[first*dim:end*dim], all[first*dim:end*dim], b.keeps(item), 0
		if first < end && m.Waits(item) {
			lo = series.Start(m, item, dim, y, x, keeps, predict)
		}
		for lo < end-first {
			// Only so many steps that they stay in the cache while one channel after another is taken through them.
			hi, kept := keeps.Stretch(lo, lo+min(end-first-lo, max(512/dim, 16)))
			for c := range dim {
				holtSteps(y[lo*dim+c:hi*dim], x[lo*dim+c:hi*dim], dim, m, item, c, lo, kept, predict)
			}
			lo = hi
		}
	}
}

// holtSteps takes one channel of an item through steps from the given one on, which are all kept or all missing.
func holtSteps[F Float](y, x []F, dim int, m *series.Model, item, channel, step int, kept, predict bool) {
	level, trend := m.Level[item*dim+channel], m.Trend[item*dim+channel]
	var season []float64 // its terms lie dim apart
	entry := 0
	if m.Period > 0 {
		season, entry = m.Season[item*m.Period*dim+channel:(item+1)*m.Period*dim], series.Turn(m.Phase, step, m.Period)*dim
	}
	for i := 0; i < len(x); i += dim {
		var term float64
		if season != nil {
			term = season[entry]
		}
		nextLevel, nextTrend := coast(level, trend, m.Phi)
		shown := withSeason(nextLevel, term, m.Multiplicative)
		if kept || !m.Padded {
			level, trend = nextLevel, nextTrend
		}
		if kept {
			seenLevel, seenTerm := separate(float64(x[i]), level, term, m.Multiplicative)
			level, trend, term = correct(level, trend, term, seenLevel, seenTerm, &m.Coefficients)
		}
		if !predict {
			shown = level
		}
		if y[i] = F(shown); season != nil {
			if season[entry], entry = term, entry+dim; entry >= len(season) {
				entry = 0
			}
		}
	}
	m.Level[item*dim+channel], m.Trend[item*dim+channel] = faded(level), faded(trend)
}

// forecast writes the level plus (φ + … + φᵗ) trends, with its season, for t from 1 to steps.
func forecast[F Float](dst []F, steps, dim int, m *series.Model) {
	if len(m.Level) == 0 {
		view.Clear(dst)
	}
	for item := 0; item*dim < len(m.Level); item++ {
		levels, trends, season := m.Level[item*dim:][:dim], m.Trend[item*dim:][:dim], m.Season[item*m.Period*dim:][:m.Period*dim]
		y, reach, entry := dst[item*steps*dim:][:steps*dim], 0.0, m.Phase*dim
		for at := 0; at < len(y); at += dim {
			reach = m.Phi * (1 + reach)
			for c, level := range levels {
				if level = math.FMA(reach, trends[c], level); m.Period > 0 { // the product alone could overflow
					level = withSeason(level, season[entry+c], m.Multiplicative)
				}
				y[at+c] = F(level)
			}
			if entry += dim; entry >= len(season) {
				entry = 0
			}
		}
	}
}
