package legacy

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// These loops take the powers of values as they are, in one pass. Each notes what it saw,
// so that an output whose values are out of its range can be marked rare.

func releasedPowerDirect() {
	for p := 2; p <= 4; p++ {
		defineSweep(fmt.Sprint("FlooredPowers", p), fmt.Sprintf("folds w·max(x, Floor)^%d into Sum, and the bits of the base into Bits.", p),
			wholePowers(p, spot.floored))
		if p < 4 { // common enough to be spared an instruction
			defineSweep(fmt.Sprint("Powers", p), fmt.Sprintf("is FlooredPowers%d without the floor.", p), wholePowers(p, spot.unfloored))
		}
	}

	defineSweep("FlooredTabledPowers", "folds w·(max(x, Floor)/pivot)^p into Sum by Tables, and the bits of the base into UnsignedMax.",
		tabledPowers(spot.floored))
	defineSweep("TabledPowers", "is FlooredTabledPowers without the floor.", tabledPowers(spot.unfloored))

	defineResult("TablePivot", "is the pivot of TabledPowers: 0 if all values are, and rare if one is beyond the tables.", func(o outputs) simd.Vec {
		bits := o.plane("UnsignedMax").Load()
		return bits.NotEq(bits.Const(0)).Keep(rareIf(notBelow(bits, loop.TablesBelow), o.b.F32(loop.TablePivot)))
	})

	defineSweep("Reciprocals", "folds w/max(x, Floor) into Sum, and the bits of the base into UnsignedMin and UnsignedMax.", sweep{
		folds: []fold{sum32("Sum"), unsignedMin, unsignedMax("UnsignedMax")},
		terms: func(at spot) []term {
			x := at.floored()
			return []term{at.weighted(x.Const(1).Div(x), simd.Vec{}), {x: x}, {x: x}}
		},
	})

	// The square of the mean doubles its error, so the sum is in float64.
	defineSweep("SquareRoots", "folds w·√max(x, Floor) into Sum.", sweep{
		folds: []fold{sum64("Sum")},
		terms: func(at spot) []term { return at.weighted64(at.floored().Sqrt().Widen()) },
	})

	defineResult("SquaredQuotient", "is (Sum/Weight)², and 0 where Weight is.", func(o outputs) simd.Vec {
		x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
			mean := plane("Sum").Div(plane("Weight"))
			return plane("Weight").NotEq(mean.Const(0)).Keep(mean.Mul(mean))
		})
		return rareIf(vmath.NotFinite(x), x)
	})

	// Whole numbers add up exactly, but not under weights, which this loop takes only as a mask.
	defineSweep("Logarithms", "folds log₂ max(x, Floor) into Exponents and Sum, and the bits of the base into UnsignedMin and UnsignedMax.", sweep{
		folds: []fold{sum32("Exponents"), sum32("Sum"), unsignedMin, unsignedMax("UnsignedMax")},
		terms: func(at spot) []term {
			x := at.floored()
			whole, fraction := vmath.Log2(x, x.Const(0))
			return []term{{x: whole}, {x: fraction}, {x: x}, {x: x}}
		},
	})

	defineResult("PositivePivot", "is 1 if all values are normal, positive and not huge; 0 if the least is 0 or there is none; and else rare.", positivePivot)

	defineResult("Antilogarithm", "is 2^((Exponents + Sum)/Weight), unless PositivePivot is 0 or rare.", func(o outputs) simd.Vec {
		pivot := positivePivot(o)
		return pivot.Greater(o.b.F32(0)).Select(o.in64(func(plane func(string) simd.Vec) simd.Vec {
			scale, excess := vmath.Exp2Parts(plane("Exponents").Add(plane("Sum")).Div(plane("Weight")))
			return scale.MulAdd(excess, scale)
		}), pivot)
	})
}

func wholePowers(p int, base func(spot) simd.Vec) sweep {
	return sweep{
		folds: []fold{sum32("Sum"), bitsSeen}, light: true,
		terms: func(at spot) []term {
			x := base(at)
			square := x.Mul(x)
			power := []term{2: {x, x}, 3: {square, x}, 4: {square, square}}[p]
			return []term{at.weighted(power.x, power.factor), {x: x}}
		},
	}
}

// notBelow holds for the bits of a float that is negative, NaN or at least limit.
func notBelow(bits simd.Vec, limit float32) simd.Cond {
	l := bits.Builder().U32(math.Float32bits(limit))
	return bits.Min(l).Eq(l)
}

func positivePivot(o outputs) simd.Vec {
	b, least := o.b, o.plane("UnsignedMin").Load()
	pivot := least.As(simd.I32).Greater(b.I32(0)).Keep(notBelow(least, 0x1p-126).Select(b.F32(1), b.F32(float32(math.NaN()))))
	return rareIf(notBelow(o.plane("UnsignedMax").Load(), 0x1p126), pivot)
}

func tabledPowers(base func(spot) simd.Vec) sweep {
	return sweep{
		folds: []fold{sum32("Sum"), unsignedMax("UnsignedMax")},
		terms: func(at spot) []term {
			x := base(at)
			return []term{at.weighted(tabledPower(at, x)), {x: x}}
		},
	}
}

// tabledPower looks up the power of x's exponent, three bits at a time, and takes that of its mantissa from a polynomial.
func tabledPower(at spot, x simd.Vec) (ofExponent, ofMantissa simd.Vec) {
	bits := x.As(simd.U32).Max(x.Const(loop.TablesFrom).As(simd.U32))
	mantissa := bits.And(bits.Const(1<<23 - 1)).Or(x.Const(1)).As(simd.F32)
	var c [len(loop.PowerTables{}.Mantissa)]simd.Vec
	for i := range c {
		c[i] = at.coefficient(fmt.Sprint("Tables.Mantissa.", i))
	}
	ofMantissa = vmath.Horner(mantissa, c[:])
	return at.table("Tables.Coarse")(bits.Shr(26)).Mul(at.table("Tables.Fine")(bits.Shr(23))), ofMantissa
}
