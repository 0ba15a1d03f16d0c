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
	Squares      = direct("Squares", "folds w·x² into Sum.", wholePowers(2, floored))
	Cubes        = direct("Cubes", "folds w·x³ into Sum.", wholePowers(3, floored))
	FourthPowers = direct("FourthPowers", "folds w·x⁴ into Sum.", wholePowers(4, floored))

	// These are common enough to be spared the floor.
	PlainSquares = direct("PlainSquares", "is Squares with no floor and no weights.", plain(wholePowers(2, unfloored)))
	PlainCubes   = direct("PlainCubes", "is Cubes with no floor and no weights.", plain(wholePowers(3, unfloored)))

	TabledPowers = direct("TabledPowers", "folds w·(x/TablePivot)ᵖ into Sum, by Tables.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), largest},
		Terms: func(at position) terms {
			x := floored(at)
			return terms{at.Weigh(tabledPower(at, x)), {X: x}}
		},
	})

	Reciprocals = direct("Reciprocals", "folds w·reciprocalScale/x into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), largest, smallest},
		Terms: func(at position) terms {
			x := floored(at)
			return terms{at.Weigh(skeleton.Term{X: x.Const(reciprocalScale).Div(x)}), {X: x}, {X: x}}
		},
	})

	// Squaring the mean doubles its error, so the sum is in float64.
	SquareRoots = direct("SquareRoots", "folds w·√x into Sum.", fold{
		Reductions: reductions{skeleton.Sum64("Sum")},
		Terms:      func(at position) terms { return at.Weigh64(floored(at).Sqrt().Widen()) },
	})

	// Whole numbers add up exactly, but would not under weights.
	Logarithms = direct("Logarithms", "folds log₂ x into Lower and Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Lower"), skeleton.Sum32("Sum"), largest, smallest}, Weighted: skeleton.Filled,
		Terms: func(at position) terms {
			x := floored(at)
			whole, fraction := vmath.Log2(x, x.Const(0))
			return terms{{X: whole}, {X: fraction}, {X: x}, {X: x}}
		},
	})

	SquareRoot = directMean("SquareRoot", "finishes Squares.", wholeRoot(simd.Vec.Sqrt))
	CubeRoot   = directMean("CubeRoot", "finishes Cubes.", wholeRoot(func(x simd.Vec) simd.Vec { return vmath.CubeRoot(x.Abs()).Or(x.Sign()) }))
	FourthRoot = directMean("FourthRoot", "finishes FourthPowers.", wholeRoot(func(x simd.Vec) simd.Vec { return x.Sqrt().Sqrt() }))

	TabledRoot = directMean("TabledRoot", "finishes TabledPowers.", func(o outputs) simd.Vec {
		x := root(o, trustedMean(o, o.Number("LeastMean"))).Mul(o.F32(loop.TablePivot))
		bits := o.Plane("Largest").Load()
		return unlessBlank(o, bits, skeleton.NaNIf(notBelow(bits, loop.TablesBelow), x))
	})

	HarmonicMean = directMean("HarmonicMean", "finishes Reciprocals.", func(o outputs) simd.Vec {
		return ofPositives(o, float32(math.NaN()), o.F32(reciprocalScale).Div(trustedMean(o, o.Number("LeastMean"))))
	})

	SquaredMean = directMean("SquaredMean", "finishes SquareRoots. No output needs a second look.", func(o outputs) simd.Vec {
		return narrowedMean(o, func(plane planes) simd.Vec {
			mean := plane("Sum").Div(plane("Weight"))
			return mean.Mul(mean)
		})
	})

	GeometricMean = directMean("GeometricMean", "finishes Logarithms.", func(o outputs) simd.Vec {
		return ofPositives(o, 0x1p126, o.In64(func(plane planes) simd.Vec {
			return vmath.Exp2Of64(plane("Lower").Add(plane("Sum")).Div(plane("Weight")))
		}))
	})
)

