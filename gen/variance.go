package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Deviations]("Deviations", "adds up x − origin and its square along each row, in float64.", deviations)
}

func deviations(b *simd.Builder) {
	x, origins, dim := cursor(b, "X"), cursor(b, "Origins"), b.Arg("Dim")
	sumsOut, squaresOut := cursor(b, "Sums"), cursor(b, "Squares")
	byRowLength(b, dim, func(w rowWalk) {
		b.Repeat(b.Arg("Rows"), func() {
			origin, _ := origins.Splat().Widen()
			sums, squares := w.sums(b.F64(0)), w.sums(b.F64(0))
			w.along(1, []simd.Ptr{x}, func(p []simd.Ptr, at step, _ int) {
				for i, s := range at.wide {
					d := s.part.Keep(at.widened(p[0], i).Sub(origin))
					sums[i].Set(sums[i].Add(d))
					squares[i].Set(d.MulAdd(d, squares[i]))
				}
			})
			sumsOut.StoreFirst(w.total(sums))
			squaresOut.StoreFirst(w.total(squares))
			sumsOut.Step(1)
			squaresOut.Step(1)
			x.Advance(dim)
			origins.Advance(dim)
		})
	})
}
