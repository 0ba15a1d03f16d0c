package series

import (
	"math"

	"github.com/wavg/wavg/internal/view"
)

// A solver finds the start from which each candidate predicts one track best.
//
// The squared errors of an additive model are a quadratic in its start, and those of a multiplicative one nearly so.
// The solver minimises that by conjugate directions: the level, then the trend, and then the steepest ways down in the season.
// Each takes one pass forward and one back, so the time does not grow with the period.
type solver struct {
	scorer Scorer
	tape   []Lanes

	origin, slopeAtOrigin []Lanes
	slope                 []Lanes // where the start has got to
	state                 []Lanes // for a pass to use up
	directions            [4]direction

	// What the scorer gets by pointer lives here, or it would move to the heap at each call.
	opening     Track
	dot, factor Lanes
}

// A direction is a way to move a start.
type direction struct {
	way, bend []Lanes // bend is how the slope changes over a probe along way
	inverse   Lanes   // 1 over the dot product of those two, or 0 where the errors do not curve upward
}

// solverVectors is how many slices of a state's length a solver has, those of its directions included.
const solverVectors = 4 + 2*len(solver{}.directions)

// prepare shares out memory, of which the tape gets what the vectors leave.
func (s *solver) prepare(scorer Scorer, entries int, memory []Lanes) {
	vector := func() []Lanes { return cutOff(&memory, entries) }
	s.origin, s.slopeAtOrigin, s.slope, s.state = vector(), vector(), vector(), vector()
	for i := range s.directions {
		s.directions[i].way, s.directions[i].bend = vector(), vector()
	}
	s.scorer, s.tape = scorer, memory
}

func spread(dst []Lanes, state []float64) {
	for i, v := range state {
		dst[i].setAll(v)
	}
}

// errors are the sums of squares from one start for all.
func (s *solver) errors(from []float64, t *Track) Lanes {
	spread(s.state, from)
	return s.scorer.Errors(t, s.state, nil)
}

// improve sets start to one that is no worse than from, and returns its sums of squares.
func (s *solver) improve(start []Lanes, from []float64, t *Track, effort int) Lanes {
	period := len(from) - 2
	s.opening = *t
	s.opening.X = t.X[:t.openingSteps(period)]

	spread(s.origin, from)
	view.Copy(s.slopeAtOrigin, s.origin)
	before := s.toSlope(s.slopeAtOrigin)
	if len(s.opening.X) < len(t.X) {
		before = s.errors(from, t)
	}
	view.Copy(start, s.origin)
	view.Copy(s.slope, s.slopeAtOrigin)
	// The level can stand in for one term, so a season has one direction fewer than its period.
	for n := range 2 + min(effort, max(period-1, 0)) {
		s.move(start, s.direction(n), n >= 2 && t.Multiplicative)
	}

	view.Copy(s.state, start)
	after := s.scorer.Errors(t, s.state, nil)
	for lane := range after {
		if !(after[lane] <= before[lane]) {
			after[lane] = before[lane]
			for i, v := range from {
				start[i][lane] = v
			}
		}
	}
	return after
}

// toSlope replaces a start with the slope there, and returns its sums of squares.
func (s *solver) toSlope(start []Lanes) Lanes {
	squares := s.scorer.Errors(&s.opening, start, s.tape)
	view.Clear(start)
	s.scorer.Slopes(&s.opening, start, s.tape)
	return squares
}

// direction sets up the nth, so that moving along it undoes nothing that the earlier ones gained.
func (s *solver) direction(n int) *direction {
	// Those in the season take turns in two places, since each needs only the one before it.
	d := &s.directions[min(n, 2+n%2)]
	if n < 2 {
		view.Clear(d.way)
		d.way[n].setAll(1)
	} else {
		view.Copy(d.way, s.slope)
		view.Clear(d.way[:2])
	}
	for i := range min(n, 3) {
		earlier := &s.directions[i]
		if i == 2 {
			earlier = &s.directions[3-n%2]
		}
		s.scorer.Dot(&s.dot, d.way, earlier.bend)
		for lane := range s.factor {
			s.factor[lane] = -s.dot[lane] * earlier.inverse[lane]
		}
		s.scorer.AddScaled(d.way, earlier.way, &s.factor)
	}
	return d
}

// move takes start to the lowest point along a direction. inRatios says that it moves the terms of a multiplicative season.
func (s *solver) move(start []Lanes, d *direction, inRatios bool) {
	// A probe is long enough to stand out from rounding, and short enough for a multiplicative model to look quadratic.
	// Less curvature than flat means that the data cannot tell the starts along this way apart.
	probe, flat := s.opening.largest, 1e-8
	if inRatios {
		probe, flat = 1, flat*probe*probe
	}
	if s.opening.Multiplicative {
		probe *= 0x1p-20
	}
	var length, stride Lanes
	s.scorer.Dot(&s.dot, d.way, d.way)
	for lane, square := range &s.dot {
		if length[lane] = math.Sqrt(square); square > 0 {
			stride[lane] = probe / length[lane]
		}
	}
	view.Copy(d.bend, s.origin)
	s.factor = stride
	s.scorer.AddScaled(d.bend, d.way, &s.factor)
	s.toSlope(d.bend)
	s.factor.setAll(-1)
	s.scorer.AddScaled(d.bend, s.slopeAtOrigin, &s.factor)

	s.scorer.Dot(&s.dot, d.way, d.bend)
	for lane, curvature := range &s.dot {
		if d.inverse[lane] = 0; curvature > flat*probe*length[lane] {
			d.inverse[lane] = 1 / curvature
		}
	}
	s.scorer.Dot(&s.dot, d.way, s.slope)
	for lane := range s.factor {
		s.factor[lane] = -s.dot[lane] * d.inverse[lane]
		s.dot[lane] = s.factor[lane] * stride[lane]
	}
	s.scorer.AddScaled(s.slope, d.bend, &s.factor)
	s.scorer.AddScaled(start, d.way, &s.dot)
}
