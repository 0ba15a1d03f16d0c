package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// outputs is one Vec of a tile's outputs.
type outputs struct {
	b     *simd.Builder
	index simd.Int
}

func (o outputs) plane(name string) simd.Ptr { return o.b.Field(name).Add(o.index) }

func (o outputs) coefficient(name string) simd.Vec { return o.b.Field(name).Splat() }

// in64 works out each half of the outputs in float64, and rounds the results.
// f is given the half of a plane by its name, whichever float the plane holds.
func (o outputs) in64(f func(plane func(name string) simd.Vec) simd.Vec) simd.Vec {
	var halves [2]simd.Vec
	o.b.Interleave(2, func(half int) {
		halves[half] = f(func(name string) simd.Vec {
			if x := o.plane(name).Load(); x.Kind() == simd.F32 {
				return simd.Wide{x}.Widen()[half]
			}
			return o.plane(name).At(half * o.b.Lanes(simd.F64)).Load()
		})
	})
	return simd.Narrow(halves[0], halves[1])
}

// narrowed rounds a float64 plane.
func (o outputs) narrowed(name string) simd.Vec {
	return o.in64(func(plane func(string) simd.Vec) simd.Vec { return plane(name) })
}

// defineResult defines a loop that sets the Result of each output, and sets Rare if any is NaN.
func defineResult(name, doc string, result func(o outputs) simd.Vec) {
	register[loop.Sweep](name, doc, func(b *simd.Builder) {
		index, n, lanes := b.Int(0).Var(), b.Arg("Outputs"), b.Lanes(simd.F32)
		b.Field("Rare").StoreInt(b.Int(0))
		results := make([]simd.Vec, b.Registers/16) // few Vecs at a time, as their chains are long
		b.DoWhile(func() {
			b.Interleave(len(results), func(i int) { results[i] = result(outputs{b, index.Plus(i * lanes)}) })
			for _, x := range results {
				b.Field("Result").Add(index).Store(x)
				nan := x.IsNaN()
				b.Rarely(nan.Any(), func() {
					b.If(b.Part(simd.F32, n.Sub(index), 0).And(nan).Any(), func() { b.Field("Rare").StoreInt(b.Int(1)) })
				})
				index.Step(lanes)
			}
		}, index.Less(n))
	})
}

// rareIf is NaN where c holds, and x elsewhere.
func rareIf(c simd.Cond, x simd.Vec) simd.Vec { return c.Select(x.Const(math.NaN()), x) }
