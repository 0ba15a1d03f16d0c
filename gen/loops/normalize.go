package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var (
	SumSquares    = define[loop.Normalize]("SumSquares", "sets Squares to Σx² of each row of X, in float32: keep Dim to 2,048.", sumSquares)
	DivideByNorms = define[loop.Normalize]("DivideByNorms", "sets each row of Dst to that of X over the root of its Squares.", divideByNorms)
)

func sumSquares(b *simd.Builder) {
	x, squares, dim := b.Cursor("X"), b.Cursor("Squares"), b.Arg("Dim")
	eachRow := func(w skeleton.RowWalk, unroll int) {
		b.Repeat(b.Arg("Rows"), func() {
			ways := make([][]simd.Vec, unroll)
			for i := range ways {
				ways[i] = w.Sums(b.F32(0x1p-126)) // from 0, tiny squares would make slow subnormal sums
			}
			w.Along(unroll, []simd.Ptr{x}, func(p []simd.Ptr, at skeleton.Step, way int) {
				for i, sum := range ways[way] {
					v := at.Narrow[i].Load(p[0])
					sum.Set(v.MulAdd(v, sum))
				}
			})
			for ; len(ways) > 1; ways = ways[2:] {
				ways = append(ways, skeleton.AddEach(ways[0], ways[1]))
			}
			squares.StoreFirst(w.Total(ways[0]))
			squares.Step(1)
			x.Advance(dim)
		})
	}
	b.IfElse(dim.AtLeast(128),
		func() { eachRow(skeleton.NewRowWalk(b, dim, simd.WideLanes, false), 4) },
		func() { skeleton.ByRowLength(b, dim, func(w skeleton.RowWalk) { eachRow(w, 1) }) })
}

func divideByNorms(b *simd.Builder) {
	squares, factors := b.Cursor("Squares"), b.Cursor("Factors")
	skeleton.ElementwiseGroups(b, b.Arg("Rows"), 1, []simd.Ptr{squares, factors}, func(group []skeleton.Slot) {
		one := b.F32(1)
		sum := group[0].Part.Select(squares.Load(), one).Var()
		safe := sum.GreaterEq(sum.Const(loop.LeastSquares)).And(sum.LessEq(sum.Const(loop.MostSquares)))
		b.Rarely(safe.Not().Any(), func() {
			b.Field("Skipped").StoreInt(b.Int(1))
			sum.Set(safe.Select(sum, one))
		})
		factors.Store(one.Div(sum.Sqrt()))
	})

	dst, x, factor, dim := b.Cursor("Dst"), b.Cursor("X"), b.Cursor("Factors"), b.Arg("Dim")
	skeleton.ByRowLength(b, dim, func(w skeleton.RowWalk) {
		b.Repeat(b.Arg("Rows"), func() {
			by := factor.Splat()
			w.Along(4, []simd.Ptr{dst, x}, func(p []simd.Ptr, at skeleton.Step, _ int) {
				for _, s := range at.Narrow {
					s.Store(p[0], s.Load(p[1]).Mul(by))
				}
			})
			factor.Step(1)
			dst.Advance(dim)
			x.Advance(dim)
		})
	})
}
