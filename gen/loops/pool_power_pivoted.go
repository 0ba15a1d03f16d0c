package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// These divide each value by its output's pivot, so that no power exceeds 1. The exact ones have no rare values.
var (
	FindPivot = define[loop.FindPivot]("FindPivot", "sets Whole and Fraction from Ranges.", func(b *simd.Builder) {
		skeleton.EachOutput(b, func(o outputs) {
			whole, fraction := logOfBase(o.Number, pivotOf(o).size)
			o.Plane("Whole").Store(whole)
			o.Plane("Fraction").Store(fraction)
		})
	})

	// This reads a zero as 2⁻¹²⁷, which beside a pivot that is not rare moves no mean with |p| ≥ 1.
	ScaledPowers = pivoted("ScaledPowers", "folds w·(x/pivot)ᵖ into Sum, for |p| ≥ 1.", fold{
		Reductions: reductions{skeleton.Sum32("Sum").Seeded()},
		Terms: func(at position) terms {
			x := raised(at.X, at.Number("Floor"))
			whole, fraction := vmath.Log2(x.Abs(), at.Param("Fraction").Neg())
			power := scaledExp2(at.Number, whole.Sub(at.Param("Whole")), fraction)
			// A light weight times a small power of two would be subnormal, so it goes with the mantissa.
			return terms{at.Weigh(skeleton.Term{X: power.Factor, Factor: power.X.Or(x.And(at.Number("Odd")))})}
		},
	})

	ExactPowers = pivoted("ExactPowers", "folds w·((x/pivot)^Power − Bias) into Sum, in float64. No x is negative.", fold{
		Reductions: reductions{skeleton.Sum64("Sum")},
		Terms: func(at position) terms {
			whole, fraction := logOverPivot(at, raised(at.X, at.Number("Floor")))
			powers := exactPowers(at, whole, fraction, at.Number("Bias"))
			return at.Weigh64(powers[0], powers[1])
		},
	})

	CarefulPowers = pivoted("CarefulPowers", "is ExactPowers of either sign, with no Bias. It folds the same terms times x into Moment.", fold{
		Reductions: reductions{skeleton.Sum64("Sum").Ungated(), skeleton.Sum64("Moment").Ungated()}, Effort: skeleton.Careful,
		Terms: func(at position) terms {
			x := raised(at.X, at.Number("Floor"))
			whole, fraction := logOverPivot(at, x.Abs())
			powers := exactPowers(at, at.KeepOr(whole, 0), at.KeepOr(fraction, 0), at.X.Builder().F64(0))
			factor := x.Const(1).Or(x.And(at.Number("Odd")))
			if at.HasWeight() {
				factor = factor.Mul(at.Weight)
			}
			lo, hi := at.KeepOr(factor, 0).Widen()
			lo, hi = powers[0].Mul(lo), powers[1].Mul(hi)
			xLo, xHi := at.KeepOr(x.Min(x.Const(math.MaxFloat32)), 0).Widen()
			return terms{{X: lo}, {X: hi}, {X: lo, Factor: xLo}, {X: hi, Factor: xHi}}
		},
	})

	ScaledRoot = define[loop.PivotedMean]("ScaledRoot", "finishes ScaledPowers.", skeleton.Finish(func(o outputs) simd.Vec {
		p := pivotOf(o)
		x := root(o, trustedMean(o, o.F32(0x1p-96))).Mul(p.size)
		return p.settle(o, skeleton.NaNIf(p.size.Less(o.F32(0x1p-100)).Or(vmath.NotFinite(p.largest)), p.within(x)))
	}))

	ExactRoot = define[loop.PivotedMean]("ExactRoot", "settles the rare outputs from ExactPowers.", skeleton.Settle(func(o outputs) simd.Vec {
		p := pivotOf(o)
		x := o.In64(func(plane planes) simd.Vec {
			biased, bias := plane("Sum").Div(plane("Weight")), o.Number("Bias")
			mean := biased.Add(bias)
			log := vmath.Log2Of64(mean.Abs(), biased.Sub(mean.Sub(bias)))
			x := vmath.Exp2Of64(log.MulAdd(o.Number("WideRoot"), plane("Whole").Add(plane("Fraction"))))
			return mean.NotEq(mean.Const(0)).Or(o.Number("WideRoot").Less(mean.Const(0))).Keep(x.Or(mean.Sign()))
		})
		odd := o.Number("Odd").NotEq(o.U32(0))
		x = p.within(odd.Select(x, x.Abs()))
		return p.settle(o, p.size.Greater(o.F32(math.MaxFloat32)).Select(odd.Select(p.min.Add(p.max), p.size), x))
	}))
)

