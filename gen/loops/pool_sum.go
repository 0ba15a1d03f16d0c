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

	WeightTotals = defineFold("WeightTotals", "folds weights, given as X, into Total, TotalSquares and Largest.", fold{
		Reductions: reductions{skeleton.Sum64("Total"), skeleton.Sum64("TotalSquares"), largestBits},
		Weights:    skeleton.Never, ZeroAddsNothing: true,
		Terms: func(at position) terms { return append(sumAndSquares(at), skeleton.Term{X: at.X}) },
	})

	Quotient = defineFinish("Quotient", "is Sum/Divisor. It is rare unless finite.", func(o outputs) simd.Vec {
		return finiteOrNaN(o.In64(func(plane planes) simd.Vec { return divided(plane("Sum"), plane("Divisor")) }))
	})

	WeightedQuotient = defineFinish("WeightedQuotient", "finishes WeightedSums over Divisor. It is rare if a weight is negative.", func(o outputs) simd.Vec {
		return skeleton.NaNIf(anyNegative(o), quotientOfProducts(o, "Divisor"))
	})
)

// quotientOfProducts is Sum over another plane. It is NaN unless both are finite, and where Sum is so small that
// its products may have underflowed, unless bitsSeen has seen only zeros.
func quotientOfProducts(o outputs, divisor string) simd.Vec {
	underflowed := narrowed(o, "Sum").Abs().Less(o.F32(loop.LeastProductSum)).And(o.Plane("Seen").Load().Shl(1).NotEq(o.U32(0)))
	x := o.In64(func(plane planes) simd.Vec { return divided(plane("Sum"), finiteOrNaN(plane(divisor))) })
	return skeleton.NaNIf(underflowed, finiteOrNaN(x))
}
