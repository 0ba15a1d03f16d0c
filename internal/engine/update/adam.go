package update

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/portable"
)

const adamCost parallel.Cost = 300

// AdamConfig has the fields of kernels.AdamConfig.
type AdamConfig struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }

// Adam is kernels.AdamStep on a SIMD path.
func Adam(path isa.Path, param, grad, m, v []float32, step int, cfg *AdamConfig) {
	rates := adamRates(step, cfg)
	if threads := parallel.Threads(len(param), adamCost); threads > 1 {
		parallel.Do(threads, len(param), func(lo, hi int) { adam(path, param[lo:hi], grad[lo:hi], m[lo:hi], v[lo:hi], rates) })
		return
	}
	adam(path, param, grad, m, v, rates)
}

// AdamTensors is Adam of each tensor. Together those of params have so many elements.
func AdamTensors(path isa.Path, params, grads, m, v [][]float32, elements, step int, cfg *AdamConfig) {
	rates := adamRates(step, cfg)
	if threads := parallel.Threads(elements, adamCost); threads > 1 {
		eachPart(threads, params, elements, func(i, lo, hi int) {
			adam(path, params[i][lo:hi], grads[i][lo:hi], m[i][lo:hi], v[i][lo:hi], rates)
		})
		return
	}
	for i := range params {
		adam(path, params[i], grads[i], m[i], v[i], rates)
	}
}

// adamRates folds both bias corrections into the size of the step and into eps.
func adamRates(step int, cfg *AdamConfig) loop.AdamRates {
	root := math.Sqrt(portable.BiasCorrection(cfg.Beta2, step))
	size := cfg.LearningRate * root / portable.BiasCorrection(cfg.Beta1, step)
	shrink := 1 / min(max(size, 1), 0x1p60) // a large step would magnify what the quotient lost to underflow
	return loop.AdamRates{
		RateM: float32(1 - cfg.Beta1), RateV: float32(1 - cfg.Beta2),
		RateParam: float32(cfg.LearningRate * cfg.WeightDecay),
		Step:      float32(size * shrink),
		Shrink:    float32(shrink),
		Eps:       float32(cfg.Eps * root * shrink),
	}
}

func adam(path isa.Path, param, grad, m, v []float32, rates loop.AdamRates) {
	args := loop.Adam{AdamRates: rates}
	for i, n := range blocks(param) {
		args.Param, args.Grad, args.M, args.V, args.N = &param[i], &grad[i], &m[i], &v[i], n
		wavg.Adam(path, &args)
	}
}
