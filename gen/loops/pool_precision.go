package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The inverse-variance mean, with a variance in Second for each value.
var (
	PrecisionSums = defineFold("PrecisionSums", "folds w·x into Sum, w into Weight and x into Seen. w is +Inf for a variance that is not well above 0.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), skeleton.Sum32("Weight"), bitsSeen}, ReadsSecond: true,
		Terms: func(at position) terms {
			w := at.Constant(loop.UnitPrecision).Div(at.Second.Max(at.Constant(loop.UnitPrecision / 0x1p128)))
			x := w.NotEq(w.Const(0)).Keep(at.X)
			return terms{{X: x, Factor: w}, {X: w}, {X: x}}
		},
	})

	PrecisionMean = defineFinish("PrecisionMean", "finishes PrecisionSums. SecondResult is the variance of the mean.", func(o outputs) simd.Vec {
		o.Plane("SecondResult").Store(o.In64(func(plane planes) simd.Vec {
			return o.F64(loop.UnitPrecision).Div(finiteOrNaN(plane("Weight")))
		}))
		return quotientOfProducts(o, "Weight")
	})
)
