package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
)

func releasedPower() {
	defineResult("Pivot", "is the magnitude with the largest power, from Extremes. It also sets Whole and Fraction.", pivot)

	defineSweep("ScaledPowers", "folds w·(max(x, Floor)/pivot)^Scale into Sum, for |Scale| ≥ 1.", sweep{
		folds: []fold{sum32("Sum")}, terms: scaledPowers,
	})

	defineSweep("GentlePowers", "folds w·((max(x, Floor)/pivot)^Power − Bias) into Sum, in float64.", sweep{
		folds: []fold{sum64("Sum")}, terms: gentlePowers,
	})

	defineResult("Root", "is Result·(Sum/Weight + Bias)^Root, with the sign kept.", rootOfMean)
}

// raised is max(x, floor) for a floor that is +0 or more, and x for the floor −0. It is the same for both zeros on every target.
func raised(x, floor simd.Vec) simd.Vec { return x.As(simd.I32).Max(floor.As(simd.I32)).As(simd.F32) }

// pivot is rare unless all values are finite, and none is negative where Smallest is not.
// It is rare too if it is subnormal, or if the least value is not 0 but under Smallest.
func pivot(o outputs) simd.Vec {
	b, s, floor, smallest := o.b, o.span(), o.coefficient("Floor"), o.coefficient("Smallest")
	least, most := raised(s.min, floor), raised(s.max, floor)
	largest := least.Abs().Max(most.Abs())
	x := o.lower().Select(least.Abs(), largest)
	whole, fraction := vmath.Log2(x, b.F32(0))
	o.plane("Whole").Store(whole)
	o.plane("Fraction").Store(fraction.Neg())

	under := func(x, limit simd.Vec) simd.Cond { return x.Less(limit).And(x.NotEq(b.F32(0))) }
	rare := s.hasNaN.Or(vmath.NotFinite(largest)).Or(under(least, smallest)).Or(under(x, b.F32(0x1p-126)))
	return s.empty.Not().Keep(rareIf(rare, x))
}

// scaledPowers reads a zero as 2⁻¹²⁷, which moves a mean with |p| ≥ 1 by no more than that.
func scaledPowers(at spot) []term {
	x := raised(at.x, at.coefficient("Floor"))
	power, mantissa := ratioPower(at, x.Abs(), vmath.Log2)
	return []term{at.weighted(power.Or(x.And(at.coefficient("Odd"))), mantissa)}
}

// ratioPower gives (x/pivot)^Scale as two factors. It keeps log₂(x/pivot) in two floats,
// so that no power loses digits however far from the pivot x is.
func ratioPower(at spot, x simd.Vec, log func(x, offset simd.Vec) (whole, fraction simd.Vec)) (power, mantissa simd.Vec) {
	whole, fraction := log(x, at.param("Fraction"))
	whole = whole.Sub(at.param("Whole"))
	y := whole.Add(fraction)
	lost := whole.Sub(y).Add(fraction)
	y, scale := y.Max(at.coefficient("Least")).Min(at.coefficient("Most")), at.coefficient("Scale")
	return vmath.Exp2Factors(y, scale, [2]simd.Vec{y, at.coefficient("ScaleRest")}, [2]simd.Vec{lost, scale})
}

// gentlePowers works in float64 from the logarithm on. A zero gives exactly −Bias.
func gentlePowers(at spot) []term {
	x, power, bias := raised(at.x, at.coefficient("Floor")), at.coefficient("Power"), at.coefficient("Bias")
	whole, fraction := vmath.Log2OfSubnormals(x, at.param("Fraction"))
	whole = x.Eq(x.Const(0)).Select(x.Const(math.Inf(-1)), whole.Sub(at.param("Whole")))
	wholes, terms := simd.Wide{whole}.Widen(), simd.Wide{fraction}.Widen()
	x.Builder().Interleave(2, func(half int) {
		scale, excess := vmath.Exp2Parts(wholes[half].Add(terms[half]).Mul(power).Max(power.Const(vmath.LeastExponent64)))
		terms[half] = scale.MulAdd(excess, scale.Sub(bias))
	})
	return at.weighted64(terms[0], terms[1])
}

// rootOfMean is rare if the mean of the powers is so small that terms lost to underflow could count.
func rootOfMean(o outputs) simd.Vec {
	x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
		pivot, weight, bias := plane("Result"), plane("Weight"), o.coefficient("Bias")
		zero, biased := pivot.Const(0), plane("Sum").Div(weight)
		mean := biased.Add(bias)
		exponent := vmath.Log2Of64(mean.Abs(), biased.Sub(mean.Sub(bias))).Mul(o.coefficient("Root"))
		scale, excess := vmath.Exp2Parts(exponent.Max(mean.Const(vmath.LeastExponent64)).Min(mean.Const(-vmath.LeastExponent64)))
		x := scale.MulAdd(excess, scale).Mul(pivot).Or(mean.Sign())

		underflowed := mean.Abs().Less(o.coefficient("Faintest")).Or(mean.Abs().Mul(weight).Less(o.coefficient("Underflow")))
		x = pivot.NotEq(zero).Keep(rareIf(underflowed.Or(vmath.NotFinite(mean)), x))
		return rareIf(vmath.NotFinite(weight), x)
	})
	return rareIf(x.Abs().Eq(x.Const(math.Inf(1))), x)
}
