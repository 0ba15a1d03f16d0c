package kernels

import "github.com/wavg/wavg/generic"

// Widen copies v out as float32. It is exact for the float types: subnormals, infinities and NaN too.
// An int8 value times its scale is rounded once.
//
// Kernels read [Values] as they are stored, so there is no need to widen first.
func Widen(dst []float32, v Values) []float32 { return generic.Widen(dst, v) }

// ToFloat16 rounds x to IEEE binary16, to nearest with ties to even. What is too large becomes ±Inf, and a NaN stays one.
func ToFloat16[S ~uint16](dst []S, x []float32) []S { return generic.ToFloat16(dst, x) }

// ToBFloat16 rounds x to bfloat16, to nearest with ties to even. What is too large becomes ±Inf, and a NaN stays one.
func ToBFloat16[S ~uint16](dst []S, x []float32) []S { return generic.ToBFloat16(dst, x) }
