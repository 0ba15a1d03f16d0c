package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// QueryPool is Σ softmax(qₕ·x/temperature)·x for each of the queries, which are Heads×Dim, and gives Count×Heads×Dim.
// weights, unless nil, receives the softmax, Count×Len×Heads. See kernels.QueryPool.
func QueryPool[F Float](dst, weights []F, b Batch[F], queries []F, temperature float64) []F {
	dst = check.QueryPool("generic.QueryPool", dst, weights, b.checked(), queries, temperature)
	view.Clear(weights)
	it := b.items()
	defer it.close()
	for it.next() {
		heads := len(queries) / it.dim
		results := sized[F](&it.room, forResults, len(queries)) // dst may be the input
		for head := range heads {
			scores := it.weights()
			for k := range scores {
				scores[k] = dot(queries[head*it.dim:][:it.dim], it.row(k))
			}
			w, s := softWeights(it, scores, temperature)
			quotients(results[head*it.dim:][:it.dim], it, w, s.Total)
			if len(weights) > 0 {
				it.writeShares(weights[head:], heads, w, s.Total)
			}
		}
		copy(dst[it.index*len(queries):], results)
	}
	return dst
}
