package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
)

// Normalize scales each run of dim values to unit L2 norm, x/√Σx². dst may be x.
//
// A zero vector stays zero. A NaN makes its whole vector NaN; an infinity becomes NaN, and the finite values beside it 0.
//
// The relative error is at most 2e-6, and no square overflows or underflows on the way.
func Normalize(dst, x []float32, dim int) []float32 {
	dst = check.Normalize("kernels.Normalize", dst, x, dim)
	return generic.Normalize(dst, x, dim)
}
