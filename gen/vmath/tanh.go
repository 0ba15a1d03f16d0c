package vmath

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// Tanh is e/(e+1) for e = (exp(2|x|) − 1)/2, with the sign of x. Nothing in that cancels near 0.
// Over every float32 its largest relative error is 1.80e-7, at ±0.062585674.
func Tanh(x simd.Vec) simd.Vec {
	const (
		saturated = 10
		rounder   = 0x1.8p23 + 127 // adding it leaves the nearest whole number in the low bits, as a biased exponent
	)
	size := x.Abs().Min(x.Const(saturated))

	// size = k·ln2/2 + r, so e = 2ᵏ·(exp(2r) − 1)/2 + (2ᵏ − 1)/2.
	biased := size.MulAdd(x.Const(2/math.Ln2), x.Const(rounder))
	r := biased.Sub(x.Const(rounder)).NegMulAdd(x.Const(math.Ln2/2), size)
	power := biased.Shl(23)
	reduced := Polynomial(r, 0.99999994, 0.66666186, 0.33333954, 0.13386002, 0.044383805).Mul(r).MulAdd(r, r)
	e := power.MulAdd(reduced, power.MulAdd(x.Const(0.5), x.Const(-0.5)))
	return e.Div(e.Add(x.Const(1))).Or(x.Sign())
}
