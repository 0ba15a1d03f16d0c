package main

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

func init() {
	defineResult("SoftmaxPeak", "is the maximum that Extremes found, as the shift of a softmax.", func(o outputs) simd.Vec {
		s := o.span()
		// Above Largest a distance from the peak can overflow. Below Smallest it can be too fine for Sharpness to magnify.
		rare := s.max.Greater(o.coefficient("Largest")).Or(s.max.Abs().Less(o.coefficient("Smallest"))).Or(s.hasNaN)
		return s.empty.Not().Keep(rareIf(rare, s.max.Max(o.b.F32(-math.MaxFloat32))))
	})

	defineSweep("SoftmaxSums", "folds the exponentials e into Weight, and e·x into Sum.", sweep{
		folds: []fold{sum32("Weight"), sum32("Sum")},
		terms: func(b *simd.Builder) func(spot) []term {
			exponential, lowest := exponentials(b, false), b.F32(-math.MaxFloat32).As(simd.U32)
			return func(at spot) []term {
				e := exponential(at)
				return []term{{x: e}, {e, at.x.As(simd.U32).Min(lowest).As(simd.F32)}} // 0·−Inf would be NaN
			}
		},
	})

	defineSweep("SoftArgmaxSums", "folds the exponentials e into Weight, and e·position into Sum.", sweep{
		folds: []fold{sum32("Weight"), sum32("Sum")},
		terms: func(b *simd.Builder) func(spot) []term {
			exponential, origin := exponentials(b, false), b.Field("Origin").Splat()
			return func(at spot) []term {
				e := exponential(at)
				return []term{{x: e}, {e, at.position.Add(origin)}}
			}
		},
	})

	defineSweep("Exponentials", "stores the exponentials, and folds them into Weight.", sweep{
		folds: []fold{sum32("Weight")}, stores: true,
		terms: func(b *simd.Builder) func(spot) []term {
			exponential := exponentials(b, true)
			return func(at spot) []term {
				e := exponential(at)
				at.store(e)
				return []term{{x: e}}
			}
		},
	})

	defineSweep("ScoreWeights", "stores the exponentials, with Weightless for a finite score that gives 0.", sweep{
		stores: true, rowsOnly: true,
		terms: func(b *simd.Builder) func(spot) []term {
			exponential, weightless := exponentials(b, true), b.Field("Weightless").Splat()
			return func(at spot) []term {
				e := exponential(at)
				at.store(e.Eq(b.F32(0)).And(at.x.Greater(b.F32(float32(math.Inf(-1))))).Select(weightless, e))
				return nil
			}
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
		terms: func(*simd.Builder) func(spot) []term {
			return func(at spot) []term {
				at.store(at.x.Mul(at.param("Result")))
				return nil
			}
		},
	})
}

// exponentials gives exp((x − peak)/temperature), which is exactly 0 far enough below the peak.
// Unless precise, the temperature is rounded to float32, which only the weights themselves would show.
func exponentials(b *simd.Builder, precise bool) func(at spot) simd.Vec {
	sharpness, least := b.Field("Sharpness").Splat(), b.Field("Least").Splat()
	scale, rest := b.Field("Scale").Splat(), b.Field("ScaleRest").Splat()
	return func(at spot) simd.Vec {
		y := at.x.Sub(at.param("Result")).Mul(sharpness).Max(least)
		if precise {
			return exp2(y, scale, [2]simd.Vec{y, rest})
		}
		return exp2(y, scale)
	}
}
