package update

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

const compensatedCost parallel.Cost = 200

// Compensated is kernels.EMAUpdateCompensated on a SIMD path.
func Compensated(path isa.Path, avg, residual, x []float32, decay float64) {
	if threads := parallel.Threads(len(avg), compensatedCost); threads > 1 {
		parallel.Do(threads, len(avg), func(lo, hi int) { compensated(path, avg[lo:hi], residual[lo:hi], x[lo:hi], decay) })
		return
	}
	compensated(path, avg, residual, x, decay)
}

// CompensatedTensors is Compensated of each tensor. Together those of avg have so many elements.
func CompensatedTensors(path isa.Path, avg, residual, x [][]float32, elements int, decay float64) {
	if threads := parallel.Threads(elements, compensatedCost); threads > 1 {
		eachPart(threads, avg, elements, func(i, lo, hi int) { compensated(path, avg[i][lo:hi], residual[i][lo:hi], x[i][lo:hi], decay) })
		return
	}
	for i := range avg {
		compensated(path, avg[i], residual[i], x[i], decay)
	}
}

func compensated(path isa.Path, avg, residual, x []float32, decay float64) {
	switch decay {
	case 0:
		view.Copy(avg, x)
		view.Clear(residual)
	case 1:
	default:
		args := loop.BlendCompensated{Decay: positive32(decay), Rate: float32(1 - decay)}
		for i, n := range blocks(avg) {
			args.Avg, args.Residual, args.X, args.N = &avg[i], &residual[i], &x[i], n
			wavg.On(path).BlendCompensated(&args)
		}
	}
}
