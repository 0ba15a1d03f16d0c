package series

import (
	"math"

	"github.com/wavg/wavg/internal/view"
)

// descend goes down from a place until a round gains nothing worth having, or too little to catch up with a rival's error.
func (s *search) descend(at place, rival float64) trial {
	const mostRounds = 40
	best := trial{at, math.Inf(1)}
	for range mostRounds {
		var room [2][candidates]trial
		around, along := room[0][:s.trials], room[1][:s.trials]
		n := s.stencil(around, best.at)
		s.probes(around[n:], best.at)
		s.try(around, descentEffort)
		centre := around[0]
		best = s.lower(best, around)
		q := s.quadratic(centre.squares, around[1:n])
		s.steps(along, centre.at, &q)
		s.try(along, descentEffort)
		best = s.lower(best, along)
		gain := centre.squares - best.squares
		if !(gain > s.worthHaving*best.squares) || s.patience*gain < best.squares-rival {
			break
		}
		view.Copy(s.from, s.found)
	}
	return best
}

// nudge is the distance over which slopes are measured.
const nudge = 0x1p-13

// stencil places the trials that a quadratic is taken from, and counts them: the centre, both ways along each axis, and then one for each pair.
func (s *search) stencil(trials []trial, centre place) (n int) {
	for i := range trials {
		trials[i].at = centre
	}
	n = 1
	for axis := range s.axes {
		trials[n].at[axis] += nudge
		trials[n+1].at[axis] -= nudge
		n += 2
	}
	for axis := range s.axes {
		for other := range axis {
			trials[n].at[axis] += nudge
			trials[n].at[other] += nudge
			n++
		}
	}
	return n
}

// probes look along each axis, far and near. At either end of a coefficient's range the slope is zero, so only they can find a way down from there.
func (s *search) probes(trials []trial, centre place) {
	distance := 0.3
	for i := range trials {
		axis, turn := i%s.axes, i/s.axes
		inward := math.Copysign(distance, 0.5-mirrored(centre[axis]))
		if turn%3 == 2 {
			inward = -inward
		}
		trials[i].at = centre
		if trials[i].at[axis] = mirrored(centre[axis]) + inward; axis == s.axes-1 && turn%3 != 1 {
			distance /= 6
		}
	}
}

// A quadratic is the slope and the curvature of the squared errors at a place.
type quadratic struct {
	slope     place
	curvature [mostAxes]place // the lower triangle
}

func (s *search) quadratic(centre float64, stencil []trial) (q quadratic) {
	pairs := stencil[2*s.axes:]
	for axis := range s.axes {
		ahead, behind := stencil[2*axis].squares-centre, stencil[2*axis+1].squares-centre
		q.slope[axis], q.curvature[axis][axis] = (ahead-behind)/(2*nudge), (ahead+behind)/(nudge*nudge)
		for other := range axis {
			q.curvature[axis][other] = (pairs[0].squares - stencil[2*other].squares - ahead) / (nudge * nudge)
			pairs = pairs[1:]
		}
	}
	return q
}

// steps places trials at Newton's step and at ever more cautious ones, as in Levenberg and Marquardt's method, each at several lengths.
func (s *search) steps(trials []trial, from place, q *quadratic) {
	lengths := [...]float64{1, 0.4, 1.7, 3}
	scale := 0.0
	for axis := range s.axes {
		scale = max(scale, math.Abs(q.curvature[axis][axis]), math.Abs(q.slope[axis]))
	}
	for i := range trials {
		trials[i].at = from
	}
	// The least caution is that which first makes the curvature positive.
	for caution := scale * 0x1p-24; len(trials) > 0 && 0 < caution && caution <= 64*scale && !math.IsInf(caution, 1); caution *= 2 {
		step, ok := q.solve(s.axes, caution)
		if !ok {
			continue
		}
		for i, length := range lengths {
			for axis := range s.axes {
				trials[i].at[axis] = mirrored(from[axis] - float64(length*step[axis]))
			}
		}
		trials, caution = trials[len(lengths):], 4*caution
	}
}

// solve divides the slope by the curvature, with caution added to its diagonal. ok is false unless that is positive definite.
func (q *quadratic) solve(axes int, caution float64) (x place, ok bool) {
	a, x := q.curvature, q.slope
	for i := range axes {
		if a[i][i] += caution; !(a[i][i] > 0) {
			return x, false
		}
		for j := i + 1; j < axes; j++ {
			factor := a[j][i] / a[i][i]
			x[j] -= float64(factor * x[i])
			for k := i + 1; k <= j; k++ {
				a[j][k] -= float64(factor * a[k][i])
			}
		}
	}
	for i := axes - 1; i >= 0; i-- {
		for j := i + 1; j < axes; j++ {
			x[i] -= float64(a[j][i] * x[j])
		}
		x[i] /= a[i][i]
	}
	return x, true
}

// ontoBounds moves as many coordinates to 0 or 1 as it can at no cost, so that a coefficient at an end of its range is exactly that.
// It also gives an estimated start its last improvement.
func (s *search) ontoBounds(best trial) trial {
	const noCost = 1e-12
	var subsets [1 << mostAxes]trial
	for subset := range subsets[:1<<s.axes] {
		subsets[subset].at = best.at
		for axis := range s.axes {
			if subset>>axis&1 != 0 {
				subsets[subset].at[axis] = math.Round(mirrored(best.at[axis]))
			}
		}
	}
	view.Copy(s.from, s.best)
	s.try(subsets[:1<<s.axes], lastEffort)
	limit := min(best.squares, subsets[0].squares) * (1 + noCost)
	for subset := 1<<s.axes - 1; subset >= 0; subset-- {
		if subsets[subset].squares <= limit {
			s.take(s.best, subset)
			return subsets[subset]
		}
	}
	return best
}
