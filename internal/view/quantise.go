package view

import "math"

// Quantise sets q to a block of values over their scale, rounded to nearest with ties to even, and returns that scale:
// the largest |x| over 127. A block that is not finite gives zeros and NaN.
func Quantise[F Float](q []int8, x []F) (scale F) {
	// mostScale is the greatest of which 127 times is finite. Adding rounder leaves no bits after the point.
	mostScale, rounder := 0x1.020406p121, F(0x1.8p23)
	if typeOf[F]() == Float64 {
		mostScale, rounder = 0x1.0204081020407p1017, 0x1.8p52
	}
	largest := LargestSize(x)
	scale = min(largest/127, F(mostScale))
	if largest-largest != 0 {
		scale = F(math.NaN())
	}
	if !(scale > 0) {
		Clear(q)
		return scale
	}
	q = q[:len(x)]
	for i, v := range x {
		nearest := int32(v/scale + rounder - rounder)
		q[i] = int8(max(-127, min(nearest, 127))) // a subnormal scale may have been rounded far down
	}
	return scale
}

// LargestSize is the largest |x|. It compares bits, which takes no branch, and by which a NaN is the largest of all.
func LargestSize[F Float](x []F) F {
	var largest uint64
	if typeOf[F]() == Float64 {
		for _, v := range x {
			largest = max(largest, math.Float64bits(float64(v))<<1)
		}
		return F(math.Float64frombits(largest >> 1))
	}
	for _, v := range x {
		largest = max(largest, uint64(math.Float32bits(float32(v))<<1))
	}
	return F(math.Float32frombits(uint32(largest >> 1)))
}
