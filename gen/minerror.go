package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Gram]("Gram", "adds (x·V)·x to Y for each of the Rows x, in float64.", func(b *simd.Builder) { gram(b, "", 8) })
	define[loop.Gram]("RoughGram", "is Gram in float32.", func(b *simd.Builder) { gram(b, "Rough", simd.WideLanes) })
	define[loop.Gram]("StartRoughGram", "rounds V to RoughV, and clears RoughY.", startRoughGram)
	define[loop.Gram]("EndRoughGram", "adds RoughY to Y.", endRoughGram)
	define[loop.Mix]("Mix", "sets Y to A·Y + B·X, and then Dot to Y·Z.", mix)
}

// gram takes four rows at a time, which share the loads of V and Y and are still in cache for their second use.
// prefix picks the fields V, Y and Along, and so the kind of the arithmetic.
func gram(b *simd.Builder, prefix string, lanes int) {
	dim, index, along, left := b.Arg("Dim"), cursor(b, "Rows"), cursor(b, prefix+"Along"), b.Len("Rows").Var()
	w, zero := newRowWalk(b, dim, lanes, false), b.F64(0)
	slots, load := func(at step) []slot { return at.wide }, step.widened
	if prefix != "" {
		zero, slots = b.F32(0), func(at step) []slot { return at.narrow }
		load = func(at step, p simd.Ptr, i int) simd.Vec { return at.narrow[i].load(p) }
	}
	for _, count := range []int{4, 1} {
		b.While(left.AtLeast(count), func() {
			rows, dots := make([]simd.Ptr, count), make([][]simd.Vec, count)
			for r := range rows {
				rows[r], dots[r] = b.Pointer("X").Add(index.At(r).LoadInt().Mul(dim)), w.sums(zero)
			}
			w.along(1, append(rows, b.Pointer(prefix+"V")), func(p []simd.Ptr, at step, _ int) {
				for i, s := range slots(at) {
					v := s.load(p[count])
					for r, dot := range dots {
						dot[i].Set(load(at, p[r], i).MulAdd(v, dot[i]))
					}
				}
			})
			totals := make([]simd.Vec, count)
			for r := range totals {
				totals[r] = w.total(dots[r])
				along.At(r).StoreFirst(totals[r])
			}
			ahead := rows[count-1].Add(dim).Var() // the rows that most likely come next
			w.along(1, append(rows, b.Pointer(prefix+"Y")), func(p []simd.Ptr, at step, _ int) {
				for i, s := range slots(at) {
					y := s.load(p[count])
					for r, total := range totals {
						y = load(at, p[r], i).MulAdd(total, y)
					}
					s.store(p[count], y)
				}
				for line := 0; line < count*lanes; line += simd.WideLanes {
					ahead.At(line).Prefetch()
				}
				ahead.Step(count * lanes)
			})
			index.Step(count)
			along.Step(count)
			left.Step(-count)
		})
	}
}

func startRoughGram(b *simd.Builder) {
	w := newRowWalk(b, b.Arg("Dim"), b.Lanes(simd.F32), false)
	w.along(1, []simd.Ptr{b.Pointer("V"), b.Pointer("RoughV"), b.Pointer("RoughY")}, func(p []simd.Ptr, at step, _ int) {
		at.narrow[0].store(p[1], simd.Narrow(at.wide[0].load(p[0]), at.wide[1].load(p[0])))
		at.narrow[0].store(p[2], b.F32(0))
	})
}

func endRoughGram(b *simd.Builder) {
	w := newRowWalk(b, b.Arg("Dim"), b.Lanes(simd.F32), false)
	w.along(1, []simd.Ptr{b.Pointer("Y"), b.Pointer("RoughY")}, func(p []simd.Ptr, at step, _ int) {
		for i, s := range at.wide {
			s.store(p[0], s.load(p[0]).Add(at.widened(p[1], i)))
		}
	})
}

func mix(b *simd.Builder) {
	w := newRowWalk(b, b.Arg("N"), simd.WideLanes, false)
	dots, ofY, ofX := w.sums(b.F64(0)), b.Field("A").Splat(), b.Field("B").Splat()
	w.along(1, []simd.Ptr{b.Pointer("Y"), b.Pointer("X"), b.Pointer("Z")}, func(p []simd.Ptr, at step, _ int) {
		for i, s := range at.wide {
			y := s.load(p[1]).MulAdd(ofX, s.load(p[0]).Mul(ofY))
			s.store(p[0], y)
			dots[i].Set(s.load(p[2]).MulAdd(y, dots[i]))
		}
	})
	b.Field("Dot").StoreFirst(w.total(dots))
}
