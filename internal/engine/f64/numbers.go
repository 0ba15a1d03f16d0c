package f64

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg/internal/view"
)

func isFinite(x float64) bool { return x-x == 0 }

// isWide reports whether F is float64.
func isWide[F view.Float]() bool { return unsafe.Sizeof(F(0)) == 8 }

// exponentBias is what float64 adds to an exponent. Those of normal numbers are from 1 − exponentBias to exponentBias.
const exponentBias = 1023

func powerOfTwo(exponent int) float64 {
	return math.Float64frombits(uint64(exponent+exponentBias) << 52)
}

// scaleTo is the power of two that brings a finite x to between 2^exponent and twice that, or as near as a normal number can.
func scaleTo(x float64, exponent int) float64 {
	own := int(math.Float64bits(x)>>52&0x7ff) - exponentBias
	return powerOfTwo(min(max(exponent-own, 1-exponentBias), exponentBias))
}

// A scaled is value·2^exponent, which need not be within float64's range.
type scaled struct {
	value    float64
	exponent int
}

// over is the quotient of two scaled numbers. One that only the rounding of sums has taken past the range is not made infinite.
func (a scaled) over(b scaled) float64 {
	if quotient := a.value / b.value; !isFinite(a.value) || a.exponent == b.exponent && isFinite(quotient) {
		return quotient
	}
	above, aExponent := math.Frexp(a.value)
	below, bExponent := math.Frexp(b.value)
	exponent := a.exponent + aExponent - b.exponent - bExponent
	quotient := math.Ldexp(above/below, exponent)
	if math.IsInf(quotient, 0) && isFinite(math.Ldexp(above/below*(1-0x1p-42), exponent)) {
		return math.Copysign(math.MaxFloat64, quotient)
	}
	return quotient
}

// fill sets all of dst to x.
func fill(dst []float64, x float64) {
	for ; len(dst) >= 4; dst = dst[4:] {
		dst[0], dst[1], dst[2], dst[3] = x, x, x, x
	}
	for i := range dst {
		dst[i] = x
	}
}
