package generic

import (
	"math"

	"github.com/wavg/wavg/internal/portable"
)

// exponent is a power, with what follows from its value.
type exponent struct {
	p          float64
	whole, odd bool
	factors    uint // |p| if it is whole and small enough to multiply out, or else 0
	geometric  bool // p is so near 0 that a mean of logarithms is exact
}

func newExponent(p float64) exponent {
	e := exponent{p: p, whole: p == math.Trunc(p), geometric: math.Abs(p) < 1e-200}
	e.odd = e.whole && math.Abs(p) < 1<<53 && int64(p)&1 == 1
	if e.whole && math.Abs(p) <= 16 {
		e.factors = uint(math.Abs(p))
	}
	return e
}

// pivot gives the magnitude with the largest power among values from lo to hi, or their mean if those two settle it.
func (e *exponent) pivot(lo, hi float64) (pivot float64, settled bool) {
	switch {
	case math.IsNaN(hi) || math.IsInf(e.p, 1):
		return hi, true
	case math.IsInf(e.p, -1):
		return lo, true
	case lo < 0 && !(e.whole && e.p >= 1):
		return math.NaN(), true
	case e.p < 0 || e.p == 0 && lo == 0:
		pivot = math.Abs(lo)
	case e.odd && (math.IsInf(lo, 0) || math.IsInf(hi, 0)):
		return lo + hi, true
	default:
		pivot = max(math.Abs(lo), math.Abs(hi))
	}
	return pivot, pivot == 0 || math.IsInf(pivot, 0)
}

// multiplied is (x/pivot)ᵖ for an exponent that has factors.
func (e *exponent) multiplied(x, pivot float64) float64 {
	if e.p < 0 {
		x, pivot = pivot, x
	}
	return wholePower(x/pivot, e.factors)
}

// ofRatio is (x/pivot)ᵖ, for a pivot that makes it at most 1.
func (e *exponent) ofRatio(x, pivot float64) float64 {
	if e.p == 0 {
		return 1
	}
	if e.factors == 0 {
		return portable.Exp(e.p * portable.LogRatio(x, pivot))
	}
	return e.multiplied(x, pivot)
}

// term is (x/pivot)ᵖ and, free of cancellation, its excess over 1. For the geometric mean it is ln(x/pivot).
// An exponent without factors needs t = ln(|x|/pivot).
func (e *exponent) term(x, pivot, t float64) (power, excess float64) {
	if e.factors > 0 {
		power = e.multiplied(x, pivot)
		return power, power - 1
	}
	if e.geometric {
		return t, 0
	}
	t *= e.p
	if math.Abs(e.p) < 1 && t > -math.Ln2 {
		excess = portable.Expm1(t)
		return 1 + excess, excess
	}
	power = portable.Exp(t)
	if e.odd {
		power = math.Copysign(power, x)
	}
	return power, power - 1
}

// root undoes term, given the means of its two results.
func (e *exponent) root(power, excess, pivot float64) float64 {
	var t float64
	switch {
	case e.geometric:
		t, power = power, 1
	case e.p == 1:
		return pivot * power
	case e.p == 2:
		return pivot * math.Sqrt(power)
	case e.p == -1:
		return pivot / power
	case math.Abs(e.p) < 1 && power > 0.5:
		t = portable.Log1p(excess) / e.p
	default:
		t = portable.Log(math.Abs(power)) / e.p
	}
	if math.Abs(t) > 700 {
		t, pivot = t+portable.Log(pivot), 1
	}
	return math.Copysign(pivot*portable.Exp(t), power)
}

// wholePower is xⁿ, for n ≥ 1.
func wholePower(x float64, n uint) float64 {
	power := x
	for range n - 1 {
		power *= x
	}
	return power
}

// isDirect reports whether p is ½, or a whole number from 2 up that has factors.
func (e *exponent) isDirect() bool { return e.p == 0.5 || e.p > 1 && e.factors > 0 }

// directPowers is xⁿ and yⁿ for n ≥ 2. An n of 0 stands for ½.
func directPowers(x, y float64, n uint) (p, q float64) {
	switch n {
	case 3:
		return x * x * x, y * y * y
	case 0:
		return math.Sqrt(x), math.Sqrt(y)
	}
	for p, q = x*x, y*y; n > 2; n-- {
		p, q = p*x, q*y
	}
	return p, q
}

// directRoot undoes directPowers, for an x well within the range.
func directRoot(x float64, n uint) float64 {
	switch n {
	case 0:
		return x * x
	case 2:
		return math.Sqrt(x)
	case 3:
		return math.Cbrt(x)
	}
	// A step of Newton's method removes the error that a large logarithm leaves.
	root := math.Copysign(portable.Exp(portable.Log(math.Abs(x))/float64(n)), x)
	below := wholePower(root, n-1)
	return root + (x/below-root)/float64(n)
}
