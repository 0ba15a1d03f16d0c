package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// AdamConfig holds the coefficients of [AdamStep], with the meanings that torch.optim.AdamW gives them.
// Start from [DefaultAdam]: a config that leaves out Beta2 or Eps panics. See kernels.AdamConfig.
type AdamConfig struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }

// DefaultAdam has LearningRate 1e-3, Beta1 0.9, Beta2 0.999, Eps 1e-8 and no weight decay.
func DefaultAdam() AdamConfig {
	return AdamConfig{LearningRate: 1e-3, Beta1: 0.9, Beta2: 0.999, Eps: 1e-8}
}

// AdamStep moves param and its moments m and v by one step of AdamW, counted from 1. See kernels.AdamStep.
func AdamStep[F Float](param, grad, m, v []F, step int, cfg AdamConfig) {
	check.AdamStep("generic.AdamStep", param, grad, m, v, step, (*check.AdamConfig)(&cfg))
	// Both bias corrections fold into the rate and eps.
	root := math.Sqrt(portable.BiasCorrection(cfg.Beta2, step))
	rate := cfg.LearningRate * root / portable.BiasCorrection(cfg.Beta1, step)
	eps := cfg.Eps * root
	shrink := 1 - cfg.LearningRate*cfg.WeightDecay
	grad, m, v = grad[:len(param)], m[:len(param)], v[:len(param)]
	rate1, rate2 := 1-cfg.Beta1, 1-cfg.Beta2
	for i := range param {
		g := float64(grad[i])
		m[i] = flushed[F](cfg.Beta1*float64(m[i]) + rate1*g)
		v[i] = flushed[F](cfg.Beta2*float64(v[i]) + rate2*g*g)
		size := F(math.Sqrt(float64(v[i]))) // as precise as the stored square, and for float32 much quicker
		if size == 0 {
			size = F(math.Sqrt(smallestNormal[F]()))
		}
		param[i] = F(shrink*float64(param[i]) - rate*float64(m[i])/(float64(size)+eps))
	}
}

// AdamStepBatch is [AdamStep] of each params[i], grads[i], m[i] and v[i]. See kernels.AdamStepBatch.
func AdamStepBatch[F Float, V ~[]F](params, grads, m, v []V, step int, cfg AdamConfig) {
	check.AdamStepBatch("generic.AdamStepBatch", params, grads, m, v, step, (*check.AdamConfig)(&cfg))
	for i := range params {
		AdamStep(params[i], grads[i], m[i], v[i], step, cfg)
	}
}
