package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that weigh each position by the inverse of a variance.
var (
	InverseVariances = define[loop.InverseVariances]("InverseVariances", "sets Weights to 1/Variances.", inverseVariances)
	RowDistances     = define[loop.RowDistances]("RowDistances", "adds up the distance from its first value, and the square of that, along each row, in float64.", rowDistances)
	ColumnDistances  = define[loop.ColumnDistances]("ColumnDistances", "is RowDistances for rows that are laid side by side.", columnDistances)
	RowPrecisions    = define[loop.RowPrecisions]("RowPrecisions", "sets Squares to Σ(x − mean)², and Weights to its inverse.", rowPrecisions)
)

// inverter returns the function that stores the weights for a slot's variances. A variance of +Inf gets 0.
func inverter(b *simd.Builder, weights simd.Ptr) func(at skeleton.Slot, variance simd.Vec) {
	ungated := b.Arg("Gated").Splat(simd.I32).Eq(b.I32(0))
	return func(at skeleton.Slot, v simd.Vec) {
		own := weights.At(at.Offset)
		kept := at.Part.And(ungated.Or(own.Load().NotEq(b.F32(0)))).And(v.NotEq(v.Const(math.Inf(1))))
		ordinary := v.Greater(b.F32(0x1p-60)).And(v.Less(b.F32(0x1p60)))
		divisor := ordinary.Select(v, v.NotEq(b.F32(0)).Keep(v.Const(math.NaN())))
		own.Store(kept.Keep(b.F32(1).Div(divisor)))
		b.Rarely(kept.AndNot(ordinary).Any(), func() { b.Field("Rare").StoreInt(b.Int(1)) })
	}
}

func inverseVariances(b *simd.Builder) {
	weights, variances := b.Cursor("Weights"), b.Cursor("Variances")
	invert := inverter(b, weights)
	skeleton.ElementwiseGroups(b, b.Arg("N"), 1, []simd.Ptr{weights, variances}, func(group []skeleton.Slot) {
		invert(group[0], group[0].Load(variances))
	})
}

func rowDistances(b *simd.Builder) {
	x, dim := b.Cursor("X"), b.Arg("Dim")
	sumsOut, squaresOut := b.Cursor("Sums"), b.Cursor("Squares")
	one := b.F64(1).Var()
	w := skeleton.NewRowWalk(b, dim, simd.WideLanes, false)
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
}

func columnDistances(b *simd.Builder) {
	lanes, row := b.Lanes(simd.F64), b.Int(0).Var()
	b.DoWhile(func() {
		x := b.Pointer("X").Add(row).Var()
		origin, sum, squares := x.LoadWidened(), b.F64(0).Var(), b.F64(0).Var()
		b.Repeat(b.Arg("Dim").Plus(-1), func() {
			x.Advance(b.Arg("Stride"))
			d := x.LoadWidened().Sub(origin)
			sum.Set(sum.Add(d))
			squares.Set(d.MulAdd(d, squares))
		})
		store := func(part simd.Part) {
			part.Store(b.Pointer("Sums").Add(row), sum)
			part.Store(b.Pointer("Squares").Add(row), squares)
		}
		left := b.Arg("Rows").Sub(row)
		b.IfElse(left.AtLeast(lanes), func() { store(simd.Part{}) }, func() { store(b.Part(simd.F64, left, 0)) })
		row.Step(lanes)
	}, row.Less(b.Arg("Rows")))
}

func rowPrecisions(b *simd.Builder) {
	weights, sums, squares := b.Cursor("Weights"), b.Cursor("Sums"), b.Cursor("Squares")
	invert, inverseDim := inverter(b, weights), b.Field("InverseDim").Splat()
	skeleton.ElementwiseGroups(b, b.Arg("N"), 1, []simd.Ptr{weights, sums, squares}, func(group []skeleton.Slot) {
		spreads := make(simd.Wide, 2)
		for half := range spreads {
			offset := half * b.Lanes(simd.F64)
			sum := sums.At(offset).Load()
			spread := sum.Mul(inverseDim).NegMulAdd(sum, squares.At(offset).Load())
			squares.At(offset).Store(spread)
			spreads[half] = spread.NotEq(b.F64(0)).Keep(spread.Max(b.F64(0x1p-100)).Min(b.F64(0x1p100))) // within float32's range, and still rare if it was
		}
		invert(group[0], spreads.Narrow()[0])
	})
}
