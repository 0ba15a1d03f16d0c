package loops

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// These folds take the powers of values as they are, in one pass. Each notes what it saw,
// so that an output whose values are out of its range can be marked rare.
var (
	Squares = defineFold("Squares", "folds w·x² into Sum, and x into Seen.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), bitsSeen}, Light: true, ZeroAddsNothing: true,
		Terms: func(at position) terms { return terms{at.Weigh(skeleton.Term{X: at.X, Factor: at.X}), {X: at.X}} },
	})

	Cubes = defineFold("Cubes", "folds w·x³ into Sum, and x into Seen.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), bitsSeen}, Light: true, ZeroAddsNothing: true,
		Terms: func(at position) terms { return cubeTerms(at, at.X) },
	})

	FlooredCubes = defineFold("FlooredCubes", "is Cubes of max(x, Floor).", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), bitsSeen}, Light: true,
		Terms: func(at position) terms { return cubeTerms(at, floored(at)) },
	})

	TabledPowers = defineFold("TabledPowers", "folds w·(x/TablePivot)ᵖ into Sum by Tables, and x into Largest, for x = max(x, Floor).", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), largestBits},
		Terms: func(at position) terms {
			x := floored(at)
			return terms{at.Weigh(tabledPower(at, x)), {X: x}}
		},
	})

	Reciprocals = defineFold("Reciprocals", "folds w/x into Sum, and x into Largest.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), largestBits},
		Terms:      func(at position) terms { return terms{at.Weigh(skeleton.Term{X: at.Constant(1).Div(at.X)}), {X: at.X}} },
		Pair: func(first, second position) terms { // one division serves both
			x, y := first.X, second.X
			return terms{{X: x.Add(y).Div(x.Mul(y))}, {X: x.As(simd.U32).Max(y.As(simd.U32))}}
		},
	})

	// Squaring the mean doubles its error. The bound has room for that because a fold with Pair rounds 15 times at most.
	SquareRoots = defineFold("SquareRoots", "folds w·√x into Sum. A negative x makes that NaN, or shows in Largest.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), largestBits}, ZeroAddsNothing: true,
		Terms: func(at position) terms { return terms{at.Weigh(skeleton.Term{X: at.X.Sqrt()}), {X: at.X}} },
		Pair: func(first, second position) terms { // the multipliers work out one root while the divider works out the other
			return terms{{X: first.X.Sqrt().Add(vmath.SqrtByProducts(second.X, second.Constant))}, {X: second.X}}
		},
	})

	// The whole parts add up exactly, but would not under weights. So this takes weights only to skip holes.
	Logarithms = defineFold("Logarithms", "folds log₂ x into Wholes and Sum, and x into Largest and Least.", fold{
		Reductions: reductions{skeleton.Sum32("Wholes"), skeleton.Sum32("Sum"), largestBits, leastBits},
		Terms: func(at position) terms {
			whole, fraction := vmath.Log2(at.X, at.X.Const(0))
			return terms{{X: whole}, {X: fraction}, {X: at.X}, {X: at.X}}
		},
	})

	LehmerSquares = defineFold("LehmerSquares", "folds x into Weight and Largest, and x² into Sum.", fold{
		Reductions: lehmerSums, Light: true, ZeroAddsNothing: true,
		Terms: func(at position) terms { return lehmerTerms(at, at.X) },
	})

	LehmerTabled = defineFold("LehmerTabled", "folds the power e of x, by Tables, into Weight, e·x into Sum, and x into Largest.", fold{
		Reductions: lehmerSums,
		Terms: func(at position) terms {
			e := tabledPower(at, at.X)
			return lehmerTerms(at, e.X.Mul(e.Factor))
		},
	})
)

// The loops that finish those folds.
var (
	SquareRoot = definePowerMean("SquareRoot", "finishes Squares.", func(o outputs) simd.Vec {
		return unlessAtFloor(o, magnitudesSeen(o), trustedMean(o).Sqrt())
	})

	CubeRoot = definePowerMean("CubeRoot", "finishes Cubes and FlooredCubes.", func(o outputs) simd.Vec {
		mean := trustedMean(o)
		return unlessAtFloor(o, magnitudesSeen(o), vmath.CubeRoot(mean.Abs()).Or(mean.Sign()))
	})

	TabledRoot = definePowerMean("TabledRoot", "finishes TabledPowers.", func(o outputs) simd.Vec {
		largest, x := o.Plane("Largest").Load(), toPower(trustedMean(o), o.Number("Root.High"), o.Number("Root.Low"))
		return unlessAtFloor(o, largest, skeleton.NaNIf(notBelow(largest, loop.TablesBelow), x.Mul(o.F32(loop.TablePivot))))
	})

	// The product of two values is normal if both are within 2⁶⁰ of 1. A smaller one shows in Sum.
	HarmonicMean = definePowerMean("HarmonicMean", "finishes Reciprocals.", func(o outputs) simd.Vec {
		outside := notBelow(o.Plane("Largest").Load(), 0x1p60).Or(narrowed(o, "Sum").Greater(o.F32(0x1p60)))
		return skeleton.NaNIf(outside, o.F32(1).Div(trustedMean(o)))
	})

	SquaredMean = definePowerMean("SquaredMean", "finishes SquareRoots.", func(o outputs) simd.Vec {
		x := o.In64(func(plane planes) simd.Vec {
			mean := plane("Sum").Div(plane("Divisor"))
			return mean.Mul(mean)
		})
		sum := narrowed(o, "Sum")
		faint := x.Less(o.F32(0x1p-80)).Or(sum.Less(o.Number("LeastSum"))) // SqrtByProducts falls short for the least values
		zeros := sum.Eq(o.F32(0)).And(o.Plane("Largest").Load().Eq(o.U32(0)))
		return skeleton.NaNIf(anyNegative(o).Or(faint.AndNot(zeros)), finiteOrNaN(x))
	})

	GeometricMean = definePowerMean("GeometricMean", "finishes Logarithms. It is 0 if a value is, and rare unless the others are normal.", func(o outputs) simd.Vec {
		least, x := o.Plane("Least").Load(), o.In64(func(plane planes) simd.Vec {
			return vmath.Exp2Of64(plane("Wholes").Add(plane("Sum")).Div(plane("Divisor")))
		})
		x = least.NotEq(o.U32(0)).Keep(skeleton.NaNIf(notBelow(least, 0x1p-126).Not(), x))
		return skeleton.NaNIf(notBelow(o.Plane("Largest").Load(), 0x1p126), x)
	})

	LehmerMean = definePowerMean("LehmerMean", "finishes LehmerSquares and LehmerTabled.", func(o outputs) simd.Vec {
		largest, least := o.Plane("Largest").Load(), narrowed(o, "Divisor").Mul(o.Number("LeastMean"))
		faint := narrowed(o, "Weight").Less(least).Or(narrowed(o, "Sum").Less(narrowed(o, "Divisor").Mul(o.F32(loop.FaintestMean))))
		x := o.In64(func(plane planes) simd.Vec { return plane("Sum").Div(finiteOrNaN(plane("Weight"))) })
		return largest.NotEq(o.U32(0)).Keep(skeleton.NaNIf(faint.Or(notBelow(largest, loop.TablesBelow)), finiteOrNaN(x)))
	})
)

