package generic

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/half"
	"github.com/wavg/wavg/internal/view"
)

// Widen copies v out as F. See kernels.Widen.
func Widen[F Float](dst []F, v Values[F]) []F {
	dst = check.Widen("generic.Widen", dst, view.Values[F](v))
	view.Values[F](v).Read(dst, 0)
	return dst
}

// ToFloat16 rounds x to IEEE binary16, once, to nearest with ties to even. See kernels.ToFloat16.
func ToFloat16[S ~uint16, F Float](dst []S, x []F) []S {
	dst = check.Narrow("generic.ToFloat16", dst, x)
	for i, v := range x {
		if arith.Is64[F]() {
			v = F(half.OddFloat32(float64(v))) // so that it is not rounded twice
		}
		dst[i] = S(half.ToFloat16(float32(v)))
	}
	return dst
}

// ToBFloat16 rounds x to bfloat16, once, to nearest with ties to even. See kernels.ToBFloat16.
func ToBFloat16[S ~uint16, F Float](dst []S, x []F) []S {
	dst = check.Narrow("generic.ToBFloat16", dst, x)
	for i, v := range x {
		if arith.Is64[F]() {
			v = F(half.OddFloat32(float64(v))) // so that it is not rounded twice
		}
		dst[i] = S(half.ToBFloat16(float32(v)))
	}
	return dst
}

// ToInt8 quantises x in len(scales) blocks, and sets scales. See kernels.ToInt8.
func ToInt8[F Float](dst []int8, scales, x []F) []int8 {
	dst = check.ToInt8("generic.ToInt8", dst, scales, x)
	for i := range scales {
		length := len(x) / len(scales)
		scales[i] = view.Quantise(dst[i*length:][:length], x[i*length:][:length])
	}
	return dst
}
