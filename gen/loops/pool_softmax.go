package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// Top is the first pass of a softmax. Its Peak starts finite, so that values of −Inf weigh nothing even if there are no others.
var Top = defineFold("Top", "folds x into Peak and Check.", fold{
	Reductions: reductions{skeleton.Unordered("Peak", -math.MaxFloat32, simd.Vec.Max), checkSum}, Light: true,
	Terms: func(at position) terms { return terms{{X: at.X}, {X: at.X}} },
})

// The second pass adds up the exponentials of the gaps below the peak, which it has as Extreme. A NaN or +Inf makes the sums NaN.
var (
	SoftTotals = defineFold("SoftTotals", "folds the exponentials into Weight.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")},
		Terms:      func(at position) terms { return terms{{X: exponential(at, gapOf(at))}} },
	})

	SoftGaps = defineFold("SoftGaps", "folds the exponentials e into Weight, and e·(x − Extreme) into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")},
		Terms: func(at position) terms {
			gap := gapOf(at)
			e := exponential(at, gap)
			return terms{{X: e}, {X: e, Factor: gap}}
		},
	})

	SoftIndices = defineFold("SoftIndices", "folds the exponentials e into Weight, and e·index into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")},
		Terms: func(at position) terms {
			e := exponential(at, gapOf(at))
			return terms{{X: e}, {X: e, Factor: at.Index()}}
		},
	})

	LogSum = defineFinish("LogSum", "finishes SoftTotals as Extreme + log₂ Weight/Rate.", func(o outputs) simd.Vec {
		rate := simd.Wide{o.Number("Rate.High")}.Widen()[0]
		return o.In64(func(plane planes) simd.Vec {
			total := plane("Weight").Mul(o.F64(1.0 / peakWeight))
			x := vmath.Log2Of64(total, o.F64(0)).MulAdd(o.F64(1).Div(rate), plane("Extreme"))
			return skeleton.NaNIf(total.IsNaN(), total.Eq(o.F64(0)).Select(o.F64(math.Inf(-1)), x))
		})
	})

	SoftMean = defineFinish("SoftMean", "finishes SoftGaps as Extreme + Sum/Weight.", func(o outputs) simd.Vec {
		return o.In64(func(plane planes) simd.Vec {
			return plane("Weight").NotEq(o.F64(0)).Keep(plane("Sum").Div(plane("Weight")).Add(plane("Extreme")))
		})
	})
)

// Softmax itself stores the exponentials, and then rescales them. It may store over its values, so it marks the rare outputs first.
var (
	// Check can differ between targets only if it overflows, which takes a peak that is rare anyway.
	CheckedPeak = defineFinish("CheckedPeak", "is Peak. It is rare if that is huge, or if a value is NaN.", func(o outputs) simd.Vec {
		peak := o.Plane("Peak").Load()
		return skeleton.NaNIf(o.Plane("Check").Load().IsNaN().Or(peak.Greater(o.F32(0x1p80))), peak)
	})

	Exponentials = defineFold("Exponentials", "stores the exponentials, and folds them into Weight. Where Extreme is NaN it stores x.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")}, Stores: true,
		Terms: func(at position) terms {
			gap := gapOf(at)
			e := exponential(at, gap, [2]simd.Vec{gap, at.Number("Rate.Low")}) // only the weights themselves would show the rounding of Rate
			at.Store(e.IsNaN().Select(at.X, e))
			return terms{{X: e}}
		},
	})

	Reciprocal = define[loop.Fold]("Reciprocal", "sets Factor to 1/Weight, and to 1 where Weight is 0 or NaN.", func(b *simd.Builder) {
		skeleton.EachOutput(b, func(o outputs) {
			o.Plane("Factor").Store(o.In64(func(plane planes) simd.Vec {
				return plane("Weight").Greater(o.F64(0)).Select(o.F64(1).Div(plane("Weight")), o.F64(1))
			}))
		})
	})

	Rescale = defineFold("Rescale", "stores x·Factor.", fold{
		Weights: skeleton.Never, Light: true, Stores: true,
		Terms: func(at position) terms {
			at.Store(at.X.Mul(at.Param("Factor")))
			return nil
		},
	})
)

// peakWeight is the exponential of an output's greatest value. Beside it, the faintest exponentials are still not subnormal,
// which takes some CPUs a hundred times as long.
const peakWeight = 0x1p32

func gapOf(at position) simd.Vec { return at.X.Sub(at.Param("Extreme")).Max(at.Number("LeastGap")) }

// exponential is peakWeight·2^(gap·Rate). Each pair of small factors adds their product to the exponent.
func exponential(at position, gap simd.Vec, small ...[2]simd.Vec) simd.Vec {
	return vmath.Exponential{Factor: peakWeight, Constant: at.Constant}.Of(gap, at.Number("Rate.High"), small...)
}
