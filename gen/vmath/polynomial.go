// Package vmath has elementary functions of vectors. They give the same bits on every target.
package vmath

import "github.com/wavg/wavg/gen/simd"

// polynomial is c[0] + c[1]·x + c[2]·x² + …
func polynomial(x simd.Vec, c ...float64) simd.Vec {
	constants := make([]simd.Vec, len(c))
	for i := range c {
		constants[i] = x.Const(c[i])
	}
	return Horner(x, constants)
}

// Horner is polynomial for coefficients that need not be constant.
func Horner(x simd.Vec, c []simd.Vec) simd.Vec {
	if len(c) == 1 {
		return c[0]
	}
	return Horner(x, c[1:]).MulAdd(x, c[0])
}

// pairedPolynomial is polynomial in x², of coefficients that are linear in x. One more operation halves the chain that each waits for.
func pairedPolynomial(x simd.Vec, c ...float64) simd.Vec {
	square, last := x.Mul(x), (len(c)-1)&^1
	sum := polynomial(x, c[last:]...)
	for i := last - 2; i >= 0; i -= 2 {
		sum = sum.MulAdd(square, polynomial(x, c[i:i+2]...))
	}
	return sum
}
