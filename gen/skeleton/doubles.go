package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
)

// Doubles are some registers of float64 that go through the same operations. A single register stands for as many copies as needed.
type Doubles []simd.Vec

func (x Doubles) at(i int) simd.Vec { return x[i%len(x)] }

// Zip applies f to each pair of registers.
func (x Doubles) Zip(y Doubles, f func(x, y simd.Vec) simd.Vec) Doubles {
	z := make(Doubles, max(len(x), len(y)))
	for i := range z {
		z[i] = f(x.at(i), y.at(i))
	}
	return z
}

// Zip3 is Zip for three.
func (x Doubles) Zip3(y, z Doubles, f func(x, y, z simd.Vec) simd.Vec) Doubles {
	out := make(Doubles, max(len(x), len(y), len(z)))
	for i := range out {
		out[i] = f(x.at(i), y.at(i), z.at(i))
	}
	return out
}

func (x Doubles) constant(v float64) Doubles { return Doubles{x[0].Const(v)} }

// Apply applies f to each register.
func (x Doubles) Apply(f func(simd.Vec) simd.Vec) Doubles {
	return x.Zip(x, func(v, _ simd.Vec) simd.Vec { return f(v) })
}

func (x Doubles) Add(y Doubles) Doubles { return x.Zip(y, simd.Vec.Add) }
func (x Doubles) Sub(y Doubles) Doubles { return x.Zip(y, simd.Vec.Sub) }
func (x Doubles) Mul(y Doubles) Doubles { return x.Zip(y, simd.Vec.Mul) }
func (x Doubles) Div(y Doubles) Doubles { return x.Zip(y, simd.Vec.Div) }
func (x Doubles) Max(y Doubles) Doubles { return x.Zip(y, simd.Vec.Max) }

// Over is x·(1/y), in which one division serves all of x if y is a single register.
func (x Doubles) Over(y Doubles) Doubles { return x.Mul(y.constant(1).Div(y)) }

// MulAdd is x·y + addend, rounded once.
func (x Doubles) MulAdd(y, addend Doubles) Doubles { return x.Zip3(y, addend, simd.Vec.MulAdd) }

// Vars copies x into variables.
func (x Doubles) Vars() Doubles { return x.Apply(simd.Vec.Var) }

// Set changes the variables x to y.
func (x Doubles) Set(y Doubles) {
	for i, v := range x {
		v.Set(y.at(i))
	}
}

// Flushed is x with zero for its subnormals.
func (x Doubles) Flushed() Doubles { return x.Apply(vmath.Flushed) }

// Where is x, with y in the lanes where c holds. There is one condition for each register, or one for all.
func (x Doubles) Where(c []simd.Cond, y Doubles) Doubles {
	z := make(Doubles, max(len(c), len(x)))
	for i := range z {
		z[i] = c[i%len(c)].Select(y.at(i), x.at(i))
	}
	return z
}

// Zero finds the lanes that are zero.
func (x Doubles) Zero() []simd.Cond {
	c := make([]simd.Cond, len(x))
	for i, v := range x {
		c[i] = v.Eq(v.Const(0))
	}
	return c
}

// AnyOf tests whether one of some conditions holds in some lane.
func AnyOf(conditions []simd.Cond) simd.Test {
	either := conditions[0]
	for _, c := range conditions[1:] {
		either = either.Or(c)
	}
	return either.Any()
}
