package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
)

// MinErrorPool is p = Σw·x, Count×Dim, with the weights that let p best reconstruct the item, each position by its own multiple of p:
// they minimise Σ|xᵢ − cᵢ·p|². (With every cᵢ fixed at 1, the best p is [Mean].)
// weights, unless nil, receives w, Count×Len, which is 0 where masked.
//
// w is the top singular vector over the kept positions, scaled to Σ|w| = 1. Its sign makes Σw positive or,
// where Σw is within 1e-9 of 0, the first weight beyond that. If the top singular values tie, w is one of the equally good vectors.
// Kept positions that are all zeros get equal weights, and an item that keeps nothing gives zeros in both outputs.
// A kept value that is not finite makes the item and its kept weights NaN.
//
// Lanczos iteration in float64 finds w, typically in 5 to 50 passes over the item and never more than 1,536.
// The error is at most 1e-5 × the item's largest |x| while the top two singular values differ by 1e-6 of their size,
// and grows in inverse proportion to a smaller gap.
func MinErrorPool(dst, weights []float32, b Batch) []float32 {
	dst = check.PooledWithWeights("kernels.MinErrorPool", dst, weights, checked(&b))
	return generic.MinErrorPool(dst, weights, b)
}
