package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// The loops of series compute in float64. That leaves float32 values range to spare. Float64 values are scaled down to get some.

// EitherFloat writes body for both types that a loop.Series can hold.
func EitherFloat(b *simd.Builder, body func(f Float)) {
	b.IfElse(b.Arg("Float64").IsZero(), func() { body(Float{}) }, func() { body(Float{Is64: true}) })
}

// A Float is the type of a loop's values and outputs. The zero Float is float32.
type Float struct{ Is64 bool }

// Kind is that of the values in memory.
func (f Float) Kind() simd.Kind {
	if f.Is64 {
		return simd.F64
	}
	return simd.F32
}

// headroom is the factor by which float64 values are shrunk.
const headroom = 256

// Shrunk scales float64 values down by a power of two, so that their sums, differences and rounding errors cannot overflow.
func (f Float) Shrunk(x Doubles) Doubles {
	if !f.Is64 {
		return x
	}
	return x.Mul(x.constant(1.0 / headroom))
}

// Grown undoes Shrunk. A value that only rounding has taken past the largest float64 becomes that, and not an infinity.
func (f Float) Grown(x Doubles) Doubles {
	if !f.Is64 {
		return x
	}
	const largest = math.MaxFloat64 / headroom
	return x.Apply(func(v simd.Vec) simd.Vec {
		return v.Min(v.Const(largest)).Max(v.Const(-largest)).MulAdd(v.Const(headroom-1), v)
	})
}

// Flushed is x with zero for the subnormals in which a decay would stall, slowly on some CPUs.
// With float64 values the larger ones stay, since what is dropped at each call adds up, and must remain below 2⁻¹⁰²².
func (f Float) Flushed(x Doubles) Doubles {
	if !f.Is64 {
		return x.Flushed()
	}
	return x.Apply(func(v simd.Vec) simd.Vec { return v.Abs().Less(v.Const(0x1p-1050)).Select(v.Const(0), v) })
}
