package draw

import "math"

// Precision is the float type whose values are drawn. They are handed around as float64.
type Precision uint8

// The precisions.
const (
	Float32 Precision = iota
	Float64
)

// limits describe a float type.
type limits struct {
	fractionBits int
	normal       int // the exponent of the least normal number
	overflow     int // the least exponent that is out of range
	largest      float64
}

func (p Precision) limits() limits {
	return [...]limits{Float32: {23, -126, 128, math.MaxFloat32}, Float64: {52, -1022, 1024, math.MaxFloat64}}[p]
}

// Largest is the largest finite value.
func (p Precision) Largest() float64 { return p.limits().largest }

// LeastExponent is the exponent of the least value above 0.
func (p Precision) LeastExponent() int { return p.limits().normal - p.limits().fractionBits }

// Round gives the nearest value of the type.
func (p Precision) Round(x float64) float64 {
	if p == Float32 {
		return float64(float32(x))
	}
	return x
}

// Specials are the values that FewSpecials and ManySpecials plant. The first is NaN.
func (p Precision) Specials() []float64 {
	l, least := p.limits(), math.Ldexp(1, p.LeastExponent())
	return []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1, -1, l.largest, -l.largest,
		math.Ldexp(1, l.normal), least, -least, Either(p, 1e30, 1e300), Either(p, 1e-30, 1e-300),
	}
}

// Either picks what suits the precision.
func Either[E any](p Precision, forFloat32, forFloat64 E) E {
	if p == Float32 {
		return forFloat32
	}
	return forFloat64
}
