package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/lanczos"
)

// MinErrorPool is Σw·x, Count×Dim, where w is the top singular vector over positions, scaled to Σ|w| = 1 with Σw ≥ 0.
// weights, unless nil, receives w. See kernels.MinErrorPool.
func MinErrorPool[F Float](dst, weights []F, b Batch[F]) []F {
	dst = check.PooledWithWeights("generic.MinErrorPool", dst, weights, b.checked())
	it := b.items(weights)
	defer it.close()
	for it.next() {
		w := it.topSingularVector()
		factor := lanczos.Orient(w)
		for i := range w {
			if w[i] != 0 {
				w[i] *= factor
			}
		}
		quotients(it.pooled(dst), it, w, 1)
		it.writeWeights(weights, w, 1)
	}
	b.checked().ClearGaps(weights, 1)
	return dst
}

// topSingularVector is a multiple of X·v, where X holds the kept positions and v is the top eigenvector of XᵀX.
// It is all ones if they are all zeros, and NaN if a value is not finite.
func (it *item[F]) topSingularVector() []float64 {
	u, largest := it.weights(), 0.0
	for k := range u {
		largest = max(largest, largestMagnitude(it.row(k)))
	}
	if largest == 0 || !arith.IsFinite(largest) {
		fill(u, 1+0*largest)
		return u
	}
	// X is scaled toward 1, so that XᵀX stays in range.
	v, room, scale := sized[float64](&it.room, forDots, it.dim), sized[float64](&it.room, forSums, it.dim), unitScale(largest)
	project := func(v []float64) { // u = scale·X·v
		v = scaled(room, v, scale)
		for k := range u {
			u[k] = dot(it.row(k), v)
		}
	}
	lanczos.Top(v, lanczos.Float64Tolerance, lanczos.Matrix{Trace: math.Inf(1), Mix: lanczos.Mix, Multiply: func(y, x []float64) {
		project(x)
		scaled(u, u, scale)
		for first := 0; first < it.dim; first += stripWidth {
			y := y[first:min(first+stripWidth, it.dim)]
			it.addUp(y, first, len(y), func(x []F, rows []int, lo int) { addRows(y, x, rows, u[lo:]) })
		}
	}})
	project(v)
	return u
}
