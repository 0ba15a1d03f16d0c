package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
)

// ClipNorm returns the L2 norm of all the tensors together, and scales them by limit/norm if it is finite and above limit.
// See kernels.ClipNorm.
func ClipNorm[F Float, V ~[]F](grads []V, limit float64) (norm float64) {
	check.ClipNorm("generic.ClipNorm", grads, limit)
	scale, root := 1.0, scaledNorm(grads, 1)
	if arith.Is64[F]() && !inSquaringRange(root) {
		largest := 0.0
		for _, g := range grads {
			largest = max(largest, largestMagnitude([]F(g)))
		}
		scale = unitScale(largest)
		root = scaledNorm(grads, scale)
	}
	if norm = root / scale; norm > limit && arith.IsFinite(norm) {
		for _, g := range grads {
			for i, x := range g {
				g[i] = F(float64(x) * scale / root * limit)
			}
		}
	}
	return norm
}

// scaledNorm is the L2 norm of scale times all the tensors.
func scaledNorm[F Float, V ~[]F](tensors []V, scale float64) float64 {
	var squares tally
	for _, x := range tensors {
		if scale == 1 {
			squares.add(sumOfSquares([]F(x), nil, 0))
			continue
		}
		for _, x := range x {
			v := scale * float64(x)
			squares.add(v * v)
		}
	}
	return math.Sqrt(squares.value())
}
