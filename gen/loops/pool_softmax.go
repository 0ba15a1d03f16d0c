package loops

import (
	"math"
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The first pass of a softmax finds each output's peak.
var (
	// The targets may disagree on a peak beside a NaN, but that output's sums are NaN on all of them.
	Top = define[loop.Top]("Top", "folds the greatest x into Peak.", fold{
		Reductions: reductions{skeleton.Unordered("Peak", greatest.none, simd.Vec.Max)}, Effort: skeleton.Light,
		Weighted: skeleton.Filled,
		Terms:    func(at position) terms { return terms{{X: at.X}} },
	}.Write)

	RangeTop = define[loop.RangeTop]("RangeTop", "is the greatest value that Ranges found, or NaN if there is one.", skeleton.Finish(func(o outputs) simd.Vec {
		r := rangeOf(o)
		return skeleton.NaNIf(r.hasNaN, r.empty.Select(o.F32(greatest.none), r.max))
	}))

	Shifts = define[loop.Shifts]("Shifts", "sets Shrink and Shift. A peak is rare if it is NaN, huge or nearly subnormal.", skeleton.Finish(shift))
)

// The second pass adds up the exponentials.
var (
	SoftValueSums = define[loop.SoftSums]("SoftValueSums", "folds the exponentials e into Weight, and e·x into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")},
		Weighted:   skeleton.Filled,
		Terms: func(at position) terms {
			e := exponential(at, false)
			finite := at.X.As(simd.U32).Min(e.Const(-math.MaxFloat32).As(simd.U32)).As(simd.F32) // 0·−Inf would be NaN
			return terms{{X: e}, {X: e, Factor: finite}}
		},
	}.Write)

	SoftPositionSums = define[loop.SoftSums]("SoftPositionSums", "folds the exponentials e into Weight, and e·position into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")},
		Weighted:   skeleton.Filled,
		Terms: func(at position) terms {
			e := exponential(at, false)
			return terms{{X: e}, {X: e, Factor: at.Index()}}
		},
	}.Write)

	SoftTotals = define[loop.SoftSums]("SoftTotals", "folds the exponentials into Weight.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")},
		Weighted:   skeleton.Filled,
		Terms:      func(at position) terms { return terms{{X: exponential(at, false)}} },
	}.Write)

	CarefulSoftSums = define[loop.SoftSums]("CarefulSoftSums", "is SoftValueSums or SoftPositionSums in float64, for any peak.", fold{
		Reductions: reductions{skeleton.Sum64("Weight"), skeleton.Sum64("Sum")}, Effort: skeleton.Careful,
		Weighted: skeleton.Filled,
		Terms: func(at position) terms {
			zero := at.X.Const(0)
			at.Weight = carefulExponential(at)
			value := at.Number("ByPosition").Greater(zero).Select(at.Index(), at.X)
			return slices.Concat(bothHalves(at.Weight), at.Weigh64(at.Weight.NotEq(zero).Keep(value).Widen()))
		},
	}.Write)

	LogSum        = define[loop.LogSum]("LogSum", "is Peak + Unit·log₂ Weight.", skeleton.Finish(logSum))
	CarefulLogSum = define[loop.LogSum]("CarefulLogSum", "settles the rare outputs as LogSum.", skeleton.Settle(logSum))
)