// The careful folds of whole powers. The first serves power means and Lehmer means alike.
var (
	WidePowers = define[loop.WidePowers]("WidePowers", "folds w·xᴾ into Sum and w·xᴾ⁻¹ into Lower, in float64.", fold{
		Reductions: reductions{skeleton.Sum64("Sum").Ungated(), skeleton.Sum64("Lower").Ungated()}, Effort: skeleton.Careful,
		Terms: func(at position) terms {
			x, p := simd.Wide{at.KeepOr(floored(at), 0)}.Widen(), at.Number("P")
			lower, raises := simd.Wide{x[0], x[1]}, []simd.Cond{p.GreaterEq(p.Const(3)), p.GreaterEq(p.Const(4))}
			for half := range lower {
				for _, raise := range raises {
					lower[half] = raise.Select(lower[half].Mul(x[half]), lower[half])
				}
				if at.HasWeight() {
					lower[half] = lower[half].Mul(simd.Wide{at.Weight}.Widen()[half])
				}
			}
			return terms{{X: lower[0], Factor: x[0]}, {X: lower[1], Factor: x[1]}, {X: lower[0]}, {X: lower[1]}}
		},
	}.Write)

	WideReciprocals = define[loop.WidePowers]("WideReciprocals", "folds w/x into Sum, in float64. A negative x makes it NaN.", fold{
		Reductions: reductions{skeleton.Sum64("Sum").Ungated()}, Effort: skeleton.Careful,
		Terms: func(at position) terms {
			x := floored(at)
			lo, hi := at.KeepOr(skeleton.NaNIf(x.Less(x.Const(0)), x.Abs()), math.Inf(1)).Widen()
			return at.Weigh64(lo.Const(1).Div(lo), hi.Const(1).Div(hi))
		},
	}.Write)

	WideHarmonicMean = define[loop.WideMean]("WideHarmonicMean", "settles the rare outputs as Weight/Sum.", skeleton.Settle(func(o outputs) simd.Vec {
		return narrowedMean(o, func(plane planes) simd.Vec { return plane("Weight").Div(plane("Sum")) })
	}))

	WideRoot = define[loop.WideMean]("WideRoot", "settles the rare outputs as (Sum/Weight)^Root.", skeleton.Settle(func(o outputs) simd.Vec {
		return narrowedMean(o, func(plane planes) simd.Vec {
			mean := plane("Sum").Div(plane("Weight"))
			x := vmath.Exp2Of64(vmath.Log2Of64(mean.Abs(), mean.Const(0)).Mul(o.Number("Root"))).Or(mean.Sign())
			return vmath.NotFinite(mean).Or(mean.Eq(mean.Const(0))).Select(mean, x)
		})
	}))
)

// reciprocalScale keeps the reciprocal of a huge value from being subnormal, which is slow.
const reciprocalScale = 16

var largest, smallest = skeleton.UnsignedMax("Largest"), skeleton.UnsignedMin("Least")

func direct(name, doc string, f fold) Loop { return define[loop.DirectPowers](name, doc, f.Write) }

func directMean(name, doc string, result func(o outputs) simd.Vec) Loop {
	return define[loop.DirectMean](name, doc, skeleton.Finish(result))
}

func floored(at position) simd.Vec { return at.X.Max(at.Number("Floor")) }

func unfloored(at position) simd.Vec { return at.X }

func plain(f fold) fold {
	f.Weighted = skeleton.Never
	return f
}

// normalProduct is x·y, kept from becoming subnormal as a seeded sum is.
func normalProduct(x, y simd.Vec) simd.Vec { return x.MulAdd(y, x.Const(0x1p-126)) }

