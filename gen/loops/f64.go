package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The files f64*.go have the folds of the float64 engine. This one has the sums, the extremes and the moments.

type (
	fold64     = skeleton.Fold64
	planes64   = []loop.Reduction64
	position64 = skeleton.Position64
	terms64    = []skeleton.Term64
)

var (
	optionalWeights = []skeleton.Weights64{skeleton.NoWeights, skeleton.WeightPerPosition}
	anyWeights      = []skeleton.Weights64{skeleton.NoWeights, skeleton.WeightPerPosition, skeleton.WeightPerValue}
)

func define64(name, doc string, f fold64) Loop { return define[loop.Fold64](name, doc, f.Write) }

var Sums64 = define64("Sums64", "folds w·x into Sum. A value that is not finite shows even through a weight of 0.", fold64{
	Planes: planes64{loop.Sum}, Weights: optionalWeights,
	Terms: func(at position64) terms64 { return terms64{at.Weighed(at.Weight, at.X)} },
})

var SumsAndTotals64 = define64("SumsAndTotals64", "is Sums64, and Totals64 of the weights, for a block that has one for each value.", fold64{
	Planes: planes64{loop.Sum, loop.Total, loop.Gross}, Weights: []skeleton.Weights64{skeleton.WeightPerValue},
	Terms: func(at position64) terms64 { return terms64{{at.Weight, at.X}, {at.Weight}, {at.Weight.Abs()}} },
})

// Scaling the smaller factor up, or the larger one down, takes neither out of range unless their product is too.
var ScaledSums64 = define64("ScaledSums64", "folds Up²·Down²·w·x into Sum, and x into Norm. It skips a weight of 0, and makes NaN of one that is not finite.", fold64{
	Planes: planes64{loop.Sum, loop.Norm}, Weights: anyWeights, Costly: true,
	Terms: func(at position64) terms64 {
		up, down := at.Number("Up"), at.Number("Down")
		x := at.Counted(at.X, 0)
		if !at.Weighted {
			return terms64{{x.Mul(down).Mul(down)}, {x, x}}
		}
		w := at.Weight.Add(at.Weight.Sub(at.Weight))
		smaller := x.Abs().Less(w.Abs())
		return terms64{{smaller.Select(x, w).Mul(up).Mul(up), smaller.Select(w, x).Mul(down).Mul(down)}, {x, x}}
	},
})

var Totals64 = define64("Totals64", "folds x into Total, and |x| into Gross.", fold64{
	Planes: planes64{loop.Total, loop.Gross},
	Terms:  func(at position64) terms64 { return terms64{{at.X}, {at.X.Abs()}} },
})

var SplitTotals64 = define64("SplitTotals64", "folds the high bits of x into Total, exactly, and the others into Rest. Scale is a power of two, at least 2·Σ|x|.", fold64{
	Planes: planes64{loop.Total, loop.Rest},
	Terms: func(at position64) terms64 {
		high := at.X.Add(at.OfOutput("Scale")).Sub(at.OfOutput("Scale"))
		return terms64{{high}, {at.X.Sub(high)}}
	},
})

var Quotients64 = define[loop.Quotients64]("Quotients64", "sets Results to Sums/Totals, or to 0 where a total is. It sets Rare if it cannot vouch for them all.", func(b *simd.Builder) {
	results, sums, totals := b.Cursor("Results"), b.Cursor("Sums"), b.Cursor("Totals")
	skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{results, sums, totals}, func(at skeleton.DoubleSlot) {
		sum, total := sums.Load(), totals.Load()
		counts := total.NotEq(b.F64(0))
		quotient := counts.Keep(sum.Div(total))
		results.Store(quotient)
		small := counts.And(sum.Abs().Less(b.F64(loop.SmallSum64))).And(total.Abs().Less(b.F64(loop.SmallTotal64)))
		b.Rarely(at.F64.And(small.Or(vmath.NotFinite(quotient.Add(total)))).Any(), func() { b.SetFlag("Rare") })
	})
})

var Precisions64 = define64("Precisions64", "writes Scale/x to Out, which does not underflow to 0. It takes 0/0 as 1, and a negative x as NaN.", fold64{
	Stores: true,
	Terms: func(at position64) terms64 {
		x, scale, zero := at.X.Abs(), at.OfOutput("Scale"), at.X.Const(0)
		least := scale.Greater(zero).And(x.Less(x.Const(math.Inf(1)))).Keep(x.Const(math.SmallestNonzeroFloat64))
		precision := x.Add(scale).Eq(zero).Select(x.Const(1), scale.Div(x).Max(least))
		at.Store(at.X.Less(zero).Select(x.Const(math.NaN()), precision))
		return nil
	},
})

// The targets differ in what Max and Min make of a NaN and of the sign of 0. So Norm shows the one, and Signs64 settles the other.
var (
	Greatest64 = define64("Greatest64", "folds x into Greatest and Norm.", extreme64(loop.Greatest))
	Least64    = define64("Least64", "folds x into Least and Norm.", extreme64(loop.Least))
)

