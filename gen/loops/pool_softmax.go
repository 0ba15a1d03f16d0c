package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// Top is the first pass of a softmax.
var Top = defineFold("Top", "folds x into Peak.", fold{
	Reductions: reductions{finitePeak}, Light: true,
	Terms: func(at position) terms { return terms{{X: at.X}} },
})

// finitePeak starts above −Inf, so that such values weigh nothing even if there are no others.
var finitePeak = skeleton.Unordered("Peak", -math.MaxFloat32, simd.Vec.Max)

// The second pass adds up the exponentials of the gaps below the peak, which it has as Extreme. A NaN or +Inf makes the sums NaN.
var (
	SoftTotals = defineFold("SoftTotals", "folds the exponentials into Weight.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")}, SecondPass: true,
		Terms: func(at position) terms { return terms{{X: exponential(at)}} },
	})

	SoftIndices = defineFold("SoftIndices", "folds the exponentials e into Weight, and e·index into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")}, SecondPass: true,
		Terms: func(at position) terms {
			e := exponential(at)
			return terms{{X: e}, {X: e, Factor: at.Index()}}
		},
	})

	LogSum = defineFinish("LogSum", "finishes SoftTotals as Extreme + log₂ Weight/Rate.", func(o outputs) simd.Vec {
		rate := simd.Wide{o.Number("Rate.High")}.Widen()[0]
		return o.In64(func(plane planes) simd.Vec {
			total := plane("Weight").Mul(o.F64(1.0 / peakWeight))
			x := vmath.Log2Of64(total).MulAdd(o.F64(1).Div(rate), plane("Extreme"))
			return skeleton.NaNIf(total.IsNaN(), total.Eq(o.F64(0)).Select(o.F64(math.Inf(-1)), x))
		})
	})
)

// A mean does not care where its exponents start. Measured from a whole number near the peak's they need no subtraction,
// and one floor on x serves both the exponential and the product.
var (
	Anchors = define[loop.Fold]("Anchors", "sets Anchor and Bottom from Peak. Anchor is NaN if that is huge beside the temperature.", func(b *simd.Builder) {
		skeleton.EachOutput(b, func(o outputs) {
			rate, rounder := o.Number("Rate.High"), o.F32(0x1.8p23)
			whole := o.Plane("Peak").Load().MulAdd(rate, rounder).Sub(rounder)
			o.Plane("Anchor").Store(skeleton.NaNIf(whole.Abs().Less(o.F32(0x1p21)).Not(), vmath.Anchor(whole)))
			o.Plane("Bottom").Store(whole.Add(o.F32(vmath.LeastExponent)).Div(rate))
		})
	})

	SoftValues = defineFold("SoftValues", "folds the exponentials e, from Anchor and Bottom, into Weight, and e·x into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")}, SecondPass: true,
		Terms: func(at position) terms {
			x := at.X.Max(at.Param("Bottom"))
			e := exponentials(at).From(at.Param("Anchor"), x, at.Number("Rate.High"))
			return terms{{X: e}, {X: e, Factor: x}}
		},
	})
)

// Softmax itself stores the exponentials, and then rescales them. It may store over its values, so it marks the rare outputs first.
var (
	CheckedTop = defineFold("CheckedTop", "folds x into Peak and Check.", fold{
		Reductions: reductions{finitePeak, checkSum}, Light: true,
		Terms: func(at position) terms { return terms{{X: at.X}, {X: at.X}} },
	})

	// Check can differ between targets only if it overflows, which takes a peak that is rare anyway.
	CheckedPeak = defineFinish("CheckedPeak", "finishes CheckedTop. It is rare if Peak is huge, or if a value is NaN.", func(o outputs) simd.Vec {
		peak := o.Plane("Peak").Load()
		return skeleton.NaNIf(o.Plane("Check").Load().IsNaN().Or(peak.Greater(o.F32(0x1p80))), peak)
	})

	Exponentials = defineFold("Exponentials", "stores the exponentials, and folds them into Weight. Where Extreme is NaN it stores x.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")}, SecondPass: true, Stores: true,
		Terms: func(at position) terms {
			gap := gapOf(at) // only the weights themselves would show the rounding of Rate
			e := exponentials(at).Of(gap, at.Number("Rate.High"), [2]simd.Vec{gap, at.Number("Rate.Low")})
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

func exponentials(at position) vmath.Exponential {
	return vmath.Exponential{Factor: peakWeight, Constant: at.Constant}
}

func gapOf(at position) simd.Vec { return at.X.Sub(at.Param("Extreme")).Max(at.Number("LeastGap")) }

// exponential is peakWeight·exp((x − Extreme)/T).
func exponential(at position) simd.Vec { return exponentials(at).Of(gapOf(at), at.Number("Rate.High")) }
