package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The mean and the variance. In float64 no product of float32 leaves the range, and there are digits to spare for cancellation.
var (
	CentredSums = define[loop.CentredSums]("CentredSums", "folds w·d into Sum and w·d² into Squares, where d = x − Centre.", fold{
		Reductions: reductions{skeleton.Sum64("Sum").Ungated(), skeleton.Sum64("Squares").Ungated()},
		Terms: func(at position) terms {
			halves := at.Halves()
			for i, half := range halves {
				halves[i].X = half.Keep(half.X.Sub(half.Param("Centre")))
			}
			return sumAndSquares(halves)
		},
		BandTerms: sumAndSquares,
	}.Write)

	Moments = define[loop.Moments]("Moments", "finishes CentredSums, and moves each centre that it cannot vouch for.", func(b *simd.Builder) {
		skeleton.EachOutput(b, moments)
	})

	Spread = define[loop.Spread]("Spread", "rounds Mean, and Variance·Bessel or its root.", func(b *simd.Builder) {
		b.EitherWay("Root", func(root bool) {
			skeleton.EachOutput(b, func(o outputs) {
				o.Plane("Means").Store(narrowed(o, "Mean"))
				o.Plane("Spread").Store(o.In64(func(plane planes) simd.Vec {
					variance := plane("Variance").Mul(plane("Bessel"))
					if root {
						return variance.Sqrt()
					}
					return variance
				}))
			})
		})
	})
)

func sumAndSquares(halves [2]skeleton.Half) terms {
	lo, hi := halves[0].Weigh(halves[0].X), halves[1].Weigh(halves[1].X)
	return terms{{X: lo}, {X: hi}, {X: lo, Factor: halves[0].X}, {X: hi, Factor: halves[1].X}}
}

// The most bits that cancellation may take from a variance, and from a mean. What is left outlasts the rounding of the longest sums.
// Where the number of terms is known, a variance may lose countedLoss over that number, and one term loses nothing.
const varianceLoss, countedLoss, meanLoss = 1 << 14, 1 << 30, 1 << 8

// moments moves a centre to the float32 nearest the mean. No value is nearer than that, so the variance then loses one bit at most,
// and that of equal values is exactly 0. A centre so large that it hides the mean goes back to 0 first.
func moments(o outputs) {
	centres := o.Plane("Centre").Load()
	var better [2]simd.Vec
	o.Interleave(2, func(half int) {
		plane := func(name string) simd.Ptr { return o.Plane(name).At(half * o.Lanes(simd.F64)) }
		centre, weight := simd.Wide{centres}.Widen()[half], plane("Weight").Load()
		inverse := weight.NotEq(o.F64(0)).Keep(o.F64(1).Div(weight))
		offset, square := plane("Sum").Load().Mul(inverse), plane("Squares").Load().Mul(inverse)
		mean, variance := centre.Add(offset), offset.NegMulAdd(offset, square)
		plane("Mean").Store(mean)
		plane("Rest").Store(offset.Sub(mean.Sub(centre)))
		plane("Variance").Store(variance)

		hidden := mean.Abs().Mul(o.F64(meanLoss)).Less(centre.Abs())
		counted := o.Number("Counted")
		loss := counted.Mul(o.F64(countedLoss)).Mul(inverse).Max(o.F64(varianceLoss))
		lost := variance.Mul(loss).Less(square).And(weight.Greater(counted))
		better[half] = hidden.Not().Keep(lost.Select(mean, centre))
	})
	next := simd.Narrow(better[0], better[1])
	o.Rarely(next.NotEq(centres).Any(), func() {
		inside := o.Inside()
		o.If(inside.And(next.NotEq(centres)).Any(), func() {
			o.Plane("Centre").Store(inside.Keep(next))
			o.Field("Moved").StoreInt(o.Int(1))
		})
	})
}
