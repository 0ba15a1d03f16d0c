package f64

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// exponentBias is what float64 adds to an exponent. Those of normal numbers are from 1 − exponentBias to exponentBias.
const exponentBias = 1023

// scaleTo is the power of two that brings a finite x to between 2^exponent and twice that, or as near as a normal number can.
func scaleTo(x float64, exponent int) float64 {
	own := int(math.Float64bits(x)>>52&0x7ff) - exponentBias
	return arith.PowerOfTwo(min(max(exponent-own, 1-exponentBias), exponentBias))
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
