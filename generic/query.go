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
		results := sized[F](&it.room.results, len(queries)) // dst may be the input
		for head := range heads {
			scores := it.weights()
			for _, i := range it.kept {
				scores[i] = dot(queries[head*it.dim:][:it.dim], it.row(i))
			}
			w := softWeights(&it, scores, temperature)
			total := weightedMean(results[head*it.dim:][:it.dim], &it, w)
			for _, i := range it.kept {
				if weights != nil && w[i] != 0 {
					weights[(it.start+i)*heads+head] = F(product(w[i], 1) / total)
				}
			}
		}
		copy(dst[it.index*len(queries):], results)
	}
	return dst
}

func dot[F Float](x, y []F) (sum float64) {
	for i, v := range y[:len(x)] {
		sum += float64(x[i]) * float64(v)
	}
	return sum
}
