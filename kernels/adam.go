package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
)

// AdamConfig holds the coefficients of [AdamStep], with the meanings that torch.optim.AdamW gives them:
//
//	struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }
//
// Start from [DefaultAdam]. Beta1 lies in [0, 1) and Beta2 in (0, 1). The others are finite and not negative, and Eps is above 0.
// So a config that leaves out Beta2 or Eps panics.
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
// A moment below the smallest normal float32 becomes 0. The division takes such a v as that smallest normal.
// A gradient so large that v overflows leaves v at +Inf,
// and from then on only weight decay moves that parameter, as in torch.
//
// Measured on one call, each result is within about 3e-7 of the size of its terms above; for a Beta1 near 0 but not 0,
// count the whole old m as a term. Rounding param to float32 adds up like a random walk: on Gaussian gradients
// it was 1.5e-6 of the largest parameter from a float64 run after 1,000 steps, and 1.3e-5 after 100,000.
func AdamStep(param, grad, m, v []float32, step int, cfg AdamConfig) {
	check.AdamStep("kernels.AdamStep", param, grad, m, v, step, (*check.AdamConfig)(&cfg))
	if path := isa.Current(); path.SIMD() {
		update.Adam(path, param, grad, m, v, step, (*check.AdamConfig)(&cfg))
		return
	}
	generic.AdamStep(param, grad, m, v, step, cfg)
}

// AdamStepBatch is [AdamStep] of each params[i], grads[i], m[i] and v[i]: all of a model's tensors in one call,
// which shares even small ones among threads.
//
// It panics if a parameter or a moment overlaps any other tensor, so list tied weights once.
func AdamStepBatch[V ~[]float32](params, grads, m, v []V, step int, cfg AdamConfig) {
	elements := check.AdamStepBatch("kernels.AdamStepBatch", params, grads, m, v, step, (*check.AdamConfig)(&cfg))
	if path := isa.Current(); path.SIMD() {
		update.AdamTensors(path, update.Tensors(params), update.Tensors(grads), update.Tensors(m), update.Tensors(v),
			elements, step, (*check.AdamConfig)(&cfg))
		return
	}
	generic.AdamStepBatch(params, grads, m, v, step, cfg)
}
