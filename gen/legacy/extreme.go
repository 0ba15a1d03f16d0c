package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

func releasedExtreme() {
	// Integer comparisons of the bits are exact for NaN and the signed zeros, and the same on every target.
	extremes := sweep{
		folds: []fold{signedMax, unsignedMin, unsignedMax("UnsignedMax")}, light: true,
		terms: func(at spot) []term { return []term{{x: at.x}, {x: at.x}, {x: at.x}} },
	}
	defineSweep("Extremes", "folds the bits of x into SignedMax, UnsignedMin and UnsignedMax.", extremes)
	extremes.neverWeighs = true
	defineRow("RowExtremes", "is Extremes for a lone row.", extremes)

	defineResult("Extreme", "is the maximum or the minimum that Extremes found, raised to Floor.", func(o outputs) simd.Vec {
		s := o.span()
		x := o.lower().Select(s.min, s.max)
		floor := o.coefficient("Floor")
		return s.empty.Not().Keep(rareIf(s.hasNaN, x.Less(floor).Select(floor, x)))
	})
}

// A span is the range of an output's values.
type span struct {
	min, max      simd.Vec
	empty, hasNaN simd.Cond
}

// span reads the planes of Extremes. Negative floats are the greatest unsigned, and ordered backwards.
func (o outputs) span() span {
	b := o.b
	signedMax, unsignedMin := o.plane("SignedMax").Load(), o.plane("UnsignedMin").Load().As(simd.I32)
	unsignedMax, zero, infinity := o.plane("UnsignedMax").Load().As(simd.I32), b.I32(0), b.F32(float32(math.Inf(1))).As(simd.I32)
	return span{
		min:    unsignedMax.Less(zero).Select(unsignedMax, unsignedMin).As(simd.F32),
		max:    signedMax.Less(zero).Select(unsignedMin, signedMax).As(simd.F32),
		empty:  unsignedMax.Eq(zero).And(unsignedMin.Less(zero)),
		hasNaN: signedMax.Max(unsignedMax.Xor(b.I32(math.MinInt32))).Greater(infinity),
	}
}

// lower holds in every lane if the coefficient Lower is set.
func (o outputs) lower() simd.Cond { return o.b.Arg("Lower").Splat(simd.I32).Greater(o.b.I32(0)) }
