package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// In these folds, x is first raised to Floor, and w is multiplied by WeightScale.

// The root of a mean of powers magnifies its error by up to 1,400, the logarithm of float64's range. So the sums are compensated.
var Powers64 = define64("Powers64", "folds w·r^P into Sum and w·(r^P − 1) into Excess, for r = |x|/(Centre·2^Shift). No r^P is above 1.", fold64{
	Planes: planes64{loop.Sum, loop.Excess}, Weights: optionalWeights, Compensated: true,
	Terms: func(at position64) terms64 {
		x := at.X.Max(at.Number("Floor"))
		exponent := vmath.Log2OfRatio(x.Abs(), at.OfOutput("Centre"), at.OfOutput("Shift")).Mul(at.Number("P"))
		vanishes := x.Add(x).Eq(x) // 0 or infinite
		power, excess := exp2Parts64(vanishes.Select(x.Const(vmath.LeastExponent64), exponent))
		w, signed := scaledWeight(at), power.MulAdd(excess, power).Or(x.And(at.Number("OddSign")))
		return terms64{at.Weighed(w, at.Counted(signed, 0)), at.Weighed(w, at.Counted(power.MulAdd(excess, power.Sub(x.Const(1))), 0))}
	},
})

var Logarithms64 = define64("Logarithms64", "folds w·log₂ r into Excess, for r as in Powers64 and x above 0.", fold64{
	Planes: planes64{loop.Excess}, Weights: optionalWeights, Compensated: true,
	Terms: func(at position64) terms64 {
		x := at.X.Max(at.Number("Floor"))
		log := x.Eq(x.Const(math.Inf(1))).Select(x.Const(loop.InfiniteLog), vmath.Log2OfRatio(x, at.OfOutput("Centre"), at.OfOutput("Shift")))
		return terms64{at.Weighed(scaledWeight(at), at.Counted(log, 0))}
	},
})

var SimplePowers64 = define[loop.Fold64]("SimplePowers64", "folds w·(Scale·x)^P into Sum, for a P of −1, ½, 1, 2 or 3.", func(b *simd.Builder) {
	for _, halves := range []int{-2, 1, 2, 4, 6} {
		b.If(b.Arg("Given.Halves").Eq(b.Int(halves)), func() { simplePowers64(halves).Write(b) })
	}
})

func simplePowers64(halves int) fold64 {
	return fold64{
		Planes: planes64{loop.Sum}, Weights: optionalWeights,
		Terms: func(at position64) terms64 {
			x, scale := at.X.Max(at.Number("Floor")), at.OfOutput("Scale")
			r := x.Mul(scale)
			power := r
			switch halves {
			case -2:
				power = x.Const(1).Div(r)
			case 1:
				power = r.Sqrt()
			}
			for range halves/2 - 1 {
				power = power.Mul(r)
			}
			return terms64{at.Weighed(scaledWeight(at), at.Counted(power, 0))}
		},
	}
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