// For Softmax and for the weights of scores, the second pass stores the exponentials.
var (
	Exponentials = define[loop.Exponentials]("Exponentials", "stores the exponentials, and folds them into Weight.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")}, Stores: true,
		Weighted: skeleton.Filled,
		Terms:    func(at position) terms { return stored(at, exponential(at, true)) },
	}.Write)

	ScoreWeights = define[loop.Exponentials]("ScoreWeights", "stores the exponentials of a single channel, and at least Faint for a finite value.", fold{
		Stores:   true,
		Weighted: skeleton.Filled,
		Terms: func(at position) terms {
			at.Store(atLeastFaint(at, exponential(at, true)))
			return nil
		},
	}.Write)

	CarefulExponentials = define[loop.Exponentials]("CarefulExponentials", "is Exponentials or ScoreWeights for any peak. Outputs that are not rare get the same bits.", fold{
		Reductions: reductions{skeleton.Sum32("Weight")}, Effort: skeleton.Careful, Stores: true,
		Weighted: skeleton.Filled,
		Terms: func(at position) terms {
			e := at.Param("Shift").IsNaN().Select(carefulExponential(at), exponential(at, true))
			return stored(at, at.Param("Peak").Greater(e.Const(math.MaxFloat32)).Select(e, atLeastFaint(at, e)))
		},
	}.Write)

	Reciprocal = define[loop.Reciprocal]("Reciprocal", "is 1/Weight, and 1 where Weight is 0 or NaN.", skeleton.Finish(func(o outputs) simd.Vec {
		return o.In64(func(plane planes) simd.Vec {
			weight := plane("Weight")
			return weight.Greater(o.F64(0)).Select(o.F64(1).Div(weight), o.F64(1))
		})
	}))

	Rescale = define[loop.Rescale]("Rescale", "stores x·Factor.", fold{
		Effort: skeleton.Light, Weighted: skeleton.Never, Stores: true,
		Terms: func(at position) terms {
			at.Store(at.X.Mul(at.Param("Factor")))
			return nil
		},
	}.Write)
)

// finitePeak stands in for the peak of an output that has only values of −Inf, which then weigh nothing.
func finitePeak(peak simd.Vec) simd.Vec { return peak.Max(peak.Const(-math.MaxFloat32)) }

// nearlySubnormal holds for a peak whose neighbours may well be, which would make their products slow.
func nearlySubnormal(peak simd.Vec) simd.Cond {
	return peak.Abs().Less(peak.Const(0x1p-110)).And(peak.NotEq(peak.Const(0)))
}

func shift(o outputs) simd.Vec {
	peak := finitePeak(o.Plane("Peak").Load())
	shrink := peak.Abs().Less(o.F32(loop.SmallPeak)).Select(o.Number("ShrinkOfSmall"), o.Number("ShrinkOfLarge"))
	shrink = skeleton.NaNIf(nearlySubnormal(peak).Or(peak.Less(o.F32(0x1p110)).Not()), shrink)
	o.Plane("Shrink").Store(shrink)
	return peak.NegMulAdd(shrink, o.Number("Bias"))
}

func weighing(at position) vmath.Exponential {
	return vmath.Exponential{Factor: loop.PeakWeight, Constant: at.Constant}
}

// exponential is loop.PeakWeight·exp((x − peak)/T), which is exactly 0 far enough below the peak.
// Unless precise, T is rounded to float32, which only the weights themselves would show.
func exponential(at position, precise bool) simd.Vec {
	y := at.X.MulAdd(at.Param("Shrink"), at.Param("Shift")).Max(at.Number("Least"))
	if precise {
		return weighing(at).Of(y, at.Number("Scale"), [2]simd.Vec{y, at.Number("ScaleRest")})
	}
	return weighing(at).Of(y, at.Number("Scale"))
}

// carefulExponential takes the exponent in float64, where nothing overflows or is subnormal.
func carefulExponential(at position) simd.Vec {
	b, peak := at.X.Builder(), finitePeak(at.Param("Peak"))
	exponents, peaks := simd.Wide{at.X}.Widen(), simd.Wide{peak}.Widen()
	for half, x := range exponents {
		exponents[half] = x.Sub(peaks[half]).MulAdd(at.Number("Rate"), b.F64(0x1p-40)).Max(b.F64(vmath.LeastExponent))
	}
	e := weighing(at).Of(exponents.Narrow()[0], b.F32(1))
	return at.X.NotEq(b.F32(greatest.none)).Keep(at.X.Eq(peak).Select(b.F32(loop.PeakWeight), e))
}

// atLeastFaint keeps a weight that underflows above 0, so that it still carries a NaN or an infinity.
func atLeastFaint(at position, e simd.Vec) simd.Vec {
	return e.Max(at.X.Greater(e.Const(math.Inf(-1))).Keep(at.Number("Faint")))
}

func stored(at position, e simd.Vec) terms {
	at.Store(e)
	return terms{{X: e}}
}

func logSum(o outputs) simd.Vec {
	return o.In64(func(plane planes) simd.Vec {
		total := plane("Weight").Mul(o.F64(1 / loop.PeakWeight))
		return skeleton.NaNIf(total.IsNaN(), vmath.Log2Of64(total, o.F64(0)).MulAdd(o.Number("Unit"), plane("Peak")))
	})
}
