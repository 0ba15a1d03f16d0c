package series

import "math"

// descend goes down from a trial until a round gains nothing worth having.
func (s *search) descend(best trial) trial {
	const mostRounds, worthHaving = 40, 1e-7
	for range mostRounds {
		before := best
		var around, along [candidates]trial
		n := s.stencil(around[:], best.at)
		s.probes(around[n:], best.at)
		s.try(around[:])
		q := s.quadratic(best.squares, around[:n])
		s.steps(along[:], best.at, &q)
		s.try(along[:])
		for i := range along {
			if along[i].squares < best.squares {
				best = along[i]
			}
		}
		for _, t := range around[n:] {
			if t.squares < best.squares {
				best = t
			}
		}
		if !(before.squares-best.squares > worthHaving*best.squares) {
			break
		}
	}
	return s.ontoBounds(best)
}

// nudge is the distance over which slopes are measured.
const nudge = 0x1p-13

// stencil places the trials that a quadratic is taken from, and counts them: both ways along each axis, and then one for each pair.
func (s *search) stencil(trials []trial, centre place) (n int) {
	for i := range trials {
		trials[i].at = centre
	}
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

// probes look along each axis, far and near. They get off a mirror, where the slope is zero even if the way down leads away from it.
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

// ontoBounds moves as many coordinates to their nearest mirror as it can at no cost, so that a coefficient of 0 or 1 is exactly that.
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
	s.try(subsets[:1<<s.axes])
	limit := best.squares * (1 + noCost)
	for _, t := range subsets[:1<<s.axes] {
		if t.squares <= limit {
			best = t
		}
	}
	return best
}
