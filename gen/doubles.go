package main

import "github.com/wavg/wavg/gen/simd"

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

func (x doubles) vars() doubles {
	return x.zip(x, func(v, _ simd.Vec) simd.Vec { return v.Var() })
}

func (x doubles) set(y doubles) {
	for i, v := range x {
		v.Set(y.at(i))
	}
}

// flushed has zeros for the subnormal lanes, in which a decay would stall.
func (x doubles) flushed() doubles {
	return x.zip(x, func(v, _ simd.Vec) simd.Vec { return v.Abs().Less(v.Const(0x1p-1022)).Not().Keep(v) })
}

// eitherWay writes body twice: for a bool argument that is false, and for one that is true.
func eitherWay(b *simd.Builder, field string, body func(set bool)) {
	b.IfElse(b.Arg(field).IsZero(), func() { body(false) }, func() { body(true) })
}

// ifGiven runs body if a pointer argument is not nil.
func ifGiven(b *simd.Builder, field string, body func()) {
	b.If(b.Pointer(field).Address().IsZero().Not(), body)
}
