package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/lanczos"
	"github.com/wavg/wavg/internal/view"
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
	if largest == 0 || !isFinite(largest) {
		fill(u, 1+0*largest)
		return u
	}
	v, scale := sized[float64](&it.room, forDots, it.dim), unitScale(largest)
	lanczos.Top(v, lanczos.Float64Tolerance, lanczos.Matrix{Trace: math.Inf(1), Mix: lanczos.Mix, Multiply: func(y, x []float64) {
		view.Clear(y)
		for k := range u {
			row := it.row(k)
			along := project(row, x, scale) * scale
			for c, x := range row[:len(y)] {
				y[c] += along * float64(x)
			}
		}
	}})
	for k := range u {
		u[k] = project(it.row(k), v, scale)
	}
	return u
}

// project is Σ scale·x·v.
func project[F Float](x []F, v []float64, scale float64) float64 {
	var even, odd float64 // one alone would wait for each addition before the next
	for c, v := range v[:len(x)] {
		even, odd = odd, even+scale*float64(x[c])*v
	}
	return even + odd
}
