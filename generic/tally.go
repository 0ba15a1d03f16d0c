package generic

import "github.com/wavg/wavg/internal/arith"

// tally is a sum that keeps what rounding takes from it, so its error does not grow with its length.
type tally struct{ rounded, lost float64 }

func (t *tally) add(x float64) {
	sum, lost := arith.TwoSum(t.rounded, x)
	t.rounded, t.lost = sum, t.lost+lost
}

func (t tally) value() float64 {
	if !arith.IsFinite(t.rounded) {
		return t.rounded
	}
	return t.rounded + t.lost
}
