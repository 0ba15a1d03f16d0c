package oracle

import (
	"cmp"
	"math"
)

// number is the arithmetic of the formulas. An operation runs in 128 bits when either operand is held so,
// and otherwise in float64, which also holds NaN and the infinities.
type number struct {
	big float128 // the zero struct if the number is f. A further field would halve the speed, since the compiler would keep a number in memory.
	f   float64
}

var zero, one, two = rough(0), rough(1), rough(2)

func rough(f float64) number { return number{f: f} }

func precise(f float64) number {
	if !finite(f) {
		return rough(f)
	}
	return toFloat128(f).number()
}

func (a float128) number() number {
	if a.hi == 0 {
		a.exp = 1
	}
	return number{big: a}
}

func (a number) isBig() bool { return a.big.hi != 0 || a.big.exp != 0 }

func finite(f float64) bool { return f-f == 0 }

func (a number) finite() bool { return a.isBig() || finite(a.f) }

// fits reports whether a is finite, and below the largest float64.
func (a number) fits() bool { return a.isBig() && a.big.exp < 1024 || a.abs() < math.MaxFloat64 }

// float may overflow or underflow. Use sign to compare a number with 0.
func (a number) float() float64 {
	if a.isBig() {
		return a.big.float()
	}
	return a.f
}

func (a number) abs() float64 { return math.Abs(a.float()) }

// magnitude is abs without the limits of float64's range.
func (a number) magnitude() number {
	a.big.negative, a.f = false, math.Abs(a.f)
	return a
}

// sign is −1, 0 or 1. That of NaN is −1.
func (a number) sign() int { return cmp.Compare(a.inRange(), 0) }

// inRange is a float64 that is 0, negative or finite just if a is. Beside NaN or an infinity, nothing else matters.
func (a number) inRange() float64 {
	switch {
	case !a.isBig():
		return a.f
	case a.big.negative:
		return -float64(a.big.hi >> 63)
	}
	return float64(a.big.hi >> 63)
}

func (a number) widened() float128 {
	if a.isBig() {
		return a.big
	}
	return toFloat128(a.f)
}

func (a number) add(b number) number {
	switch {
	case !a.isBig() && !b.isBig():
		return rough(a.f + b.f)
	case a.finite() && b.finite():
		return a.widened().add(b.widened()).number()
	}
	return rough(a.inRange() + b.inRange())
}

func (a number) sub(b number) number {
	b.big, b.f = b.big.negated(), -b.f
	return a.add(b)
}

func (a number) mul(b number) number {
	switch {
	case !a.isBig() && !b.isBig():
		return rough(a.f * b.f)
	case a.finite() && b.finite():
		return a.widened().mul(b.widened()).number()
	}
	return rough(a.inRange() * b.inRange())
}

func (a number) div(b number) number {
	if (a.isBig() || b.isBig()) && a.finite() && b.finite() && b.widened().hi != 0 {
		return a.widened().div(b.widened()).number()
	}
	return rough(a.inRange() / b.inRange())
}

func (a number) sqrt() number {
	if !a.isBig() || a.sign() <= 0 {
		return rough(math.Sqrt(a.inRange()))
	}
	return a.big.sqrt().number()
}

// lerp is keep·a + (1−keep)·b.
func (a number) lerp(b, keep number) number { return keep.mul(a).add(one.sub(keep).mul(b)) }

func sum(terms []number) number {
	total := zero
	for _, term := range terms {
		total = total.add(term)
	}
	return total
}

func dot(a, b []number) number {
	total := zero
	for i := range a {
		total = total.add(a[i].mul(b[i]))
	}
	return total
}
