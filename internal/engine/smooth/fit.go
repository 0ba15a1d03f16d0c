package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// FitHolt is the Fit of a Holt.
func FitHolt[F view.Float](path isa.Path, b *view.Batch[F], h *series.Holt) float64 {
	buffer := scorerPool.Get(1)
	defer scorerPool.Put(buffer)
	buffer.Values[0].path = path
	return series.FitHolt(h, b, &buffer.Values[0])
}

// FitHoltWinters is the Fit of a HoltWinters.
func FitHoltWinters[F view.Float](path isa.Path, b *view.Batch[F], h *series.HoltWinters) float64 {
	buffer := scorerPool.Get(1)
	defer scorerPool.Put(buffer)
	buffer.Values[0].path = path
	return series.FitHoltWinters(h, b, &buffer.Values[0])
}

// A scorer is a series.Scorer that has a candidate in each lane.
type scorer struct {
	args      loop.HoltErrors
	discarded [2]series.Lanes // takes the place of a tape that is not wanted
	path      isa.Path
}

var scorerPool scratch.Pool[scorer]

// The most steps, and the most entries of a vector, that one assembly call takes.
const scoredSteps, scoredEntries = 256, 1024

func (s *scorer) Use(candidates *series.Candidates) {
	g := &s.args.Gains
	for i := range candidates {
		c := &candidates[i]
		g.Alpha[i], g.LevelKeep[i], g.TrendGain[i], g.Gamma[i], g.SeasonKeep[i], g.Phi[i] = c.Alpha, 1-c.Alpha, c.Alpha*c.Beta, c.Gamma, 1-c.Gamma, c.Phi
	}
}

func (s *scorer) Errors(t *series.Track, state, tape []series.Lanes) series.Lanes {
	s.args.Squares = series.Lanes{}
	s.prepare(t, state, tape, 1)
	if s.args.Period > 0 {
		s.args.Season = &state[2][0]
	}
	for step := 0; step < len(t.X); step += scoredSteps {
		s.pointAt(t, tape, step, min(scoredSteps, len(t.X)-step))
		s.args.Phase = step % max(s.args.Period, 1)
		wavg.On(s.path).HoltErrors(&s.args)
	}
	s.release()
	return s.args.Squares
}

func (s *scorer) Slopes(t *series.Track, slopes, tape []series.Lanes) {
	s.prepare(t, slopes, tape, -1)
	period := max(s.args.Period, 1)
	s.args.Season = &slopes[len(slopes)-1][0] // the season turns backward, from its last entry
	for step := len(t.X) - 1; step >= 0; step -= scoredSteps {
		s.pointAt(t, tape, step, min(scoredSteps, step+1))
		s.args.Phase = period - 1 - step%period
		wavg.On(s.path).HoltSlopes(&s.args)
	}
	s.release()
}

// prepare sets what the calls of a walk share. direction is 1, or −1 for one that goes back in time.
func (s *scorer) prepare(t *series.Track, state, tape []series.Lanes, direction int) {
	a := &s.args
	a.Line, a.Period, a.Multiplicative = &state[0][0], len(state)-2, t.Multiplicative
	a.Stride, a.Dim = direction, direction*loop.Candidates
	if a.Tape, a.TapeStride = &s.discarded[0][0], 0; tape != nil {
		a.TapeStride = a.Dim * t.TapedPerStep()
	}
}

func (s *scorer) pointAt(t *series.Track, tape []series.Lanes, step, steps int) {
	if s.args.X, s.args.Keep, s.args.Steps = &t.X[step], &t.Kept[step], steps; tape != nil {
		s.args.Tape = &tape[step*t.TapedPerStep()][0]
	}
}

// release keeps a scorer that waits in its pool from holding on to the memory of a fit.
func (s *scorer) release() {
	a := &s.args
	a.Line, a.Season, a.X, a.Keep, a.Tape = nil, nil, nil, nil, nil
}

func (s *scorer) Dot(dst *series.Lanes, x, y []series.Lanes) {
	*dst = series.Lanes{}
	for i := 0; i < len(x); i += scoredEntries {
		wavg.On(s.path).CandidateDot(&loop.CandidateVectors{Dst: &dst[0], X: &x[i][0], Y: &y[i][0], Entries: min(scoredEntries, len(x)-i)})
	}
}

func (s *scorer) AddScaled(dst, x []series.Lanes, scale *series.Lanes) {
	for i := 0; i < len(x); i += scoredEntries {
		wavg.On(s.path).CandidateAddScaled(&loop.CandidateVectors{Dst: &dst[i][0], X: &x[i][0], Y: &scale[0], Entries: min(scoredEntries, len(x)-i)})
	}
}
