package vmath

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// LeastExponent is the least argument of Exp2, where it gives exactly 0.
const LeastExponent = -127

// Exp2 is 2^(x·scale), for a product in [LeastExponent, 127]. The product is not rounded.
// Each pair of small factors adds their product to the exponent too.
// Over every float32 x, at scale 1, the largest relative error is 1.56e-7, at 0.5000323.
func Exp2(x, scale simd.Vec, small ...[2]simd.Vec) simd.Vec {
	return ScaledExp2(1, x, scale, small...)
}

// ScaledExp2 is Exp2 times a power of two, at no extra cost.
func ScaledExp2(factor float64, x, scale simd.Vec, small ...[2]simd.Vec) simd.Vec {
	power, mantissa := exp2Factors(factor, x, scale, rounderOf(x), small)
	return mantissa.Mul(power)
}

// Exp2Factors is Exp2 before its last multiplication.
func Exp2Factors(x, scale simd.Vec, small ...[2]simd.Vec) (power, mantissa simd.Vec) {
	return exp2Factors(1, x, scale, rounderOf(x), small)
}

// Exp2Anchor readies a whole number n, of at most 2²¹ in size, for Exp2From.
func Exp2Anchor(n simd.Vec) simd.Vec { return rounderOf(n).Sub(n) }

// Exp2From is ScaledExp2 with n taken from the exponent, also at no extra cost.
func Exp2From(factor float64, x, scale, anchor simd.Vec) simd.Vec {
	power, mantissa := exp2Factors(factor, x, scale, anchor, nil)
	return mantissa.Mul(power)
}

func exp2Factors(factor float64, x, scale, rounder simd.Vec, small [][2]simd.Vec) (power, mantissa simd.Vec) {
	power, fraction := splitExponent(x, scale, rounder)
	for _, factors := range small {
		fraction = factors[0].MulAdd(factors[1], fraction)
	}
	coefficients := []float64{1, 0.693147, 0.24022247, 0.055507112, 0.009671294, 0.0013269407}
	for i := range coefficients {
		coefficients[i] *= factor
	}
	return power, Polynomial(fraction, coefficients...)
}

// Exp2Of64 is 2ˣ in float64. It is 0 below the normal range, and stays finite above it.
func Exp2Of64(x simd.Vec) simd.Vec {
	power, excess := Exp2Parts(x.Max(x.Const(LeastExponent64)).Min(x.Const(-LeastExponent64)))
	return power.MulAdd(excess, power)
}

// LeastExponent64 is the least argument of Exp2Parts, where power is exactly 0.
const LeastExponent64 = -1023

// Exp2Parts gives 2ˣ in float64 as power·(1 + excess). The excess is a Taylor series, within 6e-10 of itself.
func Exp2Parts(x simd.Vec) (power, excess simd.Vec) {
	power, fraction := splitExponent(x, x.Const(1), rounderOf(x))
	taylor := []float64{math.Ln2}
	for n := 2.0; n <= 8; n++ {
		taylor = append(taylor, taylor[len(taylor)-1]*math.Ln2/n)
	}
	return power, Polynomial(fraction, taylor...).Mul(fraction)
}

// splitExponent gives 2^(x·scale) as power·2^fraction, with the fraction in [−½, ½].
func splitExponent(x, scale, rounder simd.Vec) (power, fraction simd.Vec) {
	rounded := x.MulAdd(scale, rounder)
	mantissaBits := map[simd.Kind]int{simd.F32: 23, simd.F64: 52}[x.Kind()]
	return rounded.Shl(mantissaBits), x.MulAdd(scale, rounder.Sub(rounded))
}

// rounderOf is a constant of x's kind. Adding it rounds to a whole number, and leaves that with the exponent's bias in the low bits.
func rounderOf(x simd.Vec) simd.Vec {
	if x.Kind() == simd.F64 {
		return x.Const(0x1.8p52 + 1023)
	}
	return x.Const(0x1.8p23 + 127)
}
