package read

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/half"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// convertCost is that of a conversion, which memory bounds.
const convertCost parallel.Cost = 80

// Widen is kernels.Widen on a SIMD path.
func Widen(path isa.Path, dst []float32, v view.Values[float32]) []float32 {
	if threads := parallel.Threads(len(dst), convertCost); threads > 1 {
		parallel.Do(threads, len(dst), func(lo, hi int) { Values(path, dst[lo:hi], v, lo) })
	} else {
		Values(path, dst, v, 0)
	}
	return dst
}

// Narrow is kernels.ToFloat16 or ToBFloat16, as typ says, on a SIMD path.
func Narrow[S ~uint16](path isa.Path, typ view.Type, dst []S, x []float32) []S {
	bits := unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst))
	if threads := parallel.Threads(len(x), convertCost); threads > 1 {
		parallel.Do(threads, len(x), func(lo, hi int) { narrow(path, typ, bits[lo:hi], x[lo:hi]) })
	} else {
		narrow(path, typ, bits, x)
	}
	return dst
}

func narrow(path isa.Path, typ view.Type, dst []uint16, x []float32) {
	for len(x) >= loop.LeastWidened {
		args := loop.Narrow{Dst: &dst[0], X: x[:min(len(x), callValues)]}
		if typ == view.Float16 {
			wavg.On(path).ToFloat16(&args)
		} else {
			wavg.On(path).ToBFloat16(&args)
		}
		dst, x = dst[len(args.X):], x[len(args.X):]
	}
	for i, value := range x {
		if typ == view.Float16 {
			dst[i] = half.ToFloat16(value)
		} else {
			dst[i] = half.ToBFloat16(value)
		}
	}
}