func extreme64(extreme loop.Reduction64) fold64 {
	return fold64{
		Planes: planes64{extreme, loop.Norm},
		Terms:  func(at position64) terms64 { return terms64{{at.X}, {at.X, at.X}} },
	}
}

var Signs64 = define64("Signs64", "folds x into AllBits and AnyBits.", fold64{
	Planes: planes64{loop.AllBits, loop.AnyBits},
	Terms:  func(at position64) terms64 { return terms64{{at.X}, {at.X}} },
})

var Extremes64 = define[loop.Extremes64]("Extremes64", "sets Results to Extremes, or to NaN where Norms is.", func(b *simd.Builder) {
	results, extremes, norms := b.Cursor("Results"), b.Cursor("Extremes"), b.Cursor("Norms")
	skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{results, extremes, norms}, func(at skeleton.DoubleSlot) {
		extreme := norms.Load().IsNaN().Select(b.F64(math.NaN()), extremes.Load())
		results.Store(extreme)
		b.Rarely(at.F64.And(extreme.Eq(b.F64(0))).Any(), func() { b.SetFlag("HasZero") })
	})
})

var Range64 = define64("Range64", "folds each x whose weight is not 0 into Least, Greatest and Norm.", fold64{
	Planes: planes64{loop.Least, loop.Greatest, loop.Norm}, Weights: optionalWeights,
	Terms: func(at position64) terms64 {
		x := at.Counted(at.X, 0)
		return terms64{{at.Counted(at.X, math.Inf(1))}, {at.Counted(at.X, math.Inf(-1))}, {x, x}}
	},
})

var Moments64 = define64("Moments64", "folds w·y into Sum, w·d into Offsets and w·d² into Squared, for y = Scale·x, d = Centre − y and w times WeightScale.", fold64{
	Planes: planes64{loop.Sum, loop.Offsets, loop.Squared}, Weights: optionalWeights,
	Terms: func(at position64) terms64 {
		x, scale := at.Counted(at.X, 0), at.OfOutput("Scale")
		if !at.Weighted {
			d := x.NegMulAdd(scale, at.OfOutput("Centre"))
			return terms64{{x, scale}, {d}, {d, d}}
		}
		w, y := scaledWeight(at), x.Mul(scale)
		d := at.OfOutput("Centre").Sub(y)
		wd := w.Mul(d)
		return terms64{{w, y}, {wd}, {wd, d}}
	},
})

var Spreads64 = define[loop.Spreads64]("Spreads64", "finishes the sums of Moments64.", func(b *simd.Builder) {
	means, rests, variances, faults := b.Cursor("Means"), b.Cursor("Rests"), b.Cursor("Variances"), b.Cursor("Faults")
	centres, partial := b.Cursor("Centres"), b.Cursor("Partial")
	skeleton.EachDouble(b, b.Arg("N"), []simd.Ptr{means, rests, variances, faults, centres, partial}, func(at skeleton.DoubleSlot) {
		plane := func(p loop.Reduction64) simd.Vec { return skeleton.InPlane(partial, p).Load() }
		centre, total, offsets, squares := centres.Load(), plane(loop.Total), plane(loop.Offsets), plane(loop.Squared)
		offset := offsets.Div(total)
		deviations, moved := offsets.NegMulAdd(offset, squares), centre.Sub(offset)
		near := offset.Add(offset).Abs().LessEq(centre.Abs()) // otherwise the centre may be far larger than the other values
		mean := near.Select(moved, plane(loop.Sum).Div(total))
		counts := total.NotEq(b.F64(0))
		means.Store(counts.Keep(mean))
		rests.Store(counts.And(near).Keep(centre.Sub(moved).Sub(offset)))
		variances.Store(counts.Keep(deviations.Div(total)))

		equal := squares.Eq(b.F64(0)).And(centre.Abs().Greater(b.F64(0x1p-50))) // no other value is so near that its square vanishes
		inRange := squares.GreaterEq(b.F64(0x1p-750)).And(squares.LessEq(b.F64(0x1p800))).Or(equal).AndNot(vmath.NotFinite(mean))
		fault := counts.Keep(inRange.Select(deviations.Mul(b.F64(16)).Less(squares).Keep(b.F64(loop.OffCentre)), b.F64(loop.OutOfRange)))
		faults.Store(fault)
		b.Rarely(at.F64.And(fault.NotEq(b.F64(0))).Any(), func() { b.SetFlag("Rare") })
	})
})

var WeightSums64 = define64("WeightSums64", "counts each x that equals Centre in Ties. It folds the others, times WeightScale, into Rest and their squares into Squared.", fold64{
	Planes: planes64{loop.Ties, loop.Rest, loop.Squared},
	Terms: func(at position64) terms64 {
		heaviest := at.OfOutput("Centre")
		lighter := at.X.Less(heaviest).Keep(at.X.Mul(at.OfItem("WeightScale")))
		return terms64{{at.X.Eq(heaviest).Keep(at.X.Const(1))}, {lighter}, {lighter, lighter}}
	},
})

func scaledWeight(at position64) simd.Vec { return at.Weight.Mul(at.OfItem("WeightScale")) }