func floored(at position) simd.Vec { return at.X.Max(at.Number("Floor")) }

// cubeTerms gives the weight to x and not to its square, which is nearer to underflow.
func cubeTerms(at position, x simd.Vec) terms {
	return terms{at.Weigh(skeleton.Term{X: x, Factor: x.Mul(x)}), {X: x}}
}

// A Lehmer mean is Σe·x/Σe for the weights e = xᵖ⁻¹.
var lehmerSums = reductions{skeleton.Sum32("Sum"), skeleton.Sum32("Weight"), largestBits}

func lehmerTerms(at position, e simd.Vec) terms {
	return terms{{X: e, Factor: at.X}, {X: e}, {X: at.X}}
}

// tabledPower looks up the power of x's exponent, three bits at a time, and takes that of its mantissa from a polynomial.
func tabledPower(at position, x simd.Vec) skeleton.Term {
	bits := x.As(simd.U32).Max(x.Const(loop.TablesFrom).As(simd.U32))
	mantissa := bits.And(bits.Const(1<<23 - 1)).Or(x.Const(1)).As(simd.F32)
	var c [len(loop.PowerTables{}.Mantissa)]simd.Vec
	for i := range c {
		c[i] = at.Number(fmt.Sprint("Tables.Mantissa.", i))
	}
	ofMantissa := vmath.Horner(mantissa, c[:])
	return skeleton.Term{X: at.Table("Tables.Coarse")(bits.Shr(26)).Mul(at.Table("Tables.Fine")(bits.Shr(23))), Factor: ofMantissa}
}

// definePowerMean is a loop whose result is 0 where Divisor is, and rare where that is NaN.
func definePowerMean(name, doc string, result func(o outputs) simd.Vec) Loop {
	return defineFinish(name, doc, func(o outputs) simd.Vec {
		divisor := narrowed(o, "Divisor")
		return divisor.NotEq(o.F32(0)).Keep(skeleton.NaNIf(divisor.IsNaN(), result(o)))
	})
}

// trustedMean is Sum/Divisor, or NaN if it is beyond float32, or if it or the sum is too small to trust.
func trustedMean(o outputs) simd.Vec {
	mean := o.In64(func(plane planes) simd.Vec { return plane("Sum").Div(plane("Divisor")) })
	faint := narrowed(o, "Sum").Abs().Less(o.Number("LeastSum")).Or(mean.Abs().Less(o.Number("LeastMean")))
	return skeleton.NaNIf(faint, finiteOrNaN(mean))
}

// toPower is x^(high + low), for a normal positive x and a power of at most 1. It is NaN where x is, and from 2¹²⁶ up.
func toPower(x, high, low simd.Vec) simd.Vec {
	whole, fraction := vmath.Log2(x, x.Const(0))
	log := whole.Add(fraction)
	lost := whole.Sub(log).Add(fraction)
	return skeleton.NaNIf(x.Less(x.Const(0x1p126)).Not(), vmath.Exp2(log, high, [2]simd.Vec{log, low}, [2]simd.Vec{lost, high}))
}

func magnitudesSeen(o outputs) simd.Vec { return o.Plane("Seen").Load().And(o.U32(math.MaxInt32)) }

// unlessAtFloor is x, except where the bits of the values say that all are zeros or all are at Floor.
// Their mean is known, however their powers fared.
func unlessAtFloor(o outputs, bits, x simd.Vec) simd.Vec {
	floor := o.Number("Floor").Max(o.F32(0)).As(simd.U32)
	return bits.Eq(floor).Select(o.Number("AtFloor"), x)
}

// notBelow holds for the bits of a float that is negative, NaN or at least limit.
func notBelow(bits simd.Vec, limit float32) simd.Cond {
	l := bits.Builder().U32(math.Float32bits(limit))
	return bits.Min(l).Eq(l)
}
