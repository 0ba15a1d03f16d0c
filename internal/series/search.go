package series

import (
	"math"

	"github.com/wavg/wavg/internal/view"
)

// The search scores a grid, and descends by Newton's method from the best of its local minima, and then from any that it stepped over.
// Every product is converted before it is added, which forbids fusing, so it takes the same steps on every machine.

const mostAxes = 4

// A place has a coordinate for each coefficient that is fitted. 0 and 1 are the ends of the coefficient's range,
// and a coordinate beyond them is mirrored back. So the search meets no bounds, and a minimum on one is as smooth as any other.
type place [mostAxes]float64

// A space has the axes α and β, then γ/(1−α) if it is seasonal, and last φ if it is damped.
type space struct {
	axes             int
	seasonal, damped bool
}

func newSpace(seasonal, damped bool) space {
	s := space{2, seasonal, damped}
	if seasonal {
		s.axes++
	}
	if damped {
		s.axes++
	}
	return s
}

// mirrored brings a coordinate into [0, 1].
func mirrored(u float64) float64 {
	if 0 <= u && u <= 1 {
		return u
	}
	return math.Abs(u - float64(2*math.Round(u/2)))
}

// share is how far through its range a coefficient is. It is flat at both ends, which also spreads out the small values that long series need.
func share(u float64) float64 {
	u = mirrored(u)
	return min(float64(float64(u*u)*(3-float64(2*u))), 1)
}

func (s space) coefficients(p place) Coefficients {
	const leastPhi, mostPhi = 0.8, 0.98
	c := Coefficients{Alpha: share(p[0]), Beta: share(p[1]), Phi: 1}
	if s.seasonal {
		c.Gamma = share(p[2]) * (1 - c.Alpha)
	}
	if s.damped {
		c.Phi = min(leastPhi+float64(share(p[s.axes-1])*(mostPhi-leastPhi)), mostPhi)
	}
	return c
}

// A trial is a place and its sum of squared errors, which is +Inf where the recurrence blows up.
type trial struct {
	at      place
	squares float64
}

type search struct {
	space
	plan
	*objective
}

// A plan says how thorough a search is.
type plan struct {
	worthHaving float64   // the least relative gain for which a descent goes on
	hopeless    float64   // a pit of the grid that is so many times the best error so far is passed over
	patience    float64   // a descent that is behind the best by so many times its latest gain is given up
	looksAlong  bool      // whether to look for dips that the grid stepped over
	trials      int       // in each half of a descent's round
	gammaTicks  []float64 // the grid's coordinates on that axis
}

// newPlan makes fewer scores where they cost more. One that estimates the start costs about ten that do not,
// and twice that with a multiplicative season.
func newPlan(s space, estimating, multiplicative bool) plan {
	if !estimating {
		return plan{worthHaving: 1e-7, hopeless: math.Inf(1), patience: math.Inf(1), looksAlong: true, trials: candidates, gammaTicks: fineGammaTicks}
	}
	p := plan{worthHaving: 1e-5, hopeless: 1.15, patience: 4, trials: candidates, gammaTicks: fineGammaTicks}
	if s.axes < mostAxes { // which leaves room for probes beside the stencil
		p.trials /= 2
	}
	if multiplicative {
		p.gammaTicks = coarseGammaTicks
	}
	return p
}

// In how many directions a candidate may move the season of an estimated start. A descent keeps what each round gains.
const gridEffort, descentEffort, lastEffort = 1, 2, 16

// try scores the places of some trials.
func (s *search) try(trials []trial, effort int) {
	for first := 0; first < len(trials); first += candidates {
		some := trials[first:min(first+candidates, len(trials))]
		for i := range some {
			s.candidates[i] = s.coefficients(some[i].at)
		}
		squares := s.score(len(some), effort)
		for i := range some {
			some[i].squares = squares[i]
		}
	}
}

// lower is the lowest of the trials just scored, whose start it notes, if that is below best. Otherwise it is best.
func (s *search) lower(best trial, trials []trial) trial {
	lowest := -1
	for i := range trials {
		if trials[i].squares < best.squares {
			best, lowest = trials[i], i
		}
	}
	if lowest >= 0 {
		s.take(s.found, lowest)
	}
	return best
}

