package series

import "math"

// The search scores a grid, and descends by Newton's method from the best of its local minima, and then from any that it stepped over.
// Every product is converted before it is added, which forbids fusing, so it takes the same steps on every machine.

const mostAxes = 4

// A place has a coordinate for each coefficient that is fitted. 0 and 1 are the ends of the coefficient's range, and mirrors:
// the search meets no bounds, and a minimum on one is as smooth as any other.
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
	score Scorer
}

// try scores the places of some trials.
func (s *search) try(trials []trial) {
	var tried Candidates
	for len(trials) > 0 {
		n := min(len(trials), len(tried))
		for i := range tried {
			tried[i] = s.coefficients(trials[min(i, n-1)].at)
		}
		squares := s.score(tried)
		for i := range trials[:n] {
			if trials[i].squares = squares[i]; math.IsNaN(squares[i]) {
				trials[i].squares = math.Inf(1)
			}
		}
		trials = trials[n:]
	}
}

// The grid's coordinates. They stay off the mirrors, where one coefficient can hide another and every slope is zero.
var (
	alphaTicks = []float64{0.03, 0.09, 0.18, 0.29, 0.41, 0.53, 0.65, 0.76, 0.85, 0.94}
	betaTicks  = []float64{0.02, 0.1, 0.22, 0.37, 0.52, 0.67, 0.81, 0.94}
	gammaTicks = []float64{0.04, 0.22, 0.43, 0.66, 0.93}
	phiTicks   = []float64{0.1, 0.55, 0.92}
)

const mostGrid = 10 * 8 * 5 * 3

func (s space) ticks(axis int) []float64 {
	if s.damped && axis == s.axes-1 {
		return phiTicks
	}
	return [...][]float64{alphaTicks, betaTicks, gammaTicks}[axis]
}

// minimum is the best trial that the search finds.
func (s *search) minimum() trial {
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
	s.try(grid)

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
		if lowest < 0 {
			break
		}
		isPit[lowest] = false
		if end := s.descend(grid[lowest]); end.squares < best.squares {
			best = end
		}
	}
	for axis := 0; axis < s.axes && !math.IsInf(best.squares, 1); axis++ {
		best = s.lookAlong(axis, best)
	}
	return best
}

// lookAlong scores the whole of one axis through a minimum, more finely than the grid, and descends from the lowest other dip on it.
func (s *search) lookAlong(axis int, best trial) trial {
	var line [candidates]trial
	for i := range line {
		line[i].at = best.at
		line[i].at[axis] = float64(i) / (candidates - 1)
	}
	s.try(line[:])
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
	if end := s.descend(dip); end.squares < best.squares {
		return end
	}
	return best
}
