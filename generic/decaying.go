package generic

import "math"

// decaying is a sum whose old terms decay. If they do so slowly, the rounding errors of many steps would add up
// to more than float64 results may have, so it carries them along.
type decaying struct{ value, lost float64 }

// plus keeps a share of the sum and adds a term. rate is 1−keep, with the digits that a keep near 1 lacks.
func (s decaying) plus(keep, rate, term float64) decaying {
	if rate < 0.001 && isFinite(s.value+term) {
		change := term - rate*s.value + s.lost
		next := s.value + change
		return decaying{next, change - (next - s.value)}
	}
	return decaying{value: keep*s.value + term}
}

// blended gives x the share rate of an average. A constant does not drift, and a forgotten infinity leaves no NaN.
func (s decaying) blended(keep, rate, x float64) decaying {
	if s.value == x || keep == 0 {
		return decaying{value: x}
	}
	next := s.plus(keep, rate, rate*x)
	if math.Abs(next.value) > math.MaxFloat64 && isFinite(s.value) && isFinite(x) { // by rounding alone
		return decaying{value: math.Copysign(math.MaxFloat64, x)}
	}
	return next
}
