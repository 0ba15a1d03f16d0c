package loops

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// In these folds, x is first raised to Floor, and w is multiplied by WeightScale.

// A logarithm and an exponential in one loop would make too long a chain for the CPU to overlap with the next.
var Halvings64 = define64("Halvings64", "writes h to Out, where 2^−|h| is r^P for r = |x|/(Centre·2^Shift), and h has the sign of that power. No r^P is above 1.", fold64{
	Stores: true,
	Terms: func(at position64) terms64 {
		x := at.X.Max(at.Number("Floor"))
		halvings := vmath.Log2OfRatio(x.Abs(), at.OfOutput("Centre"), at.OfOutput("Shift")).Mul(at.Number("P")).Abs()
		vanishes := x.Add(x).Eq(x) // 0 or infinite
		at.Store(vanishes.Select(x.Const(math.Inf(1)), halvings).Or(x.And(at.Number("OddSign"))))
		return nil
	},
})

// The root of a mean of powers magnifies its error by up to 1,400, the logarithm of float64's range. So the sums are compensated.
var Powers64 = define64("Powers64", "folds the output of Halvings64: w·r^P into Sum, and w·(|r^P| − 1) into Excess.", fold64{
	Planes: planes64{loop.Sum, loop.Excess}, Weights: optionalWeights, Compensated: true, Costly: true,
	Terms: func(at position64) terms64 {
		h := at.Counted(at.X, 0)
		power, excess := vmath.FullExp2Parts(h.Or(h.Const(math.Copysign(0, -1))).Max(h.Const(vmath.LeastExponent64)))
		w, signed := scaledWeight(at), power.MulAdd(excess, power).Or(h.Sign())
		return terms64{at.Weighed(w, signed), at.Weighed(w, power.MulAdd(excess, power.Sub(h.Const(1))))}
	},
})

var Logarithms64 = define64("Logarithms64", "is Powers64 for a P so near 0 that r^P − 1 is −h·ln 2, or else −1. It sets only Excess.", fold64{
	Planes: planes64{loop.Excess}, Weights: optionalWeights, Compensated: true, Costly: true,
	Terms: func(at position64) terms64 {
		return terms64{at.Weighed(scaledWeight(at), at.Counted(at.X, 0).Mul(at.X.Const(-math.Ln2)).Max(at.X.Const(-1)))}
	},
})

var (
	Reciprocals64 = define64("Reciprocals64", "folds w/(Scale·x) into Sum.", simplePowers64(true, func(_ position64, r simd.Vec) skeleton.Term64 {
		return skeleton.Term64{r.Const(1).Div(r)}
	}))
	SquareRoots64 = define64("SquareRoots64", "folds w·√(Scale·x) into Sum.", simplePowers64(true, func(_ position64, r simd.Vec) skeleton.Term64 {
		return skeleton.Term64{r.Sqrt()}
	}))
	LowPowers64 = define64("LowPowers64", "is WholePowers64 for a P of 2 or 3.", simplePowers64(false, func(at position64, r simd.Vec) skeleton.Term64 {
		return skeleton.Term64{byDigit(at, 0, r), r.Mul(r)}
	}))
	WholePowers64 = define64("WholePowers64", "folds w·(Scale·x)^P into Sum, for a P that has Digits.", simplePowers64(true, func(at position64, r simd.Vec) skeleton.Term64 {
		power := byDigit(at, 0, r)
		for i := 1; i < loop.PowerDigits; i++ {
			r = r.Mul(r)
			power = power.Mul(byDigit(at, i, r))
		}
		return skeleton.Term64{power}
	}))
)

func simplePowers64(costly bool, power func(at position64, r simd.Vec) skeleton.Term64) fold64 {
	return fold64{
		Planes: planes64{loop.Sum}, Weights: optionalWeights, Costly: costly,
		Terms: func(at position64) terms64 {
			term := power(at, at.X.Max(at.Number("Floor")).Mul(at.OfOutput("Scale")))
			if !at.Weighted {
				return terms64{term}
			}
			return terms64{{scaledWeight(at), at.Counted(term.Value(), 0)}}
		},
	}
}

// byDigit is x if a binary digit of P is 1, and otherwise 1.
func byDigit(at position64, i int, x simd.Vec) simd.Vec {
	return x.And(at.Number(fmt.Sprint("Digits.", i, ".Mask"))).Or(at.Number(fmt.Sprint("Digits.", i, ".Otherwise")))
}

var Roots64 = define[loop.Roots64]("Roots64", "sets Results to Pivots·Means^(1/P). An odd root keeps the sign.", func(b *simd.Builder) {
	results, pivots, means, excesses := b.Cursor("Results"), b.Cursor("Pivots"), b.Cursor("Means"), b.Cursor("Excesses")
	p, zero, one := b.Field("P").Splat(), b.F64(0), b.F64(1)
	skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{results, pivots, means, excesses}, func(skeleton.DoubleSlot) {
		mean, excess := means.Load(), excesses.Load()
		nearOne := mean.GreaterEq(b.F64(0.5))
		size := nearOne.Select(excess.Add(one), mean.Abs())
		lost := nearOne.Keep(excess.Sub(size.Sub(one)).Div(size))
		exponent := lost.MulAdd(b.F64(math.Log2E), vmath.Log2OfRatio(size, one, zero)).Div(p)
		root := mean.NotEq(zero).Keep(pivots.Load().Xor(mean.Sign()))
		for range 3 { // the whole ratio to the pivot can be out of range
			part := exponent.Max(b.F64(-1000)).Min(b.F64(1000))
			power, rest := vmath.FullExp2Parts(part)
			root, exponent = root.Mul(power.MulAdd(rest, power)), exponent.Sub(part)
		}
		results.Store(root)
	})
})
