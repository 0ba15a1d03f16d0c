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
	step, shrink, eps := b.Field("Step").Splat(), b.Field("Shrink").Splat(), b.Field("Eps").Splat()
	largest := b.F32(math.MaxFloat32).Var()

	// x − rate·x has no rounded 1 − rate to drift by. Clamping what is subtracted lets an infinite x stay so.
	clamped := func(x simd.Vec) simd.Vec { return x.Min(largest).Max(b.F32(-math.MaxFloat32)) }
	skeleton.Elementwise(b, b.Arg("N"), 2, []simd.Ptr{param, grad, first, second}, func(at skeleton.Slot) {
		g, v := at.Load(grad), at.Load(second)
		v = rateV.Mul(g).MulAdd(g, rateV.NegMulAdd(v.Min(largest), v))
		root := v.Sqrt()
		at.Store(second, vmath.Flushed(v))

		m := at.Load(first)
		m = vmath.Flushed(rateM.MulAdd(g, rateM.NegMulAdd(clamped(m), m)))
		at.Store(first, m)

		p := at.Load(param)
		direction := m.Div(root.Max(b.F32(0x1p-63)).MulAdd(shrink, eps))
		at.Store(param, p.Sub(step.MulAdd(direction, rateParam.Mul(clamped(p)))))
	})
}
