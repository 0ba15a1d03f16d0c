package series

import (
	"math"

	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// An objective scores candidates on a sample. When it estimates the start, each candidate first improves one of its own.
type objective struct {
	sample
	scorer     Scorer
	candidates [candidates]Coefficients
	estimating bool
	solver     solver

	// These hold a start for each track.
	from    []float64 // where the candidates set out from
	reached []Lanes   // where those of the latest score got to
	found   []float64 // that of the lowest trial of a descent
	best    []float64 // that of the lowest of all
}

var (
	objectivePool scratch.Pool[objective]
	lanesPool     scratch.Pool[Lanes]
)

// minimum searches a space for the lowest trial on the sample. When it is estimating, the sample then has the start of that.
func (o *objective) minimum(in space) trial {
	states, reached, tape := len(o.starts), 0, 0
	if o.estimating {
		reached = states
		for i := range o.tracks {
			tape = max(tape, o.tracks[i].openingSteps(o.entries-2)*o.tracks[i].TapedPerStep())
		}
	}
	starts, lanes := scratch.Float64.Get(3*states), lanesPool.Get(reached+solverVectors*o.entries+tape)
	defer scratch.Float64.Put(starts)
	defer lanesPool.Put(lanes)
	o.from, o.found, o.best = starts.Values[:states], starts.Values[states:2*states], starts.Values[2*states:]
	o.reached = lanes.Values[:reached]
	o.solver.prepare(o.scorer, o.entries, lanes.Values[reached:])

	view.Copy(o.from, o.starts)
	best := (&search{in, newPlan(in, o.estimating, o.tracks[0].Multiplicative), o}).lowest()
	view.Copy(o.starts, o.best)
	return best
}

// score adds up the squared errors of the first count candidates, which are +Inf where the recurrence blows up.
// effort is the number of directions in which it may move the season of a start.
func (o *objective) score(count, effort int) (total Lanes) {
	o.scorer.Use(o.candidates[:count])
	for i := range o.tracks {
		var squares Lanes
		if t, from := &o.tracks[i], o.from[i*o.entries:][:o.entries]; o.estimating {
			squares = o.solver.improve(o.reached[i*o.entries:][:o.entries], from, t, effort)
		} else {
			squares = o.solver.errors(from, t)
		}
		for lane := range total {
			total[lane] += squares[lane]
		}
	}
	for lane := range total {
		if math.IsNaN(total[lane]) {
			total[lane] = math.Inf(1)
		}
	}
	return total
}

// take copies the start that one candidate had in the latest score.
func (o *objective) take(dst []float64, lane int) {
	if !o.estimating {
		view.Copy(dst, o.from)
		return
	}
	for i := range dst {
		dst[i] = o.reached[i][lane]
	}
}
