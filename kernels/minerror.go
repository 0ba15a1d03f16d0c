package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/minerror"
	"github.com/wavg/wavg/internal/isa"
)

// MinErrorPool is p = Σw·x, Count×Dim, with the weights that let p best reconstruct the item, each position by its own multiple of p:
// they minimise Σ|xᵢ − cᵢ·p|². (With every cᵢ fixed at 1, the best p is [Mean].)
// weights, unless nil, receives w, Count×Len, which is 0 where masked.
//
// w is the top singular vector over the kept positions, scaled to Σ|w| = 1. Its sign makes Σw positive.
// Where Σw is within 1e-9 of 0, the first weight of a larger size is made positive instead.
// If the top singular values tie, w is one of the equally good vectors.
// Kept positions that are all zeros get equal weights, and an item that keeps nothing gives zeros in both outputs.
// A kept value that is not finite makes the item and its kept weights NaN.
//
// Lanczos iteration, checked in float64, finds w, typically in 5 to 60 passes over the item and never more than 1,200.
// Where Σw is within 1e-5 of 0 it runs a second time, to be sure of the sign.
// The error is at most 1e-5 × the item's largest |x| while the top two singular values differ by 1e-6 of their size,
// and grows in inverse proportion to a smaller gap. Only where Len and Dim both exceed 1,000, and hundreds of
// singular values crowd the top, can the passes run out first; w then reconstructs almost as well as the best.
//
// Since it is read so often, an item that is not one float32 slice is first widened whole, into scratch memory.
func MinErrorPool(dst, weights []float32, b Batch) []float32 {
	dst = check.PooledWithWeights("kernels.MinErrorPool", dst, weights, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		minerror.Pool(path, dst, weights, viewOf(&b))
		return dst
	}
	return generic.MinErrorPool(dst, weights, b)
}
