package generic

import (
	"math"
	"unsafe"
)

// tally is a sum that keeps what rounding takes from it, so its error does not grow with its length.
type tally struct{ rounded, lost float64 }

func (t *tally) add(x float64) {
	sum := t.rounded + x
	fromX := sum - t.rounded
	t.lost += (t.rounded - (sum - fromX)) + (x - fromX)
	t.rounded = sum
}

func (t tally) value() float64 {
	if !isFinite(t.rounded) {
		return t.rounded
	}
	return t.rounded + t.lost
}

func isFinite(x float64) bool { return x-x == 0 }

// unitScale is a power of two, at most 2^±900, that brings x toward 1.
func unitScale(x float64) float64 {
	_, exp := math.Frexp(x)
	return math.Ldexp(1, min(max(-exp, -900), 900))
}

// isWide reports whether F has the range of float64, in which a product of two could then overflow or underflow.
func isWide[F Float]() bool { return unsafe.Sizeof(F(0)) == 8 }
