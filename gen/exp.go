package main

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Approximation]("Exp2", "is 2ˣ for x up to 127, and 0 below −126.5.", approximation(func(x simd.Vec) simd.Vec {
		return exp2(x.Max(x.Const(leastExponent)), x.Const(1))
	}))
}

// approximation is a loop that only applies f, so that its error can be measured.
func approximation(f func(x simd.Vec) simd.Vec) func(*simd.Builder) {
	return func(b *simd.Builder) {
		x, dst := cursor(b, "X"), cursor(b, "Dst")
		elementwise(b, b.Len("X"), 1, []simd.Ptr{x, dst}, func(at slot) { at.store(dst, f(at.load(x))) })
	}
}

// leastExponent is the least argument of exp2, where it gives exactly 0.
const leastExponent = -127

// exp2 is 2^(x·scale), for a product in [leastExponent, 127]. The product is not rounded.
// Each pair of small factors adds their product to the exponent too.
// Over every float32 x, at scale 1, the largest relative error is 1.56e-7, at 0.5000323.
func exp2(x, scale simd.Vec, small ...[2]simd.Vec) simd.Vec {
	power, mantissa := exp2Factors(x, scale, small...)
	return mantissa.Mul(power)
}

// exp2Factors is exp2 before its last multiplication.
func exp2Factors(x, scale simd.Vec, small ...[2]simd.Vec) (power, mantissa simd.Vec) {
	power, fraction := splitExponent(x, scale)
	for _, factors := range small {
		fraction = factors[0].MulAdd(factors[1], fraction)
	}
	return power, polynomial(fraction, 1, 0.693147, 0.24022247, 0.055507112, 0.009671294, 0.0013269407)
}

// leastExponent64 is the least argument of exp2Parts, where power is exactly 0.
const leastExponent64 = -1023

// exp2Parts gives 2ˣ in float64 as power·(1 + excess). The excess is a Taylor series, within 6e-10 of itself.
func exp2Parts(x simd.Vec) (power, excess simd.Vec) {
	power, fraction := splitExponent(x, x.Const(1))
	taylor := []float64{math.Ln2}
	for n := 2.0; n <= 8; n++ {
		taylor = append(taylor, taylor[len(taylor)-1]*math.Ln2/n)
	}
	return power, polynomial(fraction, taylor...).Mul(fraction)
}

// splitExponent gives 2^(x·scale) as power·2^fraction, with the fraction in [−½, ½].
func splitExponent(x, scale simd.Vec) (power, fraction simd.Vec) {
	mantissaBits, bias := 23, 127.0
	if x.Kind() == simd.F64 {
		mantissaBits, bias = 52, 1023
	}
	// Adding this rounds to a whole number, and leaves it with the exponent's bias in the low bits.
	rounder := x.Const(math.Ldexp(1.5, mantissaBits) + bias)
	rounded := x.MulAdd(scale, rounder)
	return rounded.Shl(mantissaBits), x.MulAdd(scale, rounder.Sub(rounded))
}
