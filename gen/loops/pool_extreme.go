package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The extremes. Comparing floats is quicker, and comparing bits is exact for NaN.
var (
	Maxima  = define[loop.Peaks]("Maxima", "folds the greatest x into Peak.", greatest.fold().Write)
	Minima  = define[loop.Peaks]("Minima", "folds the least x into Peak.", least.fold().Write)
	Maximum = define[loop.PeakResult]("Maximum", "finishes Maxima. It is rare if a value may be NaN.", skeleton.Finish(greatest.result))
	Minimum = define[loop.PeakResult]("Minimum", "finishes Minima. It is rare if a value may be NaN.", skeleton.Finish(least.result))

	Ranges = define[loop.Ranges]("Ranges", "folds the bits of x into SignedMax, UnsignedMin and UnsignedMax.", fold{
		Reductions: reductions{skeleton.SignedMax("SignedMax"), skeleton.UnsignedMin("UnsignedMin"), skeleton.UnsignedMax("UnsignedMax")},
		Effort:     skeleton.Light, Weighted: skeleton.OnlySkip,
		Terms: func(at position) terms { return terms{{X: at.X}, {X: at.X}, {X: at.X}} },
	}.Write)

	RangeEnd = define[loop.RangeEnd]("RangeEnd", "settles the rare outputs as the extreme that Ranges found.", skeleton.Settle(func(o outputs) simd.Vec {
		r := rangeOf(o)
		return r.empty.Not().Keep(skeleton.NaNIf(r.hasNaN, atLeastFloor(o, o.Holds("Least").Select(r.min, r.max))))
	}))
)

// An extreme is one end of the order of floats.
type extreme struct {
	none      float32
	pick      func(x, y simd.Vec) simd.Vec
	noSigns   uint32
	pickSigns func(x, y simd.Vec) simd.Vec
}

var (
	greatest = extreme{float32(math.Inf(-1)), simd.Vec.Max, math.MaxUint32, simd.Vec.And}
	least    = extreme{float32(math.Inf(1)), simd.Vec.Min, 0, simd.Vec.Or}
)

// The targets disagree on a Peak beside a NaN and on the sign of a zero, which Check and Signs make up for.
func (e extreme) fold() fold {
	return fold{
		Reductions: reductions{
			skeleton.Unordered("Peak", e.none, e.pick), skeleton.Unordered("Check", 0, simd.Vec.Add), skeleton.Bitwise("Signs", e.noSigns, e.pickSigns),
		},
		Effort: skeleton.Light, Weighted: skeleton.Gated,
		Terms: func(at position) terms { return terms{{X: at.X}, {X: at.X}, {X: at.X}} },
	}
}

func (e extreme) result(o outputs) simd.Vec {
	peak, signs := o.Plane("Peak").Load(), o.Plane("Signs").Load()
	empty := peak.Eq(o.F32(e.none)).And(signs.Eq(o.U32(e.noSigns)))
	x := atLeastFloor(o, peak.Abs().Or(signs.As(simd.F32).Sign()))
	x = empty.Not().Keep(x).Var()
	o.IfGiven("Weight", func() { x.Set(narrowed(o, "Weight").NotEq(o.F32(0)).Keep(x)) })
	return skeleton.NaNIf(o.Plane("Check").Load().IsNaN(), x)
}

func atLeastFloor(o outputs, x simd.Vec) simd.Vec {
	floor := o.Number("Floor")
	return x.Less(floor).Select(floor, x)
}

// A valueRange is that of an output's values.
type valueRange struct {
	min, max      simd.Vec
	empty, hasNaN simd.Cond
}

// rangeOf reads the planes of Ranges. Negative floats are the greatest unsigned, and ordered backwards.
func rangeOf(o outputs) valueRange {
	signedMax, unsignedMin := o.Plane("SignedMax").Load(), o.Plane("UnsignedMin").Load().As(simd.I32)
	unsignedMax, zero, infinity := o.Plane("UnsignedMax").Load().As(simd.I32), o.I32(0), o.F32(float32(math.Inf(1))).As(simd.I32)
	return valueRange{
		min:    unsignedMax.Less(zero).Select(unsignedMax, unsignedMin).As(simd.F32),
		max:    signedMax.Less(zero).Select(unsignedMin, signedMax).As(simd.F32),
		empty:  unsignedMax.Eq(zero).And(unsignedMin.Less(zero)),
		hasNaN: signedMax.Max(unsignedMax.Xor(o.I32(math.MinInt32))).Greater(infinity),
	}
}
