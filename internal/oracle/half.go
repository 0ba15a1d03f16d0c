package oracle

import "math"

// Format is a 16-bit float: a sign, an exponent, and so many bits of mantissa.
type Format struct{ MantissaBits int }

// The two formats.
var Float16, BFloat16 = Format{10}, Format{7}

func (f Format) bias() int { return 1<<(14-f.MantissaBits) - 1 }

// Value is the number that some bits stand for.
func (f Format) Value(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent, mantissa := int(bits&0x7fff)>>f.MantissaBits, math.Ldexp(float64(bits%(1<<f.MantissaBits)), -f.MantissaBits)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(mantissa, 1-f.bias())
	case exponent <= 2*f.bias():
		return sign * math.Ldexp(1+mantissa, exponent-f.bias())
	case mantissa == 0:
		return sign * inf
	}
	return nan
}

// Nearest rounds x to the format, ties to even. What rounds past its largest number is an infinity.
func (f Format) Nearest(x float64) float64 {
	if !finite(x) {
		return x
	}
	spacing := math.Ldexp(1, max(math.Ilogb(x), 1-f.bias())-f.MantissaBits)
	if x = math.RoundToEven(x/spacing) * spacing; math.Ilogb(x) > f.bias() {
		return x * inf
	}
	return x
}
