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
	slope := Polynomial(excess, 1.4426948, -0.7213571, 0.4809389, -0.36008823, 0.28671625, -0.2500668, 0.23684199, -0.14570002)
	return exponent.ToFloat(), slope.MulAdd(excess, offset)
}

// Log2OfSubnormals is Log2 with subnormals read as they are. A zero gives some finite number.
func Log2OfSubnormals(x, offset simd.Vec) (whole, fraction simd.Vec) {
	subnormal := x.Less(x.Const(0x1p-126))
	whole, fraction = Log2(subnormal.Select(x.As(simd.I32).ToFloat(), x), offset)
	return whole.Sub(subnormal.Keep(x.Const(149))), fraction
}

// Log2Of64 is log₂(x + residual) for a positive normal float64, by the series of atanh, within 2e-12 of itself.
// The residual is what rounding x lost, and counts only for x between √½ and √2.
func Log2Of64(x, residual simd.Vec) simd.Vec {
	b := x.Builder()
	one := x.Const(1).As(simd.I64)
	biased := x.As(simd.I64).Add(b.I64(int64(math.Float64bits(1) - math.Float64bits(math.Sqrt2/2)))).Shr(52)
	exponent := biased.Or(x.Const(0x1p52)).As(simd.F64).Sub(x.Const(0x1p52 + 1023))
	excess := x.As(simd.I64).Sub(biased.Shl(52)).Add(one).As(simd.F64).Sub(x.Const(1)).Add(residual)
	s := excess.Div(excess.Add(x.Const(2)))
	var series []float64
	for n := 1.0; n <= 13; n += 2 {
		series = append(series, 2*math.Log2E/n)
	}
	return Polynomial(s.Mul(s), series...).MulAdd(s, exponent)
}
