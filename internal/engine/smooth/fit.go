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
// It holds no pointer, since the runtime puts a header before an object with pointers, which would shift its arrays off their cache lines.
type scorer struct {
	gains     loop.CandidateGains
	squares   series.Lanes
	discarded [3]series.Lanes // takes the place of a tape that is not wanted
	count     int             // of the candidates
	path      isa.Path
}

var scorerPool scratch.Pool[scorer]

// The most steps, and the most entries of a vector, that one assembly call takes.
const scoredSteps, scoredEntries = 256, 1024

func (s *scorer) Use(candidates []series.Coefficients) {
	g := &s.gains
	s.count = len(candidates)
	for i := range candidates {
		c := &candidates[i]
		g.Alpha[i], g.LevelKeep[i], g.TrendGain[i], g.Gamma[i], g.SeasonKeep[i], g.Phi[i] = c.Alpha, 1-c.Alpha, c.Alpha*c.Beta, c.Gamma, 1-c.Gamma, c.Phi
	}
}

func (s *scorer) Errors(t *series.Track, state, tape []series.Lanes) series.Lanes {
	s.squares = series.Lanes{}
	var args loop.HoltErrors
	if s.prepare(&args, t, state, 1); args.Period > 0 {
		args.Season = &state[2][0]
	}
	for step := 0; step < len(t.X); step += scoredSteps {
		pointAt(&args, t, tape, step)
		args.Steps, args.Phase = min(scoredSteps, len(t.X)-step), step%max(args.Period, 1)
		wavg.On(s.path).HoltErrors(&args)
	}
	return s.squares
}

func (s *scorer) Slopes(t *series.Track, slopes, tape []series.Lanes) {
	var args loop.HoltErrors
	s.prepare(&args, t, slopes, -1)
	args.Season = &slopes[len(slopes)-1][0] // the season turns backward, from its last entry
	for step := len(t.X) - 1; step >= 0; step -= scoredSteps {
		pointAt(&args, t, tape, step)
		args.Steps, args.Phase = min(scoredSteps, step+1), args.Period-1-step%max(args.Period, 1)
		wavg.On(s.path).HoltSlopes(&args)
	}
}

// prepare sets what the calls of a walk share. direction is 1, or −1 for one that goes back in time.
func (s *scorer) prepare(args *loop.HoltErrors, t *series.Track, state []series.Lanes, direction int) {
	args.Gains, args.Squares, args.Tape = &s.gains.Alpha[0], &s.squares[0], &s.discarded[0][0]
	args.Line, args.Period, args.Multiplicative = &state[0][0], len(state)-2, t.Multiplicative
	args.Count, args.Stride, args.Dim = s.count, direction, direction*loop.Candidates
}

func pointAt(args *loop.HoltErrors, t *series.Track, tape []series.Lanes, step int) {
	if args.X, args.Keep = &t.X[step], &t.Kept[step]; tape != nil {
		args.Tape, args.TapeStride = &tape[step*t.TapedPerStep()][0], args.Dim*t.TapedPerStep()
	}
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
