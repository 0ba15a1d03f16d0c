package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

var Adam = define[loop.Adam]("Adam", "takes one step of AdamW.", adam)

func adam(b *simd.Builder) {
	param, grad, first, second := b.Cursor("Param"), b.Cursor("Grad"), b.Cursor("M"), b.Cursor("V")
	rateM, rateV, rateParam := b.Field("RateM").Splat(), b.Field("RateV").Splat(), b.Field("RateParam").Splat()
	restV := b.Field("RestV").Splat()
	step, shrink, eps := b.Field("Step").Splat(), b.Field("Shrink").Splat(), b.Field("Eps").Splat()
	largest, lowest, leastRoot := b.F32(math.MaxFloat32).Var(), b.F32(-math.MaxFloat32).Var(), b.F32(0x1p-63).Var()

	// x − rate·x has no rounded 1 − rate to drift by. Clamping what is subtracted lets an infinite x stay so.
	clamped := func(x simd.Vec) simd.Vec { return x.Min(largest).Max(lowest) }
	cursors := []simd.Ptr{param, grad, first, second}
	skeleton.ElementwiseGroups(b, b.Arg("N"), 2, cursors, func(group []skeleton.Slot) {
		const ahead = 256 // the hardware stops prefetching at the end of each page
		for _, p := range cursors {
			if len(group) > 1 {
				skeleton.Prefetch(p.At(ahead), len(group)*b.Lanes(simd.F32))
			}
		}
		b.Interleave(len(group), func(i int) {
			at := group[i]
			g, v := at.Load(grad), at.Load(second)
			finite := v.Min(largest)
			v = rateV.Mul(g).MulAdd(g, restV.MulAdd(finite, rateV.NegMulAdd(finite, v)))
			root := v.Sqrt()

			m := at.Load(first)
			m = vmath.Flushed(rateM.MulAdd(g, rateM.NegMulAdd(clamped(m), m)))

			// The stores come last, since x86 stalls a load that follows a store at the same offset in another page.
			p := at.Load(param)
			at.Store(first, m)
			at.Store(second, vmath.Flushed(v))
			direction := m.Div(root.Max(leastRoot).MulAdd(shrink, eps))
			at.Store(param, p.Sub(step.MulAdd(direction, rateParam.Mul(clamped(p)))))
		})
	})
}
