package vmath

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// Tanh is e/(e+1) for e = (exp(2|x|) − 1)/2, with the sign of x. Nothing in that cancels near 0.
// Over every float32 its largest relative error is 1.80e-7, at ±0.062585674.
func Tanh(x simd.Vec) simd.Vec {
	const saturated = 10
	e := halfExcess(x.Abs().Min(x.Const(saturated)))
	return e.Div(e.Add(x.Const(1))).Or(x.Sign())
}

// TanhParts is tanh x, its gap 1 − |tanh x| and its derivative gap·(2 − gap). The last two keep their digits where tanh
// has rounded to 1. The derivative is 0 from where even float64 rounds it so.
func TanhParts(x simd.Vec) (tanh, gap, slope simd.Vec) {
	const saturated = 20
	size := x.Abs()
	e := halfExcess(size.Min(x.Const(saturated)))
	gap = x.Const(1).Div(e.Add(x.Const(1)))
	return e.Mul(gap).Or(x.Sign()), gap, size.Greater(x.Const(saturated)).Not().Keep(gap.Mul(x.Const(2).Sub(gap)))
}

// halfExcess is (exp(2·size) − 1)/2, for a size from 0 to 40.
func halfExcess(size simd.Vec) simd.Vec {
	// size = k·ln2/2 + r, so e = 2ᵏ·(exp(2r) − 1)/2 + (2ᵏ − 1)/2.
	biased := size.MulAdd(size.Const(2/math.Ln2), size.Const(rounder32))
	r := biased.Sub(size.Const(rounder32)).NegMulAdd(size.Const(math.Ln2/2), size)
	power := biased.Shl(23)
	reduced := polynomial(r, 0.99999994, 0.66666186, 0.33333954, 0.13386002, 0.044383805).Mul(r).MulAdd(r, r)
	return power.MulAdd(reduced, power.MulAdd(size.Const(0.5), size.Const(-0.5)))
}
