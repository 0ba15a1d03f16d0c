package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Normalize]("SumSquares", "sets Squares to Σx² of each row of X, in float32: keep Dim to 2,048.", sumSquares)
	define[loop.Normalize]("DivideByNorms", "sets each row of Dst to that of X over the root of its Squares.", divideByNorms)
}

func sumSquares(b *simd.Builder) {
	x, squares, dim := cursor(b, "X"), cursor(b, "Squares"), b.Arg("Dim")
	eachRow := func(w rowWalk, unroll int) {
		b.Repeat(b.Arg("Rows"), func() {
			ways := make([][]simd.Vec, unroll)
			for i := range ways {
				ways[i] = w.sums(b.F32(0))
			}
			w.along(unroll, []simd.Ptr{x}, func(p []simd.Ptr, at step, way int) {
				for i, sum := range ways[way] {
					v := at.narrow[i].load(p[0])
					sum.Set(v.MulAdd(v, sum))
				}
			})
			for ; len(ways) > 1; ways = ways[2:] {
				ways = append(ways, addEach(ways[0], ways[1]))
			}
			squares.StoreFirst(w.total(ways[0]))
			squares.Step(1)
			x.Advance(dim)
		})
	}
	b.IfElse(dim.AtLeast(128),
		func() { eachRow(newRowWalk(b, dim, simd.WideLanes, false), 4) },
		func() { byRowLength(b, dim, func(w rowWalk) { eachRow(w, 1) }) })
}

func divideByNorms(b *simd.Builder) {
	squares, factors := cursor(b, "Squares"), cursor(b, "Factors")
	elementwiseGroups(b, b.Arg("Rows"), 1, []simd.Ptr{squares, factors}, func(group []slot) {
		one := b.F32(1)
		sum := group[0].part.Select(squares.Load(), one).Var()
		safe := sum.GreaterEq(sum.Const(loop.LeastSquares)).And(sum.LessEq(sum.Const(loop.MostSquares)))
		b.Rarely(safe.Not().Any(), func() {
			b.Field("Skipped").StoreInt(b.Int(1))
			sum.Set(safe.Select(sum, one))
		})
		factors.Store(one.Div(sum.Sqrt()))
	})

	dst, x, factor, dim := cursor(b, "Dst"), cursor(b, "X"), cursor(b, "Factors"), b.Arg("Dim")
	byRowLength(b, dim, func(w rowWalk) {
		b.Repeat(b.Arg("Rows"), func() {
			by := factor.Splat()
			w.along(4, []simd.Ptr{dst, x}, func(p []simd.Ptr, at step, _ int) {
				for _, s := range at.narrow {
					s.store(p[0], s.load(p[1]).Mul(by))
				}
			})
			factor.Step(1)
			dst.Advance(dim)
			x.Advance(dim)
		})
	})
}
