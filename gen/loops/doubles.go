package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
)

// doubles are the float64 registers of a timeline. A single register stands for as many copies as needed.
type doubles []simd.Vec

func (x doubles) at(i int) simd.Vec { return x[i%len(x)] }

func (x doubles) zip(y doubles, f func(x, y simd.Vec) simd.Vec) doubles {
	z := make(doubles, max(len(x), len(y)))
	for i := range z {
		z[i] = f(x.at(i), y.at(i))
	}
	return z
}

func (x doubles) apply(f func(simd.Vec) simd.Vec) doubles {
	return x.zip(x, func(v, _ simd.Vec) simd.Vec { return f(v) })
}

func (x doubles) add(y doubles) doubles { return x.zip(y, simd.Vec.Add) }
func (x doubles) sub(y doubles) doubles { return x.zip(y, simd.Vec.Sub) }
func (x doubles) mul(y doubles) doubles { return x.zip(y, simd.Vec.Mul) }
func (x doubles) div(y doubles) doubles { return x.zip(y, simd.Vec.Div) }

// over is x·(1/y), in which one division serves all of x if y is a single register.
func (x doubles) over(y doubles) doubles { return x.mul(doubles{y[0].Const(1)}.div(y)) }

func (x doubles) mulAdd(y, addend doubles) doubles {
	z := make(doubles, max(len(x), len(y), len(addend)))
	for i := range z {
		z[i] = x.at(i).MulAdd(y.at(i), addend.at(i))
	}
	return z
}

func (x doubles) vars() doubles { return x.apply(simd.Vec.Var) }

func (x doubles) set(y doubles) {
	for i, v := range x {
		v.Set(y.at(i))
	}
}

func (x doubles) flushed() doubles { return x.apply(vmath.Flushed) }
