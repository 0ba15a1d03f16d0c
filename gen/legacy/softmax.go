package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
)

// lowest is the least finite float32.
const lowest = -math.MaxFloat32

func releasedSoftmax() {
	// The targets may disagree on a peak beside a NaN, but that output's sums are NaN on all of them.
	defineSweep("TopScore", "folds the maximum, as a float, into SignedMax.", sweep{
		folds: []fold{{plane: "SignedMax", kind: simd.I32, identity: float64(int32(math.Float32bits(lowest))),
			combine: func(x, y simd.Vec) simd.Vec { return x.As(simd.F32).Max(y.As(simd.F32)).As(simd.I32) }}},
		light: true,
		terms: func(at spot) []term { return []term{{x: at.x}} },
	})

	defineResult("TopShift", "is the shift of a softmax, from TopScore.", func(o outputs) simd.Vec {
		return softmaxShift(o, o.plane("SignedMax").Load().As(simd.F32))
	})

	defineResult("ExtremeShift", "is the shift of a softmax, from Extremes, which also knows of NaN.", func(o outputs) simd.Vec {
		s := o.span()
		return rareIf(s.hasNaN, softmaxShift(o, s.empty.Select(o.b.F32(lowest), s.max)))
	})

	defineSweep("SoftmaxSums", "folds the exponentials e into Weight, and e·x into Sum.", sweep{
		folds: []fold{sum32("Weight"), sum32("Sum")},
		terms: func(at spot) []term {
			e := exponential(at, false)
			return []term{{x: e}, {e, at.x.As(simd.U32).Min(e.Const(lowest).As(simd.U32)).As(simd.F32)}} // 0·−Inf would be NaN
		},
	})

	defineSweep("SoftArgmaxSums", "folds the exponentials e into Weight, and e·position into Sum.", sweep{
		folds: []fold{sum32("Weight"), sum32("Sum")},
		terms: func(at spot) []term {
			e := exponential(at, false)
			return []term{{x: e}, {e, at.position}}
		},
	})

	defineSweep("Exponentials", "stores the exponentials, and folds them into Weight.", sweep{
		folds: []fold{sum32("Weight")}, stores: true,
		terms: func(at spot) []term {
			e := exponential(at, true)
			at.Store(e)
			return []term{{x: e}}
		},
	})

	defineSweep("ScoreWeights", "stores the exponentials, with Weightless for a finite score that gives 0.", sweep{
		stores: true,
		terms: func(at spot) []term {
			e := exponential(at, true)
			at.Store(e.Eq(e.Const(0)).And(at.x.Greater(e.Const(math.Inf(-1)))).Select(at.coefficient("Weightless"), e))
			return nil
		},
	})

	defineResult("Reciprocal", "is 1/Weight, and 0 where Weight is.", func(o outputs) simd.Vec {
		return o.in64(func(plane func(string) simd.Vec) simd.Vec {
			weight := plane("Weight")
			return weight.NotEq(weight.Const(0)).Keep(weight.Const(1).Div(weight))
		})
	})

	defineSweep("Rescale", "stores x·Result.", sweep{
		light: true, stores: true, neverWeighs: true,
		terms: func(at spot) []term {
			at.Store(at.x.Mul(at.param("Result")))
			return nil
		},
	})
}

// softmaxShift is −peak·Shrink. It is rare for +Inf, and for a peak below Smallest,
// beside which distances can be too fine for Scale to magnify.
func softmaxShift(o outputs, peak simd.Vec) simd.Vec {
	rare := peak.Greater(o.b.F32(-lowest)).Or(peak.Abs().Less(o.coefficient("Smallest")))
	return rareIf(rare, peak.Max(o.b.F32(lowest)).Mul(o.coefficient("Shrink")).Neg())
}

// exponential is exp((x − peak)/temperature), which is exactly 0 far enough below the peak.
// Unless precise, the temperature is rounded to float32, which only the weights themselves would show.
func exponential(at spot, precise bool) simd.Vec {
	y := at.x.MulAdd(at.coefficient("Shrink"), at.param("Result")).Max(at.coefficient("Least"))
	if precise {
		return vmath.Exp2(y, at.coefficient("Scale"), [2]simd.Vec{y, at.coefficient("ScaleRest")})
	}
	return vmath.Exp2(y, at.coefficient("Scale"))
}
