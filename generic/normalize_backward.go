package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
)

// NormalizeBackward writes dx = (dy − y·(y·dy))/|x|, the gradient of y = [Normalize] of x, unless dx is nil.
// A zero vector gets zeros. See kernels.NormalizeBackward.
func NormalizeBackward[F Float](dx, x []F, dim int, dy []F) {
	check.NormalizeBackward("generic.NormalizeBackward", dx, x, dim, dy)
	for lo := 0; lo < len(dx); lo += dim {
		dx, x, dy := dx[lo:][:dim], x[lo:][:dim], dy[lo:][:dim]
		scale := unitScale(largestMagnitude(x))
		norm := math.Sqrt(sumOfSquares(x, scale, 0, 0))
		if norm == 0 {
			norm = math.Inf(1)
		}
		var along tally
		for i := range x {
			along.add(scale * float64(x[i]) / norm * float64(dy[i]))
		}
		for i := range x {
			y := scale * float64(x[i]) / norm
			dx[i] = F((float64(dy[i]) - y*along.value()) / norm * scale)
		}
	}
}
