package update

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/portable"
)

const adamCost parallel.Cost = 600

// Adam is kernels.AdamStep on a SIMD path.
func Adam(path isa.Path, param, grad, m, v []float32, step int, cfg *check.AdamConfig) {
	if threads := parallel.Threads(len(param), adamCost); threads > 1 {
		AdamTensors(path, [][]float32{param}, [][]float32{grad}, [][]float32{m}, [][]float32{v}, len(param), step, cfg)
		return
	}
	var args loop.Adam
	setRates(&args.AdamRates, step, cfg)
	adam(path, &args, param, grad, m, v)
}

// AdamTensors is Adam of each tensor. Together those of params have so many elements.
func AdamTensors(path isa.Path, params, grads, m, v [][]float32, elements, step int, cfg *check.AdamConfig) {
	var args loop.Adam
	setRates(&args.AdamRates, step, cfg)
	if threads := parallel.Threads(elements, adamCost); threads > 1 {
		rates := args.AdamRates
		eachPart(threads, params, elements, func(i, lo, hi int) {
			adam(path, &loop.Adam{AdamRates: rates}, params[i][lo:hi], grads[i][lo:hi], m[i][lo:hi], v[i][lo:hi])
		})
		return
	}
	for i := range params {
		adam(path, &args, params[i], grads[i], m[i], v[i])
	}
}

// setRates folds both bias corrections into the size of the step and into eps.
func setRates(rates *loop.AdamRates, step int, cfg *check.AdamConfig) {
	root := math.Sqrt(portable.BiasCorrection(cfg.Beta2, step))
	size := cfg.LearningRate * root / portable.BiasCorrection(cfg.Beta1, step)
	shrink := 1 / min(max(size, 1), 0x1p60) // a large step would magnify what the quotient lost to underflow
	*rates = loop.AdamRates{
		RateM: float32(1 - cfg.Beta1), RateV: float32(1 - cfg.Beta2),
		RateParam: float32(cfg.LearningRate * cfg.WeightDecay),
		Step:      float32(size * shrink),
		Shrink:    float32(shrink),
		Eps:       float32(cfg.Eps * root * shrink),
	}
	rates.RestV = float32(cfg.Beta2 - (1 - float64(rates.RateV)))
}

// adam steps one tensor, by the rates that are set in args.
func adam(path isa.Path, args *loop.Adam, param, grad, m, v []float32) {
	for i, n := range blocks(param) {
		args.Param, args.Grad, args.M, args.V, args.N = &param[i], &grad[i], &m[i], &v[i], n
		wavg.On(path).Adam(args)
	}
}
