package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// Outputs is one Vec of the outputs whose planes a loop finishes.
type Outputs struct {
	*simd.Builder
	index simd.Int
}

// Plane points to the outputs in a plane.
func (o Outputs) Plane(name string) simd.Ptr { return o.Pointer(name).Add(o.index) }

// Number is a field of the arguments in every lane.
func (o Outputs) Number(name string) simd.Vec { return o.Field(name).Splat() }

// Holds is true in every lane if a bool of the arguments is.
func (o Outputs) Holds(name string) simd.Cond { return o.Arg(name).Splat(simd.I32).Greater(o.I32(0)) }

// Inside is the lanes that hold outputs.
func (o Outputs) Inside() simd.Part { return o.Part(simd.F32, o.Arg("Outputs").Sub(o.index), 0) }

// In64 works out each half of the outputs in float64, and rounds the results.
// f is given the half of a plane by its name, whichever float the plane holds.
func (o Outputs) In64(f func(plane func(name string) simd.Vec) simd.Vec) simd.Vec {
	var halves [2]simd.Vec
	o.Interleave(2, func(half int) {
		halves[half] = f(func(name string) simd.Vec {
			if x := o.Plane(name).Load(); x.Kind() == simd.F32 {
				return simd.Wide{x}.Widen()[half]
			}
			return o.Plane(name).At(half * o.Lanes(simd.F64)).Load()
		})
	})
	return simd.Narrow(halves[0], halves[1])
}

// EachOutput calls body for as many outputs as the argument Outputs says.
func EachOutput(b *simd.Builder, body func(o Outputs)) {
	o, n := Outputs{b, b.Int(0).Var()}, b.Arg("Outputs")
	b.DoWhile(func() {
		body(o)
		o.index.Step(b.Lanes(simd.F32))
	}, o.index.Less(n))
}

// Finish is the body of a loop that fills in loop.Results. A NaN marks an output as rare.
func Finish(result func(o Outputs) simd.Vec) func(*simd.Builder) {
	return func(b *simd.Builder) {
		EachOutput(b, func(o Outputs) {
			x := result(o)
			o.Plane("Result").Store(x)
			b.Rarely(x.IsNaN().Any(), func() {
				b.If(o.Inside().And(x.IsNaN()).Any(), func() { b.Field("Rare").StoreInt(b.Int(1)) })
			})
		})
	}
}

// Settle is the body of a loop that replaces the rare outputs of loop.Results. The others keep their bits.
func Settle(result func(o Outputs) simd.Vec) func(*simd.Builder) {
	return func(b *simd.Builder) {
		EachOutput(b, func(o Outputs) {
			first := o.Plane("Result").Load()
			b.If(first.IsNaN().Any(), func() { o.Plane("Result").Store(first.IsNaN().Select(result(o), first)) })
		})
	}
}

// NaNIf is NaN where c holds, and x elsewhere.
func NaNIf(c simd.Cond, x simd.Vec) simd.Vec { return c.Select(x.Const(math.NaN()), x) }
