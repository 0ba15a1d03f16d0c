package generic

import "github.com/wavg/wavg/internal/arith"

// decaying is a sum whose old terms decay. If they do so slowly, the rounding errors of many steps would add up
// to more than float64 results may have, so it carries them along.
type decaying struct{ value, lost float64 }

// slowRate is the share that a step must replace for its rounding errors to decay soon enough.
const slowRate = 0.001

// plus keeps a share of the sum and adds a term. rate is 1−keep, with the digits that a keep near 1 lacks.
func (s decaying) plus(keep, rate, term float64) decaying {
	if rate < slowRate && arith.IsFinite(s.value+term) {
		change := term - rate*s.value + s.lost
		next := s.value + change
		return decaying{next, change - (next - s.value)}
	}
	return decaying{value: keep*s.value + term}
}