// explore descends from a place and a start. It returns the end, whose start it notes, if that is below best. Otherwise it returns best.
func (s *search) explore(best trial, at place, start []float64) trial {
	view.Copy(s.from, start)
	end := s.descend(at, best.squares)
	if !(end.squares < best.squares) {
		return best
	}
	view.Copy(s.best, s.found)
	return end
}

// The grid's coordinates. They stay off 0 and 1, where one coefficient can hide another and every slope is zero.
var (
	alphaTicks = []float64{0.03, 0.09, 0.18, 0.29, 0.41, 0.53, 0.65, 0.76, 0.85, 0.94}
	betaTicks  = []float64{0.02, 0.1, 0.22, 0.37, 0.52, 0.67, 0.81, 0.94}
	phiTicks   = []float64{0.1, 0.55, 0.92}

	fineGammaTicks   = []float64{0.04, 0.22, 0.43, 0.66, 0.93}
	coarseGammaTicks = []float64{0.04, 0.35, 0.8}
)

const mostGrid = 10 * 8 * 5 * 3

func (s *search) ticks(axis int) []float64 {
	if s.damped && axis == s.axes-1 {
		return phiTicks
	}
	return [...][]float64{alphaTicks, betaTicks, s.gammaTicks}[axis]
}

// lowest is the best trial that the search finds.
func (s *search) lowest() trial {
	const descents = 10
	var (
		room    [mostGrid]trial
		strides [mostAxes + 1]int
	)
	strides[0] = 1
	for axis := range s.axes {
		strides[axis+1] = strides[axis] * len(s.ticks(axis))
	}
	grid := room[:strides[s.axes]]
	for axis := range s.axes {
		ticks := s.ticks(axis)
		for i := range grid {
			grid[i].at[axis] = ticks[i/strides[axis]%len(ticks)]
		}
	}
	s.try(grid, gridEffort)

	// A pit is lower than its neighbours along each axis. Of equal ones, the first counts.
	var isPit [mostGrid]bool
	for i, t := range grid {
		isPit[i] = !math.IsInf(t.squares, 1)
		for axis := 0; isPit[i] && axis < s.axes; axis++ {
			step, within := strides[axis], i%strides[axis+1]
			isPit[i] = (within < step || t.squares < grid[i-step].squares) && (within+step >= strides[axis+1] || t.squares <= grid[i+step].squares)
		}
	}
	best := trial{squares: math.Inf(1)}
	for range descents {
		lowest := -1
		for i, t := range grid {
			if isPit[i] && (lowest < 0 || t.squares < grid[lowest].squares) {
				lowest = i
			}
		}
		if lowest < 0 || grid[lowest].squares > s.hopeless*best.squares {
			break
		}
		isPit[lowest] = false
		best = s.explore(best, grid[lowest].at, s.starts)
	}
	if math.IsInf(best.squares, 1) {
		return best
	}
	for axis := 0; s.looksAlong && axis < s.axes; axis++ {
		best = s.lookAlong(axis, best)
	}
	return s.ontoBounds(best)
}

// lookAlong scores the whole of one axis through a minimum, more finely than the grid, and descends from the lowest other dip on it.
func (s *search) lookAlong(axis int, best trial) trial {
	var line [candidates]trial
	for i := range line {
		line[i].at = best.at
		line[i].at[axis] = float64(i) / (candidates - 1)
	}
	view.Copy(s.from, s.best)
	s.try(line[:], gridEffort)
	dip := trial{squares: math.Inf(1)}
	for i, t := range line {
		isDip := (i == 0 || t.squares < line[i-1].squares) && (i == len(line)-1 || t.squares < line[i+1].squares)
		if isDip && t.squares < dip.squares && math.Abs(t.at[axis]-mirrored(best.at[axis])) > 1./(candidates-1) {
			dip = t
		}
	}
	if math.IsInf(dip.squares, 1) {
		return best
	}
	return s.explore(best, dip.at, s.best)
}
