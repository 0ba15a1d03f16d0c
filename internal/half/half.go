// Package half converts between float32 and the two 16-bit floats, in plain Go.
package half

import "math"

const (
	signBit    = 1 << 31
	infinity32 = 0x7f800000
	quiet32    = 1 << 22 // the bit that makes a NaN quiet

	infinity16 = 0x7c00
	dropped16  = 13               // bits of float32's mantissa that float16 lacks
	rebias16   = (127 - 15) << 23 // the difference between their exponents
)

// FromFloat16 is exact. A NaN keeps its payload, and becomes quiet.
func FromFloat16(h uint16) float32 {
	// Widening it as a signed number takes the sign to the top.
	bits := uint32(int16(h))<<dropped16&(signBit|0x7fff<<dropped16) + rebias16
	if (h+1<<10)&0x7800 == 0 { // the lowest exponent or the highest
		switch size := h & 0x7fff; {
		case size < 1<<10: // subnormal
			bits = bits&signBit | math.Float32bits(float32(size)*0x1p-24)
		case size == infinity16:
			bits |= infinity32
		default:
			bits |= infinity32 | quiet32
		}
	}
	return math.Float32frombits(bits)
}

// FromBFloat16 is exact.
func FromBFloat16(h uint16) float32 { return math.Float32frombits(uint32(h) << 16) }

// ToFloat16 rounds to nearest, ties to even. A NaN keeps the top of its payload, and becomes quiet.
func ToFloat16(x float32) uint16 {
	bits := math.Float32bits(x)
	sign, size := uint16(bits&signBit>>16), bits&^signBit
	switch magnitude := math.Float32frombits(size); {
	case size > infinity32:
		return sign | infinity16 | uint16((size|quiet32)>>dropped16&0x3ff)
	case magnitude < 0x1p-14: // beside ½, a float32 has the spacing of float16's subnormals
		return sign | uint16(math.Float32bits(magnitude+0.5))
	}
	return sign | uint16(min(roundOff(size-rebias16, dropped16), infinity16))
}

// ToBFloat16 rounds as ToFloat16 does.
func ToBFloat16(x float32) uint16 {
	bits := math.Float32bits(x)
	if bits&^signBit > infinity32 {
		return uint16((bits | quiet32) >> 16)
	}
	return uint16(roundOff(bits, 16))
}

// roundOff drops the low n bits, rounding to nearest with ties to even.
func roundOff(bits uint32, n uint) uint32 { return (bits + (1<<(n-1) - 1) + bits>>n&1) >> n }

// OddFloat32 narrows x so that rounding it again to 16 bits gives what one rounding would:
// toward zero, with the last bit set if anything was lost.
func OddFloat32(x float64) float32 {
	near := float32(x)
	bits := math.Float32bits(near)
	if float64(near) == x || x != x {
		return near
	}
	if math.Abs(float64(near)) > math.Abs(x) {
		bits--
	}
	return math.Float32frombits(bits | 1)
}
