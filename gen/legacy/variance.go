package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

func releasedVariance() {
	register[loop.Deviations]("Deviations", "adds up the distance from its first value, and the square of that, along each row, in float64.", deviations)
	register[loop.SpreadWeights]("SpreadWeights", "sets Squares to Σ(x − mean)², or +Inf if masked, and Weights to its inverse.", spreadWeights)

	register[loop.Precisions]("Precisions", "sets Dst to 1/Variances, or to NaN for a negative one.", func(b *simd.Builder) {
		dst, variances := b.Cursor("Dst"), b.Cursor("Variances")
		skeleton.Elementwise(b, b.Arg("N"), 1, []simd.Ptr{dst, variances}, func(at skeleton.Slot) { at.Store(dst, precision(at.Load(variances))) })
	})

	precisionSums := sweep{
		folds: []fold{sum32("Sum"), sum32("Weight")},
		terms: func(at spot) []term {
			w := precision(at.second)
			return []term{{w.NotEq(w.Const(0)).Keep(at.x), w}, {x: w}}
		},
	}
	defineSweep("PrecisionSums", "folds x/Second into Sum and 1/Second into Weight.", precisionSums)
	precisionSums.neverWeighs = true
	defineRow("RowPrecisionSums", "is PrecisionSums for a lone row.", precisionSums)

	defineResult("CombinedVariance", "is 1/Weight.", func(o outputs) simd.Vec {
		return o.in64(func(plane func(string) simd.Vec) simd.Vec {
			weight := plane("Weight")
			subnormal := weight.Greater(weight.Const(0)).And(weight.Less(weight.Const(0x1p-126)))
			return rareIf(vmath.NotFinite(weight).Or(subnormal), weight.Const(1).Div(weight))
		})
	})
}

// precision is 1/variance, and NaN if the sign bit is set. That and the infinity of a zero variance make an output rare.
func precision(variance simd.Vec) simd.Vec {
	return variance.Const(1).Div(variance).Or(variance.As(simd.I32).Shr(31))
}

func deviations(b *simd.Builder) {
	x, dim := b.Cursor("X"), b.Arg("Dim")
	sumsOut, squaresOut := b.Cursor("Sums"), b.Cursor("Squares")
	one := b.F64(1).Var()
	skeleton.ByRowLength(b, dim, func(w skeleton.RowWalk) {
		b.Repeat(b.Arg("Rows"), func() {
			origin, _ := x.Splat().Widen()
			sums, squares := w.Sums(b.F64(0)), w.Sums(b.F64(0))
			w.Along(1, []simd.Ptr{x}, func(p []simd.Ptr, at skeleton.Step, _ int) {
				for i, s := range at.Wide {
					d := s.Part.Keep(at.Widened(p[0], i).Sub(origin))
					sums[i].Set(d.MulAdd(one, sums[i])) // the adders are busy widening and subtracting
					squares[i].Set(d.MulAdd(d, squares[i]))
				}
			})
			sumsOut.StoreFirst(w.Total(sums))
			squaresOut.StoreFirst(w.Total(squares))
			sumsOut.Step(1)
			squaresOut.Step(1)
			x.Advance(dim)
		})
	})
}

func spreadWeights(b *simd.Builder) {
	weights, sums, squares := b.Cursor("Weights"), b.Cursor("Sums"), b.Cursor("Squares")
	inverseDim := b.Field("InverseDim").Splat()
	skeleton.ElementwiseGroups(b, b.Arg("N"), 1, []simd.Ptr{weights, sums, squares}, func(group []skeleton.Slot) {
		flag := group[0].Load(weights)
		spreads := simd.Wide{flag}.Widen()
		for half, kept := range spreads {
			offset := half * b.Lanes(simd.F64)
			sum := sums.At(offset).Load()
			spread := sum.Mul(inverseDim).NegMulAdd(sum, squares.At(offset).Load())
			spreads[half] = kept.NotEq(b.F64(0)).Select(spread, b.F64(math.Inf(1)))
			squares.At(offset).Store(spreads[half])
		}
		spread := spreads.Narrow()[0]
		rare := flag.NotEq(b.F32(0)).AndNot(spread.Greater(b.F32(0x1p-60)).And(spread.Less(b.F32(0x1p60))))
		group[0].Store(weights, rareIf(rare, b.F32(1).Div(spread)))
		b.Rarely(rare.Any(), func() { b.Field("Rare").StoreInt(b.Int(1)) })
	})
}
