package generic

import (
	"math"
	"unsafe"
)

// Below these a decay stalls, and arithmetic is slow on some CPUs.
const smallestNormal32, smallestNormal64 = 0x1p-126, 0x1p-1022

func smallestNormal[F Float]() float64 {
	if unsafe.Sizeof(F(0)) == 4 {
		return smallestNormal32
	}
	return smallestNormal64
}

// flushed narrows x, to 0 if it is below the smallest normal F.
func flushed[F Float](x float64) F {
	if math.Abs(x) < smallestNormal[F]() {
		return 0
	}
	return F(x)
}
