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
	return Exponential{1, x.Const}.Of(x, scale, small...)
}

// An Exponential is Exp2 times a power of two, which costs nothing.
type Exponential struct {
	Factor   float64
	Constant func(value float64) simd.Vec // may keep them in registers
}

// Of is Factor·2^(x·scale), as in Exp2.
func (e Exponential) Of(x, scale simd.Vec, small ...[2]simd.Vec) simd.Vec {
	return e.From(e.Constant(rounder32), x, scale, small...)
}

// Anchor readies a whole number n, of at most 2²¹ in size, for Exponential.From.
func Anchor(n simd.Vec) simd.Vec { return n.Const(rounder32).Sub(n) }

// From is Factor·2^(x·scale − n), in no more operations than Of.
func (e Exponential) From(anchor, x, scale simd.Vec, small ...[2]simd.Vec) simd.Vec {
	power, fraction := splitExponent(x, scale, anchor)
	for _, factors := range small {
		fraction = factors[0].MulAdd(factors[1], fraction)
	}
	var coefficients []simd.Vec
	for _, c := range []float64{1, 0.693147, 0.24022247, 0.055507112, 0.009671294, 0.0013269407} {
		coefficients = append(coefficients, e.Constant(e.Factor*c))
	}
	return Horner(fraction, coefficients).Mul(power)
}

// Exp2Of64 is 2ˣ in float64. It is 0 below the normal range, and stays finite above it.
func Exp2Of64(x simd.Vec) simd.Vec {
	power, excess := Exp2Parts(x.Max(x.Const(LeastExponent64)).Min(x.Const(-LeastExponent64)))
	return power.MulAdd(excess, power)
}

// LeastExponent64 is the least argument of Exp2Parts, where power is exactly 0.
const LeastExponent64 = -1023

// Exp2Parts gives 2ˣ in float64 as power·(1 + excess). The excess is within 6e-10 of itself, which is enough for a float32 result.
func Exp2Parts(x simd.Vec) (power, excess simd.Vec) {
	power, fraction := splitExponent64(x)
	taylor := []float64{math.Ln2}
	for n := 2; n <= 8; n++ {
		taylor = append(taylor, taylor[len(taylor)-1]*math.Ln2/float64(n))
	}
	return power, polynomial(fraction, taylor...).Mul(fraction)
}

// FullExp2Parts is Exp2Parts for a float64 result. The excess is within a few ulps of itself.
func FullExp2Parts(x simd.Vec) (power, excess simd.Vec) {
	power, fraction := splitExponent64(x)
	return power, fraction.Mul(pairedPolynomial(fraction, // Chebyshev's fit of (2ᶠ − 1)/f
		0.6931471805599453, 0.24022650695910097, 0.0555041086648216, 0.009618129107606888, 0.0013333558146416936,
		0.0001540353044173605, 1.525273382983612e-05, 1.321544258792169e-06, 1.0178062445845774e-07, 7.072585949269223e-09, 4.4549605981865186e-10))
}

// FullExp2 is 2ˣ in float64, for an x from LeastExponent64 to 0. Its fit is a term shorter, since no excess has to keep its digits.
func FullExp2(x simd.Vec) simd.Vec {
	power, fraction := splitExponent64(x)
	return pairedPolynomial(fraction,
		0.6931471805599462, 0.24022650695910075, 0.05550410866465167, 0.009618129107618665, 0.0013333558200794592,
		0.00015403530424776529, 1.5252672924850737e-05, 1.3215451633221434e-06, 1.0205905413765595e-07, 7.070977866508138e-09,
	).Mul(fraction).MulAdd(power, power)
}

// splitExponent64 gives 2ˣ as power·2^fraction, with the fraction in [−½, ½].
func splitExponent64(x simd.Vec) (power, fraction simd.Vec) {
	rounded := x.Add(x.Const(rounder64))
	return rounded.Shl(52), x.Sub(rounded.Sub(x.Const(rounder64)))
}

// splitExponent gives 2^(x·scale) as power·2^fraction, with the fraction in [−½, ½].
func splitExponent(x, scale, rounder simd.Vec) (power, fraction simd.Vec) {
	rounded := x.MulAdd(scale, rounder)
	return rounded.Shl(23), x.MulAdd(scale, rounder.Sub(rounded))
}

// Adding one of these rounds to a whole number, and leaves that with the exponent's bias in the low bits.
const rounder32, rounder64 = 0x1.8p23 + 127, 0x1.8p52 + 1023
