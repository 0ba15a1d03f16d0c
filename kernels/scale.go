package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// scale sets dst = factor·x on a SIMD path.
func scale(path isa.Path, dst, x []float32, factor float32) {
	for i, n := range elementwiseBlocks(dst) {
		wavg.Scale(path, &loop.Scale{Dst: &dst[i], X: &x[i], N: n, Factor: factor})
	}
}
