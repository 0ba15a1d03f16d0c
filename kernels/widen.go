package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// Widen copies v out as float32. It is exact for the float types: subnormals, infinities and NaN too.
// An int8 value times its scale is rounded once.
//
// Kernels read [Values] as they are stored, so there is no need to widen first.
func Widen(dst []float32, v Values) []float32 {
	dst = check.Widen("kernels.Widen", dst, view.Values[float32](v))
	if path := isa.Current(); path.SIMD() {
		return read.Widen(path, dst, view.Values[float32](v))
	}
	return generic.Widen(dst, v)
}

// ToFloat16 rounds x to IEEE binary16, to nearest with ties to even. What is too large becomes ±Inf, and a NaN stays one.
func ToFloat16[S ~uint16](dst []S, x []float32) []S {
	dst = check.Narrow("kernels.ToFloat16", dst, x)
	if path := isa.Current(); path.SIMD() {
		return read.Narrow(path, view.Float16, dst, x)
	}
	return generic.ToFloat16(dst, x)
}

// ToBFloat16 rounds x to bfloat16, to nearest with ties to even. What is too large becomes ±Inf, and a NaN stays one.
func ToBFloat16[S ~uint16](dst []S, x []float32) []S {
	dst = check.Narrow("kernels.ToBFloat16", dst, x)
	if path := isa.Current(); path.SIMD() {
		return read.Narrow(path, view.BFloat16, dst, x)
	}
	return generic.ToBFloat16(dst, x)
}

// ToInt8 is the inverse of [Int8]. It cuts x into len(scales) blocks of one length, sets each scale to its block's largest |x| over 127,
// and rounds x/scale to nearest with ties to even. scales is an output that cannot be nil: make one for all, for each row or for each block.
//
// A block of zeros has scale 0, and one that is not finite has scale NaN; both get zeros. Any other gives back each value
// to within 0.5001 × its scale, and never an infinity. Whole rows, and blocks of a multiple of 32 values, are the quickest to pool.
func ToInt8(dst []int8, scales, x []float32) []int8 {
	dst = check.ToInt8("kernels.ToInt8", dst, scales, x)
	if path := isa.Current(); path.SIMD() {
		return read.ToInt8(path, dst, scales, x)
	}
	return generic.ToInt8(dst, scales, x)
}
