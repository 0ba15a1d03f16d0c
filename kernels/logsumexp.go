package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/isa"
)

// LogSumExp is T·log Σexp(x/T) over the kept positions of each item, Count×Dim: a smooth maximum, and the log of a softmax's divisor.
// The temperature T is finite and not negative; at 0 the result is the greatest value.
//
// A channel that keeps nothing gives −Inf, so that the LogSumExp of the results of parts is that of the whole.
// A value of −Inf is skipped, a kept NaN gives NaN, and otherwise +Inf gives +Inf.
//
// The error is at most 2e-6 × (|the greatest x| + T·(1 + log Len)), and nothing overflows on the way.
func LogSumExp(dst []float32, b Batch, temperature float64) []float32 {
	const fn check.Func = "kernels.LogSumExp"
	fn.FiniteTemperature(temperature)
	dst = check.Pooled(fn, dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.LogSumExp(path, dst, viewOf(&b), temperature)
	}
	return generic.LogSumExp(dst, b, temperature)
}
