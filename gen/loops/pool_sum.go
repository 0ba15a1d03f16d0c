package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The sums along one channel.
var (
	Sums = defineFold("Sums", "folds x into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Sum")}, Light: true, RoundsOnce: true, ZeroAddsNothing: true,
		Terms: func(at position) terms { return terms{{X: at.X}} },
	})

	RankedSums = defineFold("RankedSums", "folds x times its weight, or else its index, into Sum.", fold{
		Reductions: reductions{skeleton.Sum32("Sum")}, Light: true, RoundsOnce: true, ZeroAddsNothing: true,
		Terms: func(at position) terms {
			if at.HasWeight() {
				return terms{{X: at.X, Factor: at.Weight}}
			}
			return terms{{X: at.Index(), Factor: at.X}}
		},
	})

	WeightedSums = defineFold("WeightedSums", "folds w·x into Sum, w into Weight and Largest, and x into Seen.", fold{
		Reductions: reductions{skeleton.Sum32("Sum"), skeleton.Sum32("Weight"), largestBits, bitsSeen},
		Weights:    skeleton.Always, Light: true, ZeroAddsNothing: true,
		Terms: func(at position) terms {
			return terms{{X: at.X, Factor: at.Weight}, {X: at.Weight}, {X: at.Weight}, {X: at.X}}
		},
	})

	WeightTotals = defineFold("WeightTotals", "folds weights, given as X, into Total, TotalSquares, Terms and Largest.", fold{
		Reductions: reductions{skeleton.Sum64("Total"), skeleton.Sum64("TotalSquares"), skeleton.Sum32("Terms"), largestBits},
		Weights:    skeleton.Never, ZeroAddsNothing: true,
		Terms: func(at position) terms {
			return append(sumAndSquares(at), terms{{X: at.X.NotEq(at.X.Const(0)).Keep(at.Constant(1))}, {X: at.X}}...)
		},
	})

	Ranks = define[loop.Ranks]("Ranks", "replaces each weight of 1 with the sum of the weights up to it.", func(b *simd.Builder) {
		b.IfElse(b.Arg("Rows").IsZero(), func() { rankRow(b) }, func() { rankSideBySide(b) })
	})

	Quotient = defineFinish("Quotient", "is Sum/Divisor. It is rare unless finite.", func(o outputs) simd.Vec {
		return finiteOrNaN(o.In64(func(plane planes) simd.Vec { return divided(plane("Sum"), plane("Divisor")) }))
	})

	WeightedQuotient = defineFinish("WeightedQuotient", "finishes WeightedSums over Divisor. It is rare if a weight is negative.", func(o outputs) simd.Vec {
		return skeleton.NaNIf(anyNegative(o), quotientOfProducts(o, "Divisor"))
	})
)

// rankRow counts from 0, which is exact, and so the same on every target.
func rankRow(b *simd.Builder) {
	weights, before, count, lanes := b.Cursor("Weights"), b.Field("Before").Splat(), b.F32(0).Var(), b.Lanes(simd.F32)
	skeleton.Elementwise(b, b.Arg("Len"), 1, []simd.Ptr{weights}, func(at skeleton.Slot) {
		w := at.Load(weights)
		sums := w
		for n := 1; n < lanes; n *= 2 {
			sums = sums.Add(sums.Slide(b.F32(0), n))
		}
		at.Store(weights, sums.Add(count).Add(before).Mul(w))
		count.Set(count.Add(sums.Lane(lanes - 1)))
	})
}

func rankSideBySide(b *simd.Builder) {
	row := b.Int(0).Var()
	b.DoWhile(func() {
		weights, count := b.Pointer("Weights").Add(row).Var(), b.F32(0).Var()
		b.Repeat(b.Arg("Len"), func() {
			count.Set(count.Add(weights.Load()))
			weights.Store(count.Mul(weights.Load()))
			weights.Advance(b.Arg("Stride"))
		})
		row.Step(b.Lanes(simd.F32))
	}, row.Less(b.Arg("Rows")))
}

// quotientOfProducts is Sum over another plane. It is NaN unless both are finite, and where Sum is so small that
// its products may have underflowed, unless bitsSeen has seen only zeros.
func quotientOfProducts(o outputs, divisor string) simd.Vec {
	underflowed := narrowed(o, "Sum").Abs().Less(o.F32(loop.LeastProductSum)).And(o.Plane("Seen").Load().Shl(1).NotEq(o.U32(0)))
	x := o.In64(func(plane planes) simd.Vec { return divided(plane("Sum"), finiteOrNaN(plane(divisor))) })
	return skeleton.NaNIf(underflowed, finiteOrNaN(x))
}
