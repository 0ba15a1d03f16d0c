package vmath

import "github.com/wavg/wavg/gen/simd"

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
