package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// A Lehmer mean is Σe·x/Σe for the weights e = xᵖ⁻¹.
var (
	LehmerSquares = direct("LehmerSquares", "folds x into Lower and x² into Sum.", lehmerSums(skeleton.Light, skeleton.Filled, func(at position) simd.Vec { return at.X }))

	LehmerPowers = direct("LehmerPowers", "folds e = x², or x³ if Floor is 1, into Lower, and e·x into Sum.", lehmerSums(skeleton.Light, skeleton.Filled, func(at position) simd.Vec {
		return normalProduct(normalProduct(at.X, at.X), at.Number("Floor").Eq(at.X.Const(1)).Select(at.X, at.X.Const(1)))
	}))

	LehmerTabled = direct("LehmerTabled", "folds e, by Tables, into Lower, and e·x into Sum.", lehmerSums(skeleton.Heavy, skeleton.FilledRows, func(at position) simd.Vec {
		e := tabledPower(at, at.X)
		return e.X.Mul(e.Factor)
	}))

	LehmerScaled = pivoted("LehmerScaled", "folds e = (x/pivot)ᵖ into Sum, and e·x into Moment.", fold{
		Reductions: reductions{skeleton.Sum32("Moment"), skeleton.Sum32("Sum")}, Weighted: skeleton.Filled,
		Terms: func(at position) terms {
			whole, fraction := vmath.Log2OfSubnormals(at.X, at.Param("Fraction").Neg())
			power := scaledExp2(at.Number, whole.Sub(at.Param("Whole")), fraction)
			e := at.X.NotEq(at.X.Const(0)).Keep(power.X.Mul(power.Factor))
			return terms{{X: e, Factor: at.X}, {X: e}}
		},
	})

	DirectLehmer = directMean("DirectLehmer", "is Sum/Lower. It is rare unless all values are below Blank, and none negative.", func(o outputs) simd.Vec {
		bits, limit := o.Plane("Largest").Load(), o.Number("Blank").As(simd.U32)
		lower := narrowed(o, "Lower")
		outside := bits.Min(limit).Eq(limit).Or(vmath.NotFinite(lower)).Or(lower.Less(leastSum(o, o.Number("LeastMean"))))
		return bits.NotEq(o.U32(0)).Keep(skeleton.NaNIf(outside, trustedMean(o, o.F32(0))))
	})

	WideLehmer = define[loop.WideMean]("WideLehmer", "settles the rare outputs as Sum/Weight of WidePowers.", skeleton.Settle(func(o outputs) simd.Vec {
		x := narrowedMean(o, func(plane planes) simd.Vec {
			return vmath.NotFinite(plane("Weight")).Select(plane("Weight"), plane("Sum").Div(plane("Weight")))
		})
		return skeleton.NaNIf(anyNegative(o.Plane("Largest").Load()), x)
	}))

	ScaledLehmer = define[loop.PivotedMean]("ScaledLehmer", "finishes LehmerScaled.", skeleton.Finish(func(o outputs) simd.Vec {
		p := pivotOf(o)
		// Far above a pivot that is the minimum, a weight too small for float32 still makes e·x count.
		stretched := p.largest.Mul(o.F32(0x1p-60)).Greater(p.size).Or(vmath.NotFinite(p.largest))
		return p.settle(o, skeleton.NaNIf(stretched, p.within(trustedMean(o, o.F32(0)))))
	}))

	ExactLehmer = define[loop.PivotedMean]("ExactLehmer", "settles the rare outputs from CarefulPowers.", skeleton.Settle(func(o outputs) simd.Vec {
		p := pivotOf(o)
		infinite := vmath.NotFinite(p.size).Or(vmath.NotFinite(p.largest).And(o.Holds("KeepsInf")))
		return p.settle(o, infinite.Select(p.largest, p.within(quotient(o))))
	}))
)

func lehmerSums(effort skeleton.Effort, weighting skeleton.Weighting, weight func(at position) simd.Vec) fold {
	return fold{
		Reductions: reductions{skeleton.Sum32("Sum").Seeded(), skeleton.Sum32("Lower"), largest}, Effort: effort, Weighted: weighting,
		Terms: func(at position) terms {
			e := weight(at)
			return terms{{X: e, Factor: at.X}, {X: e}, {X: at.X}}
		},
	}
}