func pivoted(name, doc string, f fold) Loop { return define[loop.PivotedPowers](name, doc, f.Write) }

// raised is max(x, floor) for a floor that is +0 or more, and x for the floor −0. It is the same for both zeros on every target.
func raised(x, floor simd.Vec) simd.Vec { return x.As(simd.I32).Max(floor.As(simd.I32)).As(simd.F32) }

// logOfBase is the logarithm of any magnitude, by the fields of loop.Base. That of 0 is −Inf, unless there is a floor.
func logOfBase(number func(field string) simd.Vec, size simd.Vec) (whole, fraction simd.Vec) {
	whole, fraction = vmath.Log2OfSubnormals(size, size.Const(0))
	whole = size.Greater(size.Const(math.MaxFloat32)).Select(size, whole)
	atFloor := size.LessEq(number("Below"))
	return atFloor.Select(number("FloorWhole"), whole), atFloor.Select(number("FloorFraction"), fraction)
}

// scaledExp2 is 2^((whole + fraction)·p), for the p of a loop.Exponent. It keeps the logarithm in two floats,
// so that no power loses digits however large that is.
func scaledExp2(number func(field string) simd.Vec, whole, fraction simd.Vec) skeleton.Term {
	y := whole.Add(fraction)
	lost := whole.Sub(y).Add(fraction)
	y, scale := y.Max(number("Least")).Min(number("Most")), number("Scale")
	power, mantissa := vmath.Exp2Factors(y, scale, [2]simd.Vec{y, number("ScaleRest")}, [2]simd.Vec{lost, scale})
	return skeleton.Term{X: power, Factor: mantissa}
}

// logOverPivot is log₂(x/pivot).
func logOverPivot(at position, x simd.Vec) (whole, fraction simd.Vec) {
	whole, fraction = logOfBase(at.Number, x)
	return whole.Sub(at.Param("Whole")), fraction.Sub(at.Param("Fraction"))
}

// exactPowers is 2^((whole + fraction)·Power) − bias, in float64.
func exactPowers(at position, whole, fraction, bias simd.Vec) simd.Wide {
	wholes, powers := simd.Wide{whole}.Widen(), simd.Wide{fraction}.Widen()
	bias.Builder().Interleave(2, func(half int) {
		scale, excess := vmath.Exp2Parts(wholes[half].Add(powers[half]).Mul(at.Number("Power")).Max(bias.Const(vmath.LeastExponent64)))
		powers[half] = scale.MulAdd(excess, scale.Sub(bias))
	})
	return powers
}

// A pivot is what the range of an output's values, raised to the floor, says of their mean.
type pivot struct {
	valueRange
	largest, size simd.Vec // of any value, and of the pivot
	signed        simd.Cond
}

func pivotOf(o outputs) pivot {
	p := pivot{valueRange: rangeOf(o), signed: o.Holds("Signed")}
	p.min, p.max = raised(p.min, o.Number("Floor")), raised(p.max, o.Number("Floor"))
	p.largest = p.min.Abs().Max(p.max.Abs())
	p.size = o.Holds("Lowest").Select(p.min.Abs(), p.largest)
	return p
}

// within holds a mean to the range of its values, which rounding may have left.
func (p pivot) within(x simd.Vec) simd.Vec {
	least := p.min.Greater(x.Const(0)).Keep(p.min)
	return x.Abs().Max(least).Min(p.largest).Or(x.Sign())
}

// settle is x, unless the values alone decide: there are none, one is NaN or negative and may not be, or the pivot is 0.
func (p pivot) settle(o outputs, x simd.Vec) simd.Vec {
	x = o.Plane("Whole").Load().Greater(o.F32(float32(math.Inf(-1)))).Keep(x)
	return p.empty.Not().Keep(skeleton.NaNIf(p.hasNaN.Or(p.min.Less(o.F32(0)).AndNot(p.signed)), x))
}
