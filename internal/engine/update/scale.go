package update

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/portable"
)

// Debias is kernels.Debias on a SIMD path.
func Debias(path isa.Path, dst, avg []float32, decay float64, step int) {
	factor := float32(1 / portable.BiasCorrection(decay, step))
	if threads := parallel.Threads(len(avg), blendCost); threads > 1 {
		parallel.Do(threads, len(avg), func(lo, hi int) { Scale(path, dst[lo:hi], avg[lo:hi], factor) })
		return
	}
	Scale(path, dst, avg, factor)
}

// Scale sets dst = factor·x, on one goroutine. dst may be x.
func Scale(path isa.Path, dst, x []float32, factor float32) {
	for i, n := range blocks(dst) {
		wavg.On(path).Scale(&loop.Scale{Dst: &dst[i], X: &x[i], N: n, Factor: factor})
	}
}
