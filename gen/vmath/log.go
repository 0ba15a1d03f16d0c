package vmath

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// Log2 gives log₂ x + offset as the sum of a whole number and a fraction, which holds the offset.
// It takes a positive finite x, and reads one that is subnormal or zero as a number in [2⁻¹²⁷, 2⁻¹²⁶).
// Over every float32 x, the largest relative error of the sum is 5.07e-7, at 1.054575.
func Log2(x, offset simd.Vec) (whole, fraction simd.Vec) {
	bits := x.As(simd.I32)
	exponent := bits.Sub(x.Const(math.Sqrt2 / 2).As(simd.I32)).Shr(23)
	excess := bits.Sub(exponent.Shl(23)).As(simd.F32).Sub(x.Const(1))
	slope := polynomial(excess, 1.4426948, -0.7213571, 0.4809389, -0.36008823, 0.28671625, -0.2500668, 0.23684199, -0.14570002)
	return exponent.ToFloat(), slope.MulAdd(excess, offset)
}

// Log2OfSubnormals is Log2 with subnormals read as they are. A zero gives some finite number.
func Log2OfSubnormals(x, offset simd.Vec) (whole, fraction simd.Vec) {
	subnormal := x.Less(x.Const(0x1p-126))
	whole, fraction = Log2(subnormal.Select(x.As(simd.I32).ToFloat(), x), offset)
	return whole.Sub(subnormal.Keep(x.Const(149))), fraction
}

// Log2Of64 is log₂(x + residual) for a positive normal float64, by the series of atanh, within 2e-12 of itself.
// The residual, if given, is what rounding x lost, and counts only for x between √½ and √2.
func Log2Of64(x simd.Vec, residual ...simd.Vec) simd.Vec {
	return FinishLog2(StartLog2(x, residual...))
}

// StartLog2 is the first half of Log2Of64: x is 2^exponent·(1+s)/(1−s), and s is small.
func StartLog2(x simd.Vec, residual ...simd.Vec) (s, exponent simd.Vec) {
	b := x.Builder()
	one := x.Const(1).As(simd.I64)
	biased := x.As(simd.I64).Add(b.I64(int64(math.Float64bits(1) - math.Float64bits(math.Sqrt2/2)))).Shr(52)
	exponent = biased.Or(x.Const(0x1p52)).As(simd.F64).Sub(x.Const(0x1p52 + 1023))
	excess := x.As(simd.I64).Sub(biased.Shl(52)).Add(one).As(simd.F64).Sub(x.Const(1))
	for _, r := range residual {
		excess = excess.Add(r)
	}
	return excess.Div(excess.Add(x.Const(2))), exponent
}

// FinishLog2 is the second half.
func FinishLog2(s, exponent simd.Vec) simd.Vec {
	atanh := make([]float64, 7)
	for i := range atanh {
		atanh[i] = 2 * math.Log2E / float64(2*i+1)
	}
	return polynomial(s.Mul(s), atanh...).MulAdd(s, exponent)
}

// Log2OfRatio is log₂(x/(mantissa·2^exponent)) in float64, within a few ulps even where the ratio is near 1 or out of range.
// A power mean's root magnifies that error by up to 1,400, so the fit cannot be shorter.
// x is positive and finite, and may be subnormal. The mantissa is in [1, 2).
func Log2OfRatio(x, mantissa, exponent simd.Vec) simd.Vec {
	const lift = 54 // binary places that make any subnormal normal
	b := x.Builder()
	subnormal := x.Less(x.Const(0x1p-1022))
	bits, one := subnormal.Select(x.Mul(x.Const(1<<lift)), x).As(simd.I64), x.Const(1).As(simd.I64)

	// Taking a whole power of two out of x leaves it between ⅔ and 1½ times the mantissa.
	biased := bits.Sub(mantissa.As(simd.I64)).Add(b.I64(int64(math.Float64bits(1.5)))).Shr(52)
	near := bits.Sub(biased.Shl(52)).Add(one).As(simd.F64)
	whole := biased.Or(x.Const(0x1p52)).As(simd.F64).Sub(subnormal.Select(x.Const(0x1p52+1023+lift), x.Const(0x1p52+1023)))
	s := near.Sub(mantissa).Div(near.Add(mantissa))
	return pairedPolynomial(s.Mul(s), // Chebyshev's fit of log₂((1+s)/(1−s))/s
		2.8853900817779268, 0.9617966939261012, 0.5770780162897531, 0.4121985962411068,
		0.32059761439629403, 0.2623761241235996, 0.2199728043635776, 0.22198752919751308,
	).MulAdd(s, whole.Sub(exponent))
}
