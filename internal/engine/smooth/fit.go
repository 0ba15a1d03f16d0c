package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// FitHolt is the Fit of a kernels.Holt.
func FitHolt(path isa.Path, b *batch, h *series.Holt) float64 {
	m := new(series.Model).Holt(h)
	return series.FitHolt(h, m, b, func(c series.Candidates) series.Squares { return squaredErrors(path, m, b, &c) })
}

// FitHoltWinters is the Fit of a kernels.HoltWinters that has a state.
func FitHoltWinters(path isa.Path, b *batch, h *series.HoltWinters) float64 {
	m := new(series.Model).HoltWinters(h)
	return series.FitHoltWinters(h, m, b, func(c series.Candidates) series.Squares { return squaredErrors(path, m, b, &c) })
}

// A scorer takes the candidates, one in each lane, through one track after another.
type scorer struct {
	args  loop.HoltErrors
	x     [scoredSteps]float32
	flags [scoredSteps]uint8
}

var scorerPool scratch.Pool[scorer]

// scoredSteps is how many one assembly call takes.
const scoredSteps = 256

func squaredErrors(path isa.Path, m *series.Model, b *batch, candidates *series.Candidates) series.Squares {
	buffer := scorerPool.Get(1)
	defer scorerPool.Put(buffer)
	s := &buffer.Values[0]
	s.args.Squares = series.Squares{}
	g := &s.args.Gains
	for i, c := range candidates {
		g.Alpha[i], g.LevelKeep[i], g.TrendGain[i], g.Gamma[i], g.SeasonKeep[i], g.Phi[i] = c.Alpha, 1-c.Alpha, c.Alpha*c.Beta, c.Gamma, 1-c.Gamma, c.Phi
	}
	s.args.Multiplicative, s.args.Dim, s.args.Keep = m.Multiplicative, loop.Candidates, &s.flags[0]
	for item := range b.Count {
		for channel := range b.Dim {
			track, ok := series.TrackOf(m, b, item, channel)
			if !ok {
				break
			}
			s.follow(path, m, b, &track)
		}
	}
	s.args.X, s.args.Season = nil, nil // or the pool would keep them alive
	return s.args.Squares
}

func (s *scorer) follow(path isa.Path, m *series.Model, b *batch, track *series.Track) {
	args := &s.args
	first, end := b.Span(track.Item)
	first += track.From
	// Each candidate learns a season of its own, which starts at the track's first step.
	args.Period = min(m.Period, end-first)
	season := scratch.Float64.Get(args.Period * loop.Candidates)
	defer scratch.Float64.Put(season)
	track.Seasons(season.Values, m, b.Dim)
	series.ForAll(&args.Level, track.Level)
	series.ForAll(&args.Trend, track.Trend)

	x, contiguous := b.Floats()
	for position := first; position < end; position += args.Steps {
		if args.Steps = min(scoredSteps, end-position); contiguous {
			args.X, args.Stride = &x[position*b.Dim+track.Channel], b.Dim
		} else {
			read.Positions(path, s.x[:args.Steps], b, position, position+args.Steps, track.Channel, 1)
			args.X, args.Stride = &s.x[0], 1
		}
		if args.Period > 0 {
			args.Season, args.Phase = &season.Values[0], (position-first)%args.Period
		}
		mask.Spell(s.flags[:args.Steps], b.Mask, position, b.Len)
		wavg.On(path).HoltErrors(args)
	}
}
