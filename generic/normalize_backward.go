package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
)

// NormalizeBackward writes dx = (dy − y·(y·dy))/|x|, the gradient of y = [Normalize] of x, unless dx is nil.
// A zero vector gets zeros. See kernels.NormalizeBackward.
func NormalizeBackward[F Float](dx, x []F, dim int, dy []F) {
	check.NormalizeBackward("generic.NormalizeBackward", dx, x, dim, dy)
	if len(dx) == 0 {
		return
	}
	var r room
	defer r.close()
	v, across := sized[float64](&r, forRows, dim), sized[float64](&r, forSums, dim)
	for lo := 0; lo < len(dx); lo += dim {
		dx, x, dy := dx[lo:][:dim], x[lo:][:dim], dy[lo:][:dim]
		scale := 1.0
		if arith.Is64[F]() {
			scale = unitScale(largestMagnitude(x))
		}
		scaled(v, x, scale)
		scaled(across, dy, 1)
		squares := dot(v, v)
		if squares == 0 {
			squares = math.Inf(1)
		}
		// across is dy less its part along x. The second round removes what the first has left by rounding.
		along := dot(v, across) / squares
		for i, v := range v {
			across[i] -= along * v
		}
		along, inverse := dot(v, across)/squares, 1/math.Sqrt(squares)
		for i, v := range v {
			dx[i] = F((across[i] - along*v) * inverse * scale)
		}
	}
}
