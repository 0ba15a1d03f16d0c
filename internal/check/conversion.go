package check

import (
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// Stored checks that n elements of the given size hold whole values of a type.
func (fn Func) Stored(n, size int, typ view.Type) {
	if n*size%typ.Size() != 0 {
		fn.Panicf("len(x) is %d, want a multiple of a value's %d bytes", n, typ.Size())
	}
}

// Scales checks that each of some scales has as many of the n values as the others.
func (fn Func) Scales(n, scales int) {
	if scales > 0 && n%scales != 0 {
		fn.Panicf("len(scales) is %d, want a divisor of len(q) = %d", scales, n)
	}
}

// Widen checks the arguments of the function of that name, and returns dst.
func Widen[F Float](fn Func, dst []F, v view.Values[F]) []F {
	dst = Dst(fn, dst, "v.Len()", v.Len())
	race.Read(v.Bytes())
	valuesApart(fn, "dst", dst, "v", v, true)
	return dst
}

// Narrow checks the arguments of a conversion to 16 bits, and returns dst.
func Narrow[S ~uint16, F Float](fn Func, dst []S, x []F) []S {
	dst = Dst(fn, dst, "len(x)", len(x))
	Apart(fn, "dst", dst, "x", x)
	return dst
}

// ToInt8 checks the arguments of the function of that name, and returns dst.
func ToInt8[F Float](fn Func, dst []int8, scales, x []F) []int8 {
	if len(x) > 0 && (len(scales) == 0 || len(x)%len(scales) != 0) {
		fn.Panicf("len(scales) is %d, want a divisor of len(x) = %d: room for the scale of each block", len(scales), len(x))
	}
	dst = Dst(fn, dst, "len(x)", len(x))
	race.Write(scales)
	Apart(fn, "dst", dst, "x", x)
	Apart(fn, "dst", dst, "scales", scales)
	Apart(fn, "scales", scales, "x", x)
	return dst
}
