package main

import "github.com/wavg/wavg/gen/simd"

// polynomial is c[0] + c[1]·x + c[2]·x² + …, by Horner's rule.
func polynomial(x simd.Vec, c ...float64) simd.Vec {
	sum := x.Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = sum.MulAdd(x, x.Const(c[i]))
	}
	return sum
}
