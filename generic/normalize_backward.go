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
		squares := sumOfSquares(x, scale, 0, 0)
		if squares == 0 {
			squares = math.Inf(1)
		}
		// across is dy less its part along x. The second round removes what the first has left by rounding.
		var along [2]float64
		across := func(i int) float64 {
			return float64(dy[i]) - scale*float64(x[i])*along[0] - scale*float64(x[i])*along[1]
		}
		for round := range along {
			var dot tally
			for i := range x {
				dot.add(scale * float64(x[i]) * across(i))
			}
			along[round] = dot.value() / squares
		}
		norm := math.Sqrt(squares)
		for i := range x {
			dx[i] = F(across(i) / norm * scale)
		}
	}
}
