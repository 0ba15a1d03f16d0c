package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
)

// Normalize scales each vector of dim values to unit L2 norm; a zero vector stays zero. See kernels.Normalize.
func Normalize[F Float](dst, x []F, dim int) []F {
	dst = check.Normalize("generic.Normalize", dst, x, dim)
	for lo := 0; lo < len(x); lo += dim {
		row, out := x[lo:][:dim], dst[lo:][:dim]
		norm := math.Sqrt(sumOfSquares(row, nil, 0))
		if arith.Is64[F]() && !inSquaringRange(norm) {
			row = scaled(out, row, unitScale(largestMagnitude(row)))
			norm = math.Sqrt(sumOfSquares(row, nil, 0))
		}
		if norm == 0 {
			norm = 1
		}
		scaled(out, row, 1/norm)
	}
	return dst
}

// inSquaringRange reports whether the root of a sum of squares is safe from their overflow and underflow.
func inSquaringRange(root float64) bool { return 0x1p-450 < root && root <= math.MaxFloat64 }
