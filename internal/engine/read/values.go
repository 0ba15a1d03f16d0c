package read

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// callValues is the most that one call of a loop converts, since it cannot be preempted.
const callValues = 1 << 15

// Values fills dst with the values of v from index first on.
func Values[F view.Float](path isa.Path, dst []F, v view.Values[F], first int) {
	_, stored := v.Floats()
	switch {
	case stored || !path.SIMD() || v.Type() == view.Float64:
		v.Read(dst, first)
	case !arith.Is64[F]():
		toFloat32(path, view.Cast[float32](dst), *(*view.Values[float32])(unsafe.Pointer(&v)), first)
	case v.Type() == view.Int8: // its scales are float64
		v.Read(dst, first)
	default:
		x := secondHalf(view.Cast[float64](dst))
		Values(path, x, view.As[float32](v), first)
		toFloat64(path, view.Cast[float64](dst), x)
	}
}

// secondHalf is room for as many float32 as dst has values. They can be widened into dst from there, in order.
func secondHalf(dst []float64) []float32 { return view.Cast[float32](dst)[len(dst):] }

func toFloat64(path isa.Path, dst []float64, x []float32) {
	for done := 0; done < len(x); done += callValues {
		wavg.On(path).ToFloat64(&loop.ToFloat64{Dst: &dst[done], X: x[done:min(done+callValues, len(x))]})
	}
}

func toFloat32(path isa.Path, dst []float32, v view.Values[float32], first int) {
	scales, group := v.Scales()
	if scales != nil && group < loop.LeastWidened {
		shortGroups(path, dst, v, first)
		return
	}
	size := v.Type().Size()
	for len(dst) > 0 {
		var args loop.Widen
		args.Dst, args.Data = &dst[0], unsafe.Pointer(&v.Bytes()[first*size])
		args.Count, args.Channels = 1, min(len(dst), callValues)
		if scales != nil { // each group is a row
			args.Scales, args.Stride, args.DstStride = &scales[first/group], group, group
			if rest := group - first%group; rest < group || args.Channels < group {
				args.Channels = min(args.Channels, rest)
			} else {
				args.Count, args.Channels = args.Channels/group, group
			}
		}
		n := args.Count * args.Channels
		if n < loop.LeastWidened {
			v.Read(dst[:n], first)
		} else {
			widen(path, v.Type(), &args)
		}
		dst, first = dst[n:], first+n
	}
}

// shortGroups is Values for int8 whose scales change within a vector.
func shortGroups(path isa.Path, dst []float32, v view.Values[float32], first int) {
	Values(path, dst, view.Stored[float32](view.Int8, v.Bytes()), first)
	scales, group := v.Scales()
	scales, left := scales[first/group:], group-first%group
	for i := range dst {
		dst[i] *= scales[0]
		if left--; left == 0 {
			scales, left = scales[1:], group
		}
	}
}

func widen(path isa.Path, typ view.Type, args *loop.Widen) {
	switch typ {
	case view.Float16:
		wavg.On(path).WidenFloat16(args)
	case view.BFloat16:
		wavg.On(path).WidenBFloat16(args)
	case view.Int8:
		wavg.On(path).WidenInt8(args)
	default: // a copy, which serves float64 too
		wavg.On(path).WidenFloat32(args)
	}
}
