package kernels

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/portable"
)

const adamCost parallel.Cost = 300

// AdamConfig holds the coefficients of [AdamStep], with the meanings that torch.optim.AdamW gives them:
//
//	struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }
//
// The betas lie in [0, 1); the others are finite and not negative.
type AdamConfig = generic.AdamConfig

// DefaultAdam has LearningRate 1e-3, Beta1 0.9, Beta2 0.999, Eps 1e-8 and no weight decay.
// (The default of torch.optim.AdamW is a weight decay of 0.01.)
func DefaultAdam() AdamConfig { return generic.DefaultAdam() }

// AdamStep takes one step of torch.optim.AdamW, which without weight decay is Adam, in one pass over memory:
//
//	m = β₁·m + (1−β₁)·grad
//	v = β₂·v + (1−β₂)·grad²
//	param = (1 − LearningRate·WeightDecay)·param − LearningRate·m̂/(√v̂ + Eps)
//
// where m̂ = m/(1−β₁^step) and v̂ = v/(1−β₂^step). Start m and v as zeros, and step at 1. No two slices may overlap.
//
// A moment below the smallest normal float32 becomes 0. The division takes such a v as that smallest normal,
// so even with Eps 0 a gradient of zero moves nothing. A gradient so large that v overflows leaves v at +Inf,
// and from then on only weight decay moves that parameter, as in torch.
//
// Measured on one call, each result is within about 3e-7 of the size of its terms above; for a beta near 0 but not 0,
// count the whole old moment as a term. Rounding param to float32 adds up like a random walk: on Gaussian gradients
// it was 1.5e-6 of the largest parameter from a float64 run after 1,000 steps, and 1.3e-5 after 100,000.
func AdamStep(param, grad, m, v []float32, step int, cfg AdamConfig) {
	check.AdamStep("kernels.AdamStep", param, grad, m, v, step, (*check.AdamConfig)(&cfg))
	path := isa.Current()
	if threads := parallel.Threads(len(param), adamCost); threads > 1 {
		cfg := cfg // only this copy escapes
		parallel.Do(threads, len(param), func(lo, hi int) { adam(path, param[lo:hi], grad[lo:hi], m[lo:hi], v[lo:hi], step, &cfg) })
		return
	}
	adam(path, param, grad, m, v, step, &cfg)
}

// adam is AdamStep on one goroutine.
func adam(path isa.Path, param, grad, m, v []float32, step int, cfg *AdamConfig) {
	if !path.SIMD() {
		generic.AdamStep(param, grad, m, v, step, *cfg)
		return
	}
	root := math.Sqrt(portable.BiasCorrection(cfg.Beta2, step))
	size := cfg.LearningRate * root / portable.BiasCorrection(cfg.Beta1, step)
	shrink := 1 / min(max(size, 1), 0x1p60) // a large step would magnify what the quotient lost to underflow
	args := loop.Adam{
		RateM: float32(1 - cfg.Beta1), RateV: float32(1 - cfg.Beta2),
		RateParam: float32(cfg.LearningRate * cfg.WeightDecay),
		Step:      float32(size * shrink),
		Shrink:    float32(shrink),
		Eps:       float32(cfg.Eps * root * shrink),
	}
	for i, n := range elementwiseBlocks(param) {
		args.Param, args.Grad, args.M, args.V, args.N = &param[i], &grad[i], &m[i], &v[i], n
		wavg.Adam(path, &args)
	}
}
