package main

import "github.com/wavg/wavg/gen/simd"

// polynomial is c[0] + c[1]·x + c[2]·x² + …
func polynomial(x simd.Vec, c ...float64) simd.Vec {
	constants := make([]simd.Vec, len(c))
	for i := range c {
		constants[i] = x.Const(c[i])
	}
	return horner(x, constants)
}

// horner is polynomial for coefficients that need not be constant.
func horner(x simd.Vec, c []simd.Vec) simd.Vec {
	if len(c) == 1 {
		return c[0]
	}
	return horner(x, c[1:]).MulAdd(x, c[0])
}
