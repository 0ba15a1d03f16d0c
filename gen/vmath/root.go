package vmath

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// CubeRoot takes a positive normal x, or NaN. Dividing its bits by −3 guesses x^(−⅓) within 4%, and Newton's method does the rest.
func CubeRoot(x simd.Vec) simd.Vec {
	bits, third := x.As(simd.U32), x.Const(1.0/3)
	inverse := bits.Const(0x54a21d2a).Sub(bits.Shr(16).Mul(bits.Const(1 << 16 / 3))).As(simd.F32)
	for range 2 {
		miss := x.Mul(inverse).NegMulAdd(inverse.Mul(inverse), x.Const(1))
		inverse = inverse.Mul(third).MulAdd(miss, inverse)
	}
	square := inverse.Mul(inverse)
	root := x.Mul(square)
	return root.Mul(root).NegMulAdd(root, x).MulAdd(square.Mul(third), root)
}

// SqrtByProducts is √x without the divider, within an ulp for x from 2⁻¹⁰⁰ up. Below that it is within 2⁻⁶³, and it is 0 only for 0.
// It is NaN for +Inf, and arbitrary below −0. constant may keep a number in a register.
//
// Halving the bits guesses x^(−½) within 4%. One step improves the root and half its inverse together, and two more the root alone.
func SqrtByProducts(x simd.Vec, constant func(float64) simd.Vec) simd.Vec {
	halved := x.As(simd.U32).Shr(1)
	guess := func(bits uint32) simd.Vec {
		return constant(float64(math.Float32frombits(bits))).As(simd.U32).Sub(halved).As(simd.F32)
	}
	const inverseRoot = 0x5f3759df
	root, half := x.Mul(guess(inverseRoot)), guess(inverseRoot-1<<23)
	miss := root.NegMulAdd(half, constant(0.5))
	root, half = root.MulAdd(miss, root), half.MulAdd(miss, half)
	for range 2 {
		root = root.NegMulAdd(root, x).MulAdd(half, root)
	}
	return root
}
