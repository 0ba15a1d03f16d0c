package main

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	for p := 1; p <= 4; p++ {
		defineSweep(fmt.Sprint("Powers", p), fmt.Sprintf("folds w·max(x, Floor)^%d into Sum, and the bits of the base into Bits.", p), sweep{
			folds: []fold{sum32("Sum"), bitsSeen}, light: true,
			terms: func(b *simd.Builder) func(spot) []term {
				floor := b.Field("Floor").Splat()
				return func(at spot) []term {
					x := at.x.Max(floor)
					t := wholePower(x, p)
					return []term{at.weighted(t.x, t.factor), {x: x}}
				}
			},
		})
	}

	defineResult("UnitPivot", "is 1, and 0 where Bits has seen only zeros.", func(o outputs) simd.Vec {
		return o.plane("Bits").Load().Shl(1).NotEq(o.b.U32(0)).Keep(o.b.F32(1))
	})

	defineSweep("TabledPowers", "folds w·(max(x, Floor)/pivot)^p into Sum by Tables, and the bits of the base into UnsignedMax.", sweep{
		folds: []fold{sum32("Sum"), unsignedMax("UnsignedMax")}, terms: tabledPowers,
	})

	defineResult("TablePivot", "is the pivot of TabledPowers: 0 if all values are, and rare if one is beyond the tables.", func(o outputs) simd.Vec {
		bits, limit := o.plane("UnsignedMax").Load(), o.b.F32(loop.TablesBelow).As(simd.U32)
		return bits.NotEq(bits.Const(0)).Keep(rareIf(bits.Min(limit).Eq(limit), o.b.F32(loop.TablePivot)))
	})

	defineResult("Pivot", "is the magnitude with the largest power, from Extremes. It also sets Whole and Fraction.", pivot)

	defineSweep("ScaledPowers", "folds w·(max(x, Floor)/pivot)^Scale into Sum, for |Scale| ≥ 1 and no negative base.", scaledPowers(false))
	defineSweep("SignedPowers", "is ScaledPowers for a whole power of values of either sign.", scaledPowers(true))

	defineSweep("GentlePowers", "folds w·((max(x, Floor)/pivot)^Power − Bias) into Sum, in float64.", sweep{
		folds: []fold{sum64("Sum")},
		terms: func(b *simd.Builder) func(spot) []term {
			floor, power, bias := b.Field("Floor").Splat(), b.Field("Power").Splat(), b.Field("Bias").Splat()
			return func(at spot) []term {
				terms := powers64(at, raised(at.x, floor), power, bias)
				return at.weighted64(terms[0], terms[1])
			}
		},
	})

	defineResult("Root", "is Result·(Sum/Weight + Bias)^Root, with the sign kept.", rootOfMean)
}

// wholePower is xᵖ, for p from 1 to 4.
func wholePower(x simd.Vec, p int) term {
	square := x.Mul(x)
	return []term{1: {x: x}, 2: {x, x}, 3: {square, x}, 4: {square, square}}[p]
}

// tabledPowers looks up the power of x's exponent, three bits at a time, and takes that of its mantissa from a polynomial.
func tabledPowers(b *simd.Builder) func(spot) []term {
	floor, coarse, fine := b.Field("Floor").Splat(), b.Field("Tables.Coarse").Lookup(), b.Field("Tables.Fine").Lookup()
	var c [len(loop.PowerTables{}.Mantissa)]simd.Vec
	for i := range c {
		c[i] = b.Field("Tables.Mantissa").At(i).Splat()
	}
	return func(at spot) []term {
		x := at.x.Max(floor)
		bits := x.As(simd.U32).Max(b.F32(loop.TablesFrom).As(simd.U32))
		mantissa := bits.And(b.U32(1<<23 - 1)).Or(b.F32(1)).As(simd.F32)
		ofMantissa := c[len(c)-1]
		for i := len(c) - 2; i >= 0; i-- {
			ofMantissa = ofMantissa.MulAdd(mantissa, c[i])
		}
		return []term{at.weighted(coarse(bits.Shr(26)).Mul(fine(bits.Shr(23))), ofMantissa), {x: x}}
	}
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
	whole, fraction := log2(x, b.F32(0))
	o.plane("Whole").Store(whole)
	o.plane("Fraction").Store(fraction.Neg())

	under := func(x, limit simd.Vec) simd.Cond { return x.Less(limit).And(x.NotEq(b.F32(0))) }
	rare := s.hasNaN.Or(notFinite(largest)).Or(under(least, smallest)).Or(under(x, b.F32(0x1p-126)))
	return s.empty.Not().Keep(rareIf(rare, x))
}

// scaledPowers keeps log₂(x/pivot) in two floats, so that no term loses digits however far below the pivot it is.
// It reads a zero as 2⁻¹²⁷, which moves a mean with |p| ≥ 1 by no more than that.
func scaledPowers(signed bool) sweep {
	return sweep{folds: []fold{sum32("Sum")}, terms: func(b *simd.Builder) func(spot) []term {
		floor, odd := b.Field("Floor").Splat(), b.Field("Odd").Splat()
		scale, rest, least, most := b.Field("Scale").Splat(), b.Field("ScaleRest").Splat(), b.Field("Least").Splat(), b.Field("Most").Splat()
		return func(at spot) []term {
			x := raised(at.x, floor)
			whole, fraction := log2(map[bool]simd.Vec{false: x, true: x.Abs()}[signed], at.param("Fraction"))
			whole = whole.Sub(at.param("Whole"))
			y := whole.Add(fraction)
			lost := whole.Sub(y).Add(fraction)
			y = y.Max(least).Min(most)
			power, mantissa := exp2Factors(y, scale, [2]simd.Vec{y, rest}, [2]simd.Vec{lost, scale})
			if signed {
				power = power.Or(x.And(odd))
			}
			return []term{at.weighted(power, mantissa)}
		}
	}}
}

// powers64 is (x/pivot)^power − bias for each half of x, which is not negative, and exactly −bias for a zero.
func powers64(at spot, x, power, bias simd.Vec) simd.Wide {
	whole, fraction := log2Exactly(x, at.param("Fraction"))
	wholes, terms := simd.Wide{whole.Sub(at.param("Whole"))}.Widen(), simd.Wide{fraction}.Widen()
	for half, fraction := range terms {
		scale, excess := exp2Parts(wholes[half].Add(fraction).Mul(power).Max(power.Const(leastExponent64)))
		terms[half] = scale.MulAdd(excess, scale.Sub(bias))
	}
	return terms
}

// rootOfMean is rare if the mean of the powers is so small that terms lost to underflow could count.
func rootOfMean(o outputs) simd.Vec {
	x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
		pivot, weight, bias := plane("Result"), plane("Weight"), o.coefficient("Bias")
		zero, biased := pivot.Const(0), plane("Sum").Div(weight)
		mean := biased.Add(bias)
		exponent := log2Of64(mean.Abs(), biased.Sub(mean.Sub(bias))).Mul(o.coefficient("Root"))
		scale, excess := exp2Parts(exponent.Max(mean.Const(leastExponent64)).Min(mean.Const(-leastExponent64)))
		x := scale.MulAdd(excess, scale).Mul(pivot).Or(mean.Sign())

		underflowed := mean.Abs().Less(o.coefficient("Faintest")).Or(mean.Abs().Mul(weight).Less(o.coefficient("Underflow")))
		x = pivot.NotEq(zero).Keep(rareIf(underflowed.Or(notFinite(mean)), x))
		return rareIf(notFinite(weight), x)
	})
	return rareIf(x.Abs().Eq(x.Const(math.Inf(1))), x)
}
