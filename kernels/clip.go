package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/norms"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
)

// ClipNorm returns the L2 norm of all the tensors together, and scales them by limit/norm if that norm is above limit,
// as torch's clip_grad_norm_ does. The limit is not negative; +Inf only measures.
//
// A NaN or an infinity gives a norm that is not finite and changes nothing, so that the caller can skip the step.
// Tensors that overlap panic, so list the gradient of tied weights once.
//
// The relative error of the norm and of each scaled value is at most 2e-6, and no square overflows or underflows on the way.
func ClipNorm[V ~[]float32](grads []V, limit float64) (norm float64) {
	elements := check.ClipNorm("kernels.ClipNorm", grads, limit)
	if path := isa.Current(); path.SIMD() {
		return norms.Clip(path, update.Tensors(grads), elements, limit)
	}
	return generic.ClipNorm(grads, limit)
}
