package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
)

// Normalize scales each run of dim values to unit L2 norm; a zero vector stays zero. See kernels.Normalize.
func Normalize[F Float](dst, x []F, dim int) []F {
	dst = check.Normalize("generic.Normalize", dst, x, dim)
	for lo := 0; lo < len(x); lo += dim {
		row, out := x[lo:][:dim], dst[lo:][:dim]
		scale, norm := 1.0, math.Sqrt(sumOfSquares(row, 1, 0, 0))
		if !inSquaringRange(norm) {
			scale = unitScale(largestMagnitude(row))
			norm = math.Sqrt(sumOfSquares(row, scale, 0, 0))
		}
		if norm == 0 {
			norm = 1
		}
		inverse := 1 / norm
		for i, v := range row {
			out[i] = F(float64(v) * scale * inverse)
		}
	}
	return dst
}

// sumOfSquares is Σ(scale·x − origin − mean)².
func sumOfSquares[F Float](x []F, scale, origin, mean float64) float64 {
	var sum tally
	for ; len(x) > 0; x = x[min(blockLen, len(x)):] {
		partial := 0.0
		for _, x := range x[:min(blockLen, len(x))] {
			d := scale*float64(x) - origin - mean
			partial += d * d
		}
		sum.add(partial)
	}
	return sum.value()
}

// inSquaringRange reports whether the root of a sum of squares is safe from their overflow and underflow.
func inSquaringRange(root float64) bool { return 0x1p-450 < root && root <= math.MaxFloat64 }
