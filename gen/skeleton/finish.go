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

// Half gives the first or the second half of the outputs of a plane, in float64 whichever float the plane holds.
func (o Outputs) Half(half int) func(plane string) simd.Vec {
	return func(plane string) simd.Vec {
		if x := o.Plane(plane).Load(); x.Kind() == simd.F32 {
			return simd.Wide{x}.Widen()[half]
		}
		return o.Plane(plane).At(half * o.Lanes(simd.F64)).Load()
	}
}

// In64 works out each Half of the outputs, and rounds the results.
func (o Outputs) In64(f func(plane func(name string) simd.Vec) simd.Vec) simd.Vec {
	var halves [2]simd.Vec
	o.Interleave(2, func(half int) { halves[half] = f(o.Half(half)) })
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

// Finish is the body of a loop that fills in the plane Result of a loop.Fold. A NaN marks an output as rare, and sets Rare.
func Finish(result func(o Outputs) simd.Vec) func(*simd.Builder) {
	return func(b *simd.Builder) {
		EachOutput(b, func(o Outputs) {
			x := result(o)
			o.Plane("Result").Store(x)
			b.Rarely(x.IsNaN().Any(), func() {
				inside := b.Part(simd.F32, b.Arg("Outputs").Sub(o.index), 0)
				b.If(inside.And(x.IsNaN()).Any(), func() { b.SetFlag("Rare") })
			})
		})
	}
}

// NaNIf is NaN where c holds, and x elsewhere.
func NaNIf(c simd.Cond, x simd.Vec) simd.Vec { return c.Select(x.Const(math.NaN()), x) }
