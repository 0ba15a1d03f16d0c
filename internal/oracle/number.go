package oracle

import (
	"math"
	"math/big"
)

// number is the arithmetic of the formulas. An operation runs in math/big when either operand is held there,
// and otherwise in float64, which also holds NaN and the infinities.
type number struct {
	big *big.Float
	f   float64
}

const precision = 128

var zero, one, two = rough(0), rough(1), rough(2)

func rough(f float64) number { return number{f: f} }

func precise(f float64) number {
	if !finite(f) {
		return rough(f)
	}
	return number{big: newBig().SetFloat64(f)}
}

func newBig() *big.Float { return new(big.Float).SetPrec(precision) }

func finite(f float64) bool { return f-f == 0 }

func (a number) finite() bool { return a.big != nil || finite(a.f) }

func (a number) float() float64 {
	if a.big == nil {
		return a.f
	}
	f, _ := a.big.Float64()
	return f
}

func (a number) abs() float64 { return math.Abs(a.float()) }

func (a number) widened() *big.Float {
	if a.big == nil {
		return big.NewFloat(a.f)
	}
	return a.big
}

func needBig(a, b number) bool { return (a.big != nil || b.big != nil) && a.finite() && b.finite() }

func (a number) add(b number) number {
	if needBig(a, b) {
		return number{big: newBig().Add(a.widened(), b.widened())}
	}
	return rough(a.float() + b.float())
}

func (a number) sub(b number) number {
	if needBig(a, b) {
		return number{big: newBig().Sub(a.widened(), b.widened())}
	}
	return rough(a.float() - b.float())
}

func (a number) mul(b number) number {
	if needBig(a, b) {
		return number{big: newBig().Mul(a.widened(), b.widened())}
	}
	return rough(a.float() * b.float())
}

func (a number) div(b number) number {
	if needBig(a, b) && b.widened().Sign() != 0 {
		return number{big: newBig().Quo(a.widened(), b.widened())}
	}
	return rough(a.float() / b.float())
}

func (a number) sqrt() number {
	if a.big == nil || a.big.Sign() <= 0 {
		return rough(math.Sqrt(a.float()))
	}
	return number{big: newBig().Sqrt(a.big)}
}

// lerp is keep·a + (1−keep)·b.
func (a number) lerp(b, keep number) number { return keep.mul(a).add(one.sub(keep).mul(b)) }

// farExponent is where eˣ is so far beyond float64 that nothing depends on its digits.
const farExponent = 1000

// expm1 sums Taylor's series at a/2ᵏ and doubles the argument k times.
func (a number) expm1() number {
	if a.big == nil || a.abs() > farExponent {
		return rough(math.Expm1(a.float()))
	}
	const smallExponent, terms = -12, 8
	halvings := max(0, a.big.MantExp(nil)-smallExponent)
	x := number{big: newBig().SetMantExp(a.big, -halvings)}
	sum := zero
	for k := terms; k > 0; k-- {
		sum = sum.add(one).mul(x).div(rough(float64(k)))
	}
	for range halvings {
		sum = sum.mul(sum.add(two))
	}
	return sum
}

func (a number) exp() number {
	switch {
	case a.big == nil || a.abs() > farExponent:
		return rough(math.Exp(a.float()))
	case a.big.Sign() < 0:
		return one.div(zero.sub(a).exp())
	}
	return a.expm1().add(one)
}

// log and log1p double the digits of float64's answer with a step of Newton's method.
func (a number) log() number {
	guess := math.Log(a.float())
	if a.big == nil || !finite(guess) {
		return rough(guess)
	}
	y := precise(guess)
	return y.add(a.div(y.exp()).sub(one))
}

func (a number) log1p() number {
	guess := math.Log1p(a.float())
	if a.big == nil || !finite(guess) {
		return rough(guess)
	}
	y := precise(guess)
	e := y.expm1()
	return y.add(a.sub(e).div(e.add(one)))
}

func (a number) tanh() number {
	if a.big == nil || a.abs() > 100 {
		return rough(math.Tanh(a.float()))
	}
	e := a.add(a).expm1()
	return e.div(e.add(two))
}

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
