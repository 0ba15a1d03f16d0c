package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// Each of these only applies one function of package vmath, so that its error can be measured.
var (
	Exp2 = approximation("Exp2", "is 2ˣ for x up to 127, and 0 below −126.5.", func(x simd.Vec) simd.Vec {
		return vmath.Exp2(x.Max(x.Const(vmath.LeastExponent)), x.Const(1))
	})
	Log2 = approximation("Log2", "is log₂ x for positive finite x.", func(x simd.Vec) simd.Vec {
		whole, fraction := vmath.Log2OfSubnormals(x, x.Const(0))
		return whole.Add(fraction)
	})
	Tanh = approximation("Tanh", "is tanh x, as Attention computes it.", vmath.Tanh)
)

func approximation(name, doc string, f func(x simd.Vec) simd.Vec) Loop {
	return define[loop.Approximation](name, doc, func(b *simd.Builder) {
		x, dst := b.Cursor("X"), b.Cursor("Dst")
		skeleton.Elementwise(b, b.Len("X"), 1, []simd.Ptr{x, dst}, func(at skeleton.Slot) { at.Store(dst, f(at.Load(x))) })
	})
}