func wholePowers(p int, base func(position) simd.Vec) fold {
	return fold{
		Reductions: reductions{skeleton.Sum32("Sum").Seeded(), skeleton.Bitwise("Largest", 0, simd.Vec.Or)}, Effort: skeleton.Light,
		Terms: func(at position) terms {
			x := base(at)
			square := normalProduct(x, x)
			power := terms{2: {X: x, Factor: x}, 3: {X: square, Factor: x}, 4: {X: square, Factor: square}}[p]
			if at.HasWeight() { // the weight joins the factor that is furthest from underflow
				power = skeleton.Term{X: power.Factor.Mul(at.Weight), Factor: power.X}
			}
			return terms{power, {X: x}}
		},
	}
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

func wholeRoot(root func(simd.Vec) simd.Vec) func(o outputs) simd.Vec {
	return func(o outputs) simd.Vec {
		return unlessBlank(o, o.Plane("Largest").Load().And(o.U32(math.MaxInt32)), root(trustedMean(o, o.Number("LeastMean"))))
	}
}

// trustedMean is Sum/Weight, or NaN if it is beyond float32, or if that or the sum is too small to trust.
func trustedMean(o outputs, least simd.Vec) simd.Vec {
	mean := o.In64(func(plane planes) simd.Vec { return plane("Sum").Div(plane("Weight")) })
	faint := narrowed(o, "Sum").Abs().Less(leastSum(o, o.Number("LeastEach"))).Or(mean.Abs().Less(least))
	return skeleton.NaNIf(faint, finiteOrNaN(mean))
}

// leastSum is so much for each of a sum's loop.Terms, and enough that their seeds and what underflow took from them do not show.
func leastSum(o outputs, each simd.Vec) simd.Vec {
	n := o.Number("Len").Var()
	o.IfGiven("Lens", func() { n.Set(narrowed(o, "Lens")) })
	return n.Add(o.F32(simd.WideLanes)).Mul(o.F32(0x1p-100)).Max(n.Mul(each))
}

// root is |x|^Root for a normal x, with its sign. It is NaN where x is.
func root(o outputs, x simd.Vec) simd.Vec {
	whole, fraction := vmath.Log2(x.Abs(), x.Const(0))
	power := scaledExp2(func(field string) simd.Vec { return o.Number("Root." + field) }, whole, fraction)
	return skeleton.NaNIf(x.IsNaN(), power.X.Mul(power.Factor).Or(x.Sign()))
}

// unlessBlank is x, except for values that are all zeros, or all at the floor. Their mean is known, however their powers fared.
func unlessBlank(o outputs, largest, x simd.Vec) simd.Vec {
	blank := largest.Max(o.Number("Blank").As(simd.U32)).Eq(o.Number("Blank").As(simd.U32))
	return blank.Select(largest.NotEq(o.U32(0)).Keep(o.Number("Eps")), x)
}

// ofPositives is x if all values are normal and positive, with bits below a limit's. It is 0 if the least is 0 or none counts,
// and otherwise rare.
func ofPositives(o outputs, limit float32, x simd.Vec) simd.Vec {
	least := o.Plane("Least").Load()
	counts := least.As(simd.I32).Greater(o.I32(0)).And(narrowed(o, "Weight").NotEq(o.F32(0)))
	x = counts.Keep(notBelow(least, 0x1p-126).Select(x, x.Const(math.NaN())))
	return skeleton.NaNIf(notBelow(o.Plane("Largest").Load(), limit), x)
}

// notBelow holds for the bits of a float that is negative, NaN or at least limit.
func notBelow(bits simd.Vec, limit float32) simd.Cond {
	l := bits.Builder().U32(math.Float32bits(limit))
	return bits.Min(l).Eq(l)
}

// narrowedMean rounds a mean of float32 that was worked out in float64, which only its error can carry past their range.
// It is 0 where Weight is.
func narrowedMean(o outputs, mean func(plane planes) simd.Vec) simd.Vec {
	return o.In64(func(plane planes) simd.Vec {
		x := mean(plane)
		clamped := x.Min(x.Const(math.MaxFloat32)).Max(x.Const(-math.MaxFloat32))
		return plane("Weight").NotEq(x.Const(0)).Keep(vmath.NotFinite(x).Select(x, clamped))
	})
}
