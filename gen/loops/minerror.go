package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var (
	Gram      = define[loop.Gram]("Gram", "adds (x·V)·x to Y for each of the Rows x, in float64.", func(b *simd.Builder) { gram(b, "", 8) })
	RoughGram = define[loop.Gram]("RoughGram", "is Gram in float32.", func(b *simd.Builder) { gram(b, "Rough", simd.WideLanes) })
	Mix       = define[loop.Mix]("Mix", "sets Y to A·Y + B·X, and then Dot to Y·Z.", mix)
)

// gram takes four rows at a time, which share the loads of V and Y and are still in cache for their second use.
// prefix picks the fields V, Y and Along, and so the kind of the arithmetic.
func gram(b *simd.Builder, prefix string, lanes int) {
	dim, index, along, left := b.Arg("Dim"), b.Cursor("Rows"), b.Cursor(prefix+"Along"), b.Len("Rows").Var()
	w, zero := skeleton.NewRowWalk(b, dim, lanes, false), b.F64(0)
	slots, load := func(at skeleton.Step) []skeleton.Slot { return at.F64 }, skeleton.Step.Widened
	if prefix != "" {
		zero, slots = b.F32(0), func(at skeleton.Step) []skeleton.Slot { return at.F32 }
		load = func(at skeleton.Step, p simd.Ptr, i int) simd.Vec { return at.F32[i].Load(p) }
	}
	for _, count := range []int{4, 1} {
		b.While(left.AtLeast(count), func() {
			rows, dots := make([]simd.Ptr, count), make([][]simd.Vec, count)
			for r := range rows {
				rows[r] = b.Pointer("X").Add(index.At(r).LoadInt().Mul(b.Arg("Stride")))
			}
			b.If(b.Arg("SkipDots").IsZero(), func() {
				for r := range dots {
					dots[r] = w.Sums(zero)
				}
				w.Along(1, append(rows, b.Pointer(prefix+"V")), func(p []simd.Ptr, at skeleton.Step, _ int) {
					for i, s := range slots(at) {
						v := s.Load(p[count])
						for r, dot := range dots {
							dot[i].Set(load(at, p[r], i).MulAdd(v, dot[i]))
						}
					}
				})
				b.Rarely(b.Arg("Continued").AtLeast(1), func() {
					first := b.Part(zero.Kind(), b.Int(1).Var(), 0)
					for r, dot := range dots {
						dot[0].Set(dot[0].Add(first.Keep(along.At(r).Splat())))
					}
				})
				for r, dot := range dots {
					along.At(r).StoreFirst(w.Total(dot))
				}
			})
			b.If(b.Arg("SkipSum").IsZero(), func() {
				totals := make([]simd.Vec, count)
				for r := range totals {
					totals[r] = along.At(r).Splat()
				}
				ahead := rows[count-1].Add(dim).Var() // the rows that most likely come next
				w.Along(1, append(rows, b.Pointer(prefix+"Y")), func(p []simd.Ptr, at skeleton.Step, _ int) {
					for i, s := range slots(at) {
						y := s.Load(p[count])
						for r, total := range totals {
							y = load(at, p[r], i).MulAdd(total, y)
						}
						s.Store(p[count], y)
					}
					skeleton.Prefetch(ahead, count*lanes)
					ahead.Step(count * lanes)
				})
			})
			index.Step(count)
			along.Step(count)
			left.Step(-count)
		})
	}
}

func mix(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), simd.WideLanes, false)
	dots, ofY, ofX := w.Sums(b.F64(0)), b.Field("A").Splat(), b.Field("B").Splat()
	w.Along(1, []simd.Ptr{b.Pointer("Y"), b.Pointer("X"), b.Pointer("Z")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		for i, s := range at.F64 {
			y := s.Load(p[1]).MulAdd(ofX, s.Load(p[0]).Mul(ofY))
			s.Store(p[0], y)
			dots[i].Set(s.Load(p[2]).MulAdd(y, dots[i]))
		}
	})
	b.Field("Dot").StoreFirst(w.Total(dots))
}
