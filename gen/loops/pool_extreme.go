package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
)

// Comparing floats is the quickest way to an extreme. But the targets disagree beside a NaN, and on the sign of a zero.
var (
	Maxima = defineFold("Maxima", "folds x into Peak and Check.", extremes(skeleton.Unordered("Peak", math.Inf(-1), simd.Vec.Max), simd.Vec.Max))
	Minima = defineFold("Minima", "folds x into Trough and Check.", extremes(skeleton.Unordered("Trough", math.Inf(1), simd.Vec.Min), simd.Vec.Min))

	Extreme = defineFinish("Extreme", "is Extreme, or 0 for no values. It is rare if it is a zero, or if a value may be NaN.", func(o outputs) simd.Vec {
		x, check := o.Plane("Extreme").Load(), o.Plane("Check").Load()
		empty := vmath.NotFinite(x).And(check.Eq(o.F32(0)))
		return skeleton.NaNIf(check.IsNaN().Or(x.Eq(o.F32(0))), empty.Not().Keep(x))
	})

	BitRange = defineFold("BitRange", "folds x into Largest and Least, which tell the sign of an extreme that is zero.", fold{
		Reductions: reductions{largestBits, leastBits}, Light: true,
		Terms: func(at position) terms { return terms{{X: at.X}, {X: at.X}} },
	})
)

var (
	checkSum  = skeleton.Unordered("Check", 0, simd.Vec.Add)
	leastBits = skeleton.LeastBits("Least")
)

func extremes(extreme skeleton.Reduction, pick func(x, y simd.Vec) simd.Vec) fold {
	return fold{
		Reductions: reductions{extreme, checkSum}, Light: true,
		Terms: func(at position) terms { return terms{{X: at.X}, {X: at.X}} },
		Pair: func(first, second position) terms { // one multiply-add checks both
			return terms{{X: pick(first.X, second.X)}, {X: first.X, Factor: second.X}}
		},
	}
}
