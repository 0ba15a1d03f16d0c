package generic

import (
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// squaredErrors adds up, for each candidate, the squared errors of its predictions over b.
func squaredErrors[F Float](m *series.Model, b *Batch[F], candidates *series.Candidates) (squares series.Squares) {
	for item := range b.Count {
		for channel := range b.Dim {
			if track, ok := series.TrackOf(m, b.checked(), item, channel); ok {
				addSquaredErrors(&squares, m, b, &track, candidates)
			}
		}
	}
	return squares
}

// addSquaredErrors takes all the candidates through one track, step by step.
func addSquaredErrors[F Float](squares *series.Squares, m *series.Model, b *Batch[F], track *series.Track, candidates *series.Candidates) {
	first, end := b.checked().Span(track.Item)
	keeps, steps := b.checked().Keeps(track.Item), end-first-track.From
	var levels, trends [len(candidates)]float64
	series.ForAll(&levels, track.Level)
	series.ForAll(&trends, track.Trend)
	entries := max(min(m.Period, steps), 1)
	seasons := scratch.Float64.Get(entries * len(candidates))
	defer scratch.Float64.Put(seasons)
	track.Seasons(seasons.Values, m, b.Dim)

	for t := range steps {
		var room [1]F
		x, kept := float64(b.checked().Channels(room[:], first+track.From+t, track.Channel)[0]), keeps.Keeps(track.From+t)
		terms := seasons.Values[t%entries*len(candidates):][:len(candidates)]
		for i := range candidates {
			level, trend := coast(levels[i], trends[i], candidates[i].Phi)
			if kept {
				miss := x - withSeason(level, terms[i], m.Multiplicative)
				squares[i] += miss * miss
				seenLevel, seenTerm := separate(x, level, terms[i], m.Multiplicative)
				level, trend, terms[i] = correct(level, trend, terms[i], seenLevel, seenTerm, &candidates[i])
			}
			if levels[i], trends[i] = level, trend; t%256 == 0 { // a state that dies away would stall in the subnormals, which are slow
				levels[i], trends[i] = faded(level), faded(trend)
			}
		}
	}
}
