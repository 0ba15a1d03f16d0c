package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/query"
	"github.com/wavg/wavg/internal/isa"
)

// QueryPool is attention pooling by learned queries, Heads×Dim. Head h of an item gives
//
//	Σ softmax(qₕ·x/T)·x
//
// over its kept positions, so dst is Count×Heads×Dim. Unless weights is nil it receives the softmax, Count×Len×Heads,
// with 0 at masked positions. The temperature T, and scores that are not finite, are as in [SoftmaxPool].
// An item that keeps nothing gives zeros. The batch is read once, and the scratch memory does not grow with Count.
//
// A MultiheadAttention with a learned probe, as in SigLIP, is this with qₕ = Wₖₕᵀ(W_q·probe + b_q)ₕ and T = √(Dim/Heads),
// followed by the value and output projections of Heads vectors instead of Len. The embeddings example does that.
//
// The error is at most 1e-5 × the largest kept |x| × max(1, Σ|q·x|/T).
func QueryPool(dst, weights []float32, b Batch, queries []float32, temperature float64) []float32 {
	dst = check.QueryPool("kernels.QueryPool", dst, weights, viewOf(&b), queries, temperature)
	if path := isa.Current(); path.SIMD() {
		query.Pool(path, dst, weights, viewOf(&b), queries, temperature)
		return dst
	}
	return generic.QueryPool(dst, weights, b, queries, temperature)
}
