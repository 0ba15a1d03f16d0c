package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/norms"
	"github.com/wavg/wavg/internal/isa"
)

// Normalize scales each vector of dim values to unit L2 norm, x/√Σx². dst may be x.
// dim is the length of a vector, as in a batch's Dim, and not an axis or the order of the norm.
//
// A zero vector stays zero. A NaN makes its whole vector NaN; an infinity becomes NaN, and the finite values beside it 0.
//
// The relative error is at most 2e-6, and no square overflows or underflows on the way.
func Normalize(dst, x []float32, dim int) []float32 {
	dst = check.Normalize("kernels.Normalize", dst, x, dim)
	if path := isa.Current(); path.SIMD() {
		norms.Normalize(path, dst, x, dim)
		return dst
	}
	return generic.Normalize(dst, x, dim)
}

// NormalizeBackward writes to dx the gradient by x of [Normalize], given dy, the gradient by its result y:
//
//	dx = (dy − y·(y·dy))/|x|
//
// All three slices have one length. dx may be x or dy, and a nil dx is skipped.
// A zero vector gets zeros. A value of x that is not finite makes its vector NaN.
//
// The arithmetic is float64, so nothing overflows or underflows on the way. The error is at most
// 1e-7 of each result plus 1e-12 × |dy|/|x|.
func NormalizeBackward(dx, x []float32, dim int, dy []float32) {
	check.NormalizeBackward("kernels.NormalizeBackward", dx, x, dim, dy)
	if path := isa.Current(); path.SIMD() {
		norms.Backward(path, dx, x, dim, dy)
		return
	}
	generic.NormalizeBackward(dx, x, dim, dy)
}
