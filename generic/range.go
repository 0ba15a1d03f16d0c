package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// The smallest normal numbers. Below them a decay stalls, and arithmetic is slow on some CPUs.
const smallestNormal32, smallestNormal64 = 0x1p-126, 0x1p-1022

func smallestNormal[F Float]() float64 {
	if !arith.Is64[F]() {
		return smallestNormal32
	}
	return smallestNormal64
}

// A sizeRange has the magnitudes from some least one up to the largest float64. It tests their bits, which is quickest.
type sizeRange struct{ least, span uint64 }

func sizesFrom(least float64) sizeRange {
	bits := math.Float64bits(least) << 1
	return sizeRange{bits, math.Float64bits(math.Inf(1))<<1 - bits}
}

func (r sizeRange) has(x float64) bool { return math.Float64bits(x)<<1-r.least < r.span }

// faded is 0 for a running average that has all but died away, and would otherwise stall among the slow subnormals.
// The threshold is so far below the smallest normal that the losses of many steps do not add up to it.
func faded(x float64) float64 {
	if math.Abs(x) < 0x1p-1050 {
		return 0
	}
	return x
}

// flushed narrows x, to 0 if it is below the smallest normal F.
func flushed[F Float](x float64) F {
	if math.Float64bits(x)<<1 < math.Float64bits(smallestNormal[F]())<<1 {
		return 0
	}
	return F(x)
}

// unitScale is a power of two, at most 2^±900, that brings x toward 1.
func unitScale(x float64) float64 {
	_, exp := math.Frexp(x)
	return math.Ldexp(1, min(max(-exp, -900), 900))
}
