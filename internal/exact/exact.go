// Package exact adds floating-point numbers without rounding, overflow or underflow.
package exact

import "math"

const (
	digitBits = 32
	lowest    = -1152 // the exponent of the first digit's unit, two digits below the least float64
	digits    = 72    // enough for 2⁶³ of the largest
)

// Sum is a fixed-point number wide enough for any sum of float64. The zero Sum is 0.
type Sum struct {
	digits    [digits]int64
	uncarried int
	special   float64 // the sum of the infinite and NaN terms
}

// Add adds x.
func (s *Sum) Add(x float64) {
	bits := math.Float64bits(x)
	exponent, mantissa := int(bits>>52&0x7ff), bits&(1<<52-1)
	switch exponent {
	case 0x7ff:
		s.special += x
		return
	case 0:
		exponent = 1
	default:
		mantissa |= 1 << 52
	}
	place := uint(exponent - 1075 - lowest)
	d, offset := s.digits[place/digitBits:][:3], place%digitBits
	sign, upper := int64(bits)>>63|1, mantissa>>(digitBits-offset)
	d[0] += sign * int64(uint32(mantissa<<offset))
	d[1] += sign * int64(uint32(upper))
	d[2] += sign * int64(upper>>digitBits)
	if s.uncarried++; s.uncarried == 1<<30 {
		s.carry()
	}
}

// carry brings every digit within ±2³¹, so that the highest nonzero one outweighs the rest.
func (s *Sum) carry() {
	var carry int64
	for i, d := range &s.digits {
		d += carry
		s.digits[i] = int64(int32(d))
		carry = (d - s.digits[i]) >> digitBits
	}
	s.uncarried = 0
}

// Frexp gives the sum as frac·2^exp, within an ulp, as math.Frexp would.
func (s *Sum) Frexp() (frac float64, exp int) {
	if s.special != 0 {
		return s.special, 0
	}
	s.carry()
	top := digits - 1
	for top > 2 && s.digits[top] == 0 {
		top--
	}
	frac, exp = math.Frexp(float64(float64(s.digits[top]<<digitBits+s.digits[top-1])*(1<<digitBits)) + float64(s.digits[top-2]))
	if frac == 0 {
		return 0, 0
	}
	return frac, exp + (top-2)*digitBits + lowest
}
