package generic

import "github.com/wavg/wavg/internal/arith"

// tally is a sum that keeps what rounding takes from it, so its error does not grow with its length.
type tally struct{ rounded, lost float64 }

func (t *tally) add(x float64) {
	sum := t.rounded + x
	fromX := sum - t.rounded
	t.lost += (t.rounded - (sum - fromX)) + (x - fromX)
	t.rounded = sum
}

func (t tally) value() float64 {
	if !arith.IsFinite(t.rounded) {
		return t.rounded
	}
	return t.rounded + t.lost
}
