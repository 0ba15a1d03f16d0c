package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Gram]("Gram", "adds (x·V)·x to Y for each of the Rows x, in float64.", gram)
}

// gram takes four rows at a time, which share the loads of V and Y and are still in cache for their second use.
func gram(b *simd.Builder) {
	dim, index, along, left := b.Arg("Dim"), cursor(b, "Rows"), cursor(b, "Along"), b.Len("Rows").Var()
	w := newRowWalk(b, dim, 8, false)
	for _, count := range []int{4, 1} {
		b.While(left.AtLeast(count), func() {
			rows, dots := make([]simd.Ptr, count), make([][]simd.Vec, count)
			for r := range rows {
				rows[r], dots[r] = b.Pointer("X").Add(index.At(r).LoadInt().Mul(dim)), w.sums(b.F64(0))
			}
			w.along(1, append(rows, b.Pointer("V")), func(p []simd.Ptr, at step, _ int) {
				for i, s := range at.wide {
					v := s.load(p[count])
					for r, dot := range dots {
						dot[i].Set(at.widened(p[r], i).MulAdd(v, dot[i]))
					}
				}
			})
			totals := make([]simd.Vec, count)
			for r := range totals {
				totals[r] = w.total(dots[r])
				along.At(r).StoreFirst(totals[r])
			}
			w.along(1, append(rows, b.Pointer("Y")), func(p []simd.Ptr, at step, _ int) {
				for i, s := range at.wide {
					y := s.load(p[count])
					for r, total := range totals {
						y = at.widened(p[r], i).MulAdd(total, y)
					}
					s.store(p[count], y)
				}
			})
			index.Step(count)
			along.Step(count)
			left.Step(-count)
		})
	}
}
