package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The sums of items that have too few channels to fill the lanes.
var (
	Sums = define[loop.Sums]("Sums", "folds x into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Sum").Ungated()}, Effort: skeleton.Light, Weighted: skeleton.Gated, Linear: true,
		Terms: func(at position) terms { return terms{{X: at.KeptX()}} },
	}.Write)

	RankedSums = define[loop.Sums]("RankedSums", "folds x times the number of its position, from 1, into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Sum").Ungated()}, Effort: skeleton.Light, Weighted: skeleton.Never, Linear: true, FirstIndex: 1,
		Terms: func(at position) terms { return terms{{X: at.X, Factor: at.Index()}} },
	}.Write)

	WeightedSums = define[loop.WeightedSums]("WeightedSums", "folds w·x into Sum and w into Weight.", fold{
		Reductions: reductions{
			skeleton.Sum32("Sum").Ungated(), skeleton.Sum32("Weight").Ungated(), skeleton.UnsignedMax("LargestWeight").Ungated(), bitsSeen.Ungated(),
		},
		Effort: skeleton.Light, Weighted: skeleton.Always,
		Terms: func(at position) terms {
			x := at.Weight.NotEq(at.Weight.Const(0)).Keep(at.X)
			return terms{{X: x, Factor: at.Weight}, {X: at.Weight}, {X: at.Weight}, {X: x}}
		},
	}.Write)

	CarefulSums = define[loop.CarefulSums]("CarefulSums", "is WeightedSums in float64, where no product leaves the range.", fold{
		Reductions: reductions{
			skeleton.Sum64("Sum").Ungated(), skeleton.Sum64("Weight").Ungated(), skeleton.Sum64("Magnitude").Ungated(), skeleton.UnsignedMin("LeastWeight"),
		},
		Effort: skeleton.Careful, Weighted: skeleton.Always, Linear: true,
		Terms: func(at position) terms {
			lo, hi := at.Weight.Widen()
			xLo, xHi := at.KeptX().Widen()
			return terms{{X: xLo, Factor: lo}, {X: xHi, Factor: hi}, {X: lo}, {X: hi}, {X: lo.Abs()}, {X: hi.Abs()}, {X: at.Weight.Abs()}}
		},
	}.Write)

	CarefulPlainSums = define[loop.Sums]("CarefulPlainSums", "is Sums in float64.", fold{
		Reductions: reductions{skeleton.Sum64("Sum").Ungated()}, Effort: skeleton.Careful, Weighted: skeleton.Filled, Linear: true,
		Terms: func(at position) terms { return bothHalves(at.X) },
	}.Write)

	CarefulRankedSums = define[loop.Sums]("CarefulRankedSums", "is RankedSums in float64.", fold{
		Reductions: reductions{skeleton.Sum64("Sum").Ungated()}, Effort: skeleton.Careful, Weighted: skeleton.Never, Linear: true, FirstIndex: 1,
		Terms: func(at position) terms {
			at.Weight = at.Index()
			return at.Weigh64(at.X.Widen())
		},
	}.Write)

	WeightTotals = define[loop.WeightTotals]("WeightTotals", "folds weights, given as X, into Weight, Squares and LargestWeight.", fold{
		Reductions: reductions{skeleton.Sum64("Weight"), skeleton.Sum64("Squares"), skeleton.UnsignedMax("LargestWeight")}, Weighted: skeleton.Never,
		Terms: func(at position) terms {
			halves := at.Halves()
			lo, hi := halves[0].X, halves[1].X
			return terms{{X: lo}, {X: hi}, {X: lo, Factor: lo}, {X: hi, Factor: hi}, {X: at.X}}
		},
	}.Write)

	Quotient = define[loop.Quotient]("Quotient", "is Sum/Weight, and 0 where Weight is. It is rare unless finite.",
		skeleton.Finish(func(o outputs) simd.Vec { return finiteOrNaN(quotient(o)) }))

	WeightedQuotient = define[loop.WeightedQuotient]("WeightedQuotient", "is Quotient, and also rare if a weight is negative or products may have underflowed.",
		skeleton.Finish(weightedQuotient))

	CarefulQuotient = define[loop.Quotient]("CarefulQuotient", "settles the rare outputs as Sum/Weight.", skeleton.Settle(quotient))
)

func quotient(o outputs) simd.Vec {
	return o.In64(func(plane planes) simd.Vec { return divided(plane("Sum"), plane("Weight")) })
}

// divided is 0 for no weight.
func divided(sum, weight simd.Vec) simd.Vec {
	return weight.NotEq(weight.Const(0)).Keep(sum.Div(weight))
}

func weightedQuotient(o outputs) simd.Vec {
	rare := underflowed(o).Or(anyNegative(o.Plane("LargestWeight").Load())).Or(vmath.NotFinite(narrowed(o, "Weight")))
	return skeleton.NaNIf(rare, finiteOrNaN(quotient(o)))
}

// underflowed holds where Sum is so small that the products in it may have lost bits, unless bitsSeen has seen only zeros.
func underflowed(o outputs) simd.Cond {
	return narrowed(o, "Sum").Abs().Less(o.F32(loop.LeastWeightedSum)).And(o.Plane("Seen").Load().Shl(1).NotEq(o.U32(0)))
}

// anyNegative tells from the unsigned maximum of some floats' bits whether one is below −0.
func anyNegative(largest simd.Vec) simd.Cond {
	b := largest.Builder()
	return largest.As(simd.I32).Xor(b.I32(math.MinInt32)).Greater(b.I32(0))
}
