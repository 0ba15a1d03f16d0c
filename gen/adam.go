package main

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() { define[loop.Adam]("Adam", "takes one step of AdamW.", adam) }

func adam(b *simd.Builder) {
	param, grad, first, second := cursor(b, "Param"), cursor(b, "Grad"), cursor(b, "M"), cursor(b, "V")
	rateM, rateV, rateParam := b.Field("RateM").Splat(), b.Field("RateV").Splat(), b.Field("RateParam").Splat()
	step, shrink, eps := b.Field("Step").Splat(), b.Field("Shrink").Splat(), b.Field("Eps").Splat()
	largest := b.F32(math.MaxFloat32).Var()

	// x − rate·x has no rounded 1 − rate to drift by. Clamping what is subtracted lets an infinite x stay so.
	clamped := func(x simd.Vec) simd.Vec { return x.Min(largest).Max(b.F32(-math.MaxFloat32)) }
	elementwise(b, b.Arg("N"), 2, []simd.Ptr{param, grad, first, second}, func(at slot) {
		g, v := at.load(grad), at.load(second)
		v = rateV.Mul(g).MulAdd(g, rateV.NegMulAdd(v.Min(largest), v))
		root := v.Sqrt()
		at.store(second, flushed(v))

		m := at.load(first)
		m = flushed(rateM.MulAdd(g, rateM.NegMulAdd(clamped(m), m)))
		at.store(first, m)

		p := at.load(param)
		direction := m.Div(root.Max(b.F32(0x1p-63)).MulAdd(shrink, eps))
		at.store(param, p.Sub(step.MulAdd(direction, rateParam.Mul(clamped(p)))))
	})
}
