package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// exactPrecision is the careful weight of a variance of 0, beside which no other shows in a sum.
const exactPrecision = 0x1p600

// The inverse-variance mean, with a variance for each value.
var (
	PrecisionSums = define[loop.PrecisionSums]("PrecisionSums", "folds w·x into Sum and w into Weight. w is +Inf for a variance that is not well above 0.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), skeleton.Sum32("Weight"), bitsSeen},
		Weighted:   skeleton.Filled, ReadsSecond: true,
		Terms: func(at position) terms {
			v := at.Second
			w := at.Constant(loop.UnitPrecision).Div(v.Max(at.Constant(loop.UnitPrecision / 0x1p128)))
			x := w.NotEq(w.Const(0)).Keep(at.X)
			return terms{{X: x, Factor: w}, {X: w}, {X: x}}
		},
	}.Write)

	CarefulPrecisionSums = define[loop.PrecisionSums]("CarefulPrecisionSums", "is PrecisionSums in float64, for any variance.", fold{
		Reductions: reductions{skeleton.Sum64("Sum"), skeleton.Sum64("Weight"), skeleton.Unordered("Wild", 0, simd.Vec.Add)},
		Weighted:   skeleton.Filled,
		Effort:     skeleton.Careful,
		Terms: func(at position) terms {
			v, zero := at.Second, at.X.Const(0)
			w := simd.Wide{skeleton.NaNIf(v.Less(zero), v)}.Widen()
			for half, v := range w {
				w[half] = v.Const(loop.UnitPrecision).Div(v.Max(v.Const(loop.UnitPrecision / exactPrecision)))
			}
			wild := vmath.NotFinite(at.X).And(v.NotEq(zero))
			lo, hi := wild.Select(zero, at.X).Widen()
			weighed := wild.And(v.Less(v.Const(math.Inf(1)))).Keep(at.X)
			return terms{{X: lo, Factor: w[0]}, {X: hi, Factor: w[1]}, {X: w[0]}, {X: w[1]}, {X: weighed}}
		},
	}.Write)

	PrecisionMean = define[loop.PrecisionResult]("PrecisionMean", "is Quotient, and also rare if Weight is not finite or products may have underflowed.",
		skeleton.Finish(func(o outputs) simd.Vec {
			return skeleton.NaNIf(underflowed(o), finiteOrNaN(o.In64(func(plane planes) simd.Vec {
				return divided(plane("Sum"), finiteOrNaN(plane("Weight")))
			})))
		}))

	CarefulPrecisionMean = define[loop.PrecisionResult]("CarefulPrecisionMean", "settles the rare outputs from CarefulPrecisionSums.",
		skeleton.Settle(func(o outputs) simd.Vec {
			return quotient(o).Add(o.In64(func(plane planes) simd.Vec {
				return plane("Weight").Less(o.F64(exactPrecision)).Keep(plane("Wild"))
			}))
		}))

	CombinedVariance = define[loop.PrecisionResult]("CombinedVariance", "is the variance that Weight stands for. It is rare if Weight is not finite.",
		skeleton.Finish(combinedVariance))

	CarefulCombinedVariance = define[loop.PrecisionResult]("CarefulCombinedVariance", "settles the rare outputs from CarefulPrecisionSums.",
		skeleton.Settle(combinedVariance))
)

func combinedVariance(o outputs) simd.Vec {
	return o.In64(func(plane planes) simd.Vec { return o.F64(loop.UnitPrecision).Div(finiteOrNaN(plane("Weight"))) })
}
