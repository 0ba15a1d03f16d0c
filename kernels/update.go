package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
)

// EMAUpdate moves an exponential moving average one step toward x:
//
//	avg = decay·avg + (1−decay)·x,  decay in [0, 1]
//
// Decay 0 copies and decay 1 does nothing, exactly. Where avg equals x it keeps its value, ±Inf included.
// Finite inputs give finite results. Those cases aside, a result below the smallest normal float32 becomes 0.
//
// The error of one call is at most 3e-7 × the larger of |avg| and |x|.
// A move of less than half avg's last bit is lost, so at decay 0.9999 the average can stall as much as 6e-4 of its size
// away from x. [EMAUpdateCompensated] keeps such moves.
func EMAUpdate(avg, x []float32, decay float64) {
	check.EMAUpdate("kernels.EMAUpdate", avg, x, decay)
	if path := isa.Current(); path.SIMD() {
		update.Blend(path, avg, x, decay, 1-decay)
		return
	}
	generic.EMAUpdate(avg, x, decay)
}

// EMAUpdateBatch is [EMAUpdate] of each avg[i] and x[i]: all of a model's tensors in one call.
//
// It panics if an average overlaps any tensor but its own x, which it may be. So list tied weights once, or use a [Shadow].
func EMAUpdateBatch[V ~[]float32](avg, x []V, decay float64) {
	elements := check.EMAUpdateBatch("kernels.EMAUpdateBatch", avg, x, decay)
	if path := isa.Current(); path.SIMD() {
		update.BlendTensors(path, update.Tensors(avg), update.Tensors(x), elements, decay)
		return
	}
	generic.EMAUpdateBatch(avg, x, decay)
}

// MeanUpdate adds x to a running mean, as stochastic weight averaging does:
//
//	mean += (x − mean)/count
//
// The count includes x, so 1 copies. The edge cases and the bound are those of [EMAUpdate].
//
// In float32 the mean stalls wherever |x − mean| is less than count × 3e-8 to 6e-8 of |mean|:
// at a count of a million, a value within 3% of the mean does not move it. For such counts call
// [EMAUpdateCompensated] with decay 1 − 1/count.
func MeanUpdate(mean, x []float32, count int) {
	check.MeanUpdate("kernels.MeanUpdate", mean, x, count)
	if path := isa.Current(); path.SIMD() {
		rate := 1 / float64(count)
		update.Blend(path, mean, x, 1-rate, rate)
		return
	}
	generic.MeanUpdate(mean, x, count)
}

// EMAUpdateCompensated is [EMAUpdate] for decays so near 1 that float32 would stall. The true average is avg + residual:
// avg is that rounded to float32, and residual, which starts as zeros, is what the rounding left out.
//
// Decay 0 copies x and clears residual, and decay 1 does nothing. Where avg equals x and residual is 0, avg keeps its value.
// Finite inputs give finite results, and residual is 0 beside an avg that is not finite.
// A result below the smallest normal float32 becomes 0, in either slice.
//
// A call's error scales with its move rather than with avg, so errors do not pile up as the decay nears 1. Measured after
// a million steps on values of 1 ± 0.1, at decays from 0.9 to 0.999999, avg + residual was within 3e-9 and avg within 6e-8.
func EMAUpdateCompensated(avg, residual, x []float32, decay float64) {
	check.EMAUpdateCompensated("kernels.EMAUpdateCompensated", avg, residual, x, decay)
	if path := isa.Current(); path.SIMD() {
		update.Compensated(path, avg, residual, x, decay)
		return
	}
	generic.EMAUpdateCompensated(avg, residual, x, decay)
}

// Debias corrects an average that started from zero and has had step updates at one decay:
//
//	dst = avg/(1 − decay^step),  decay in [0, 1), step from 1
//
// dst may be avg. The error is at most 3e-7 of the result. Under a decay that changes, use [Shadow].
func Debias(dst, avg []float32, decay float64, step int) []float32 {
	dst = check.Debias("kernels.Debias", dst, avg, decay, step)
	if path := isa.Current(); path.SIMD() {
		update.Debias(path, dst, avg, decay, step)
		return dst
	}
	return generic.Debias(dst, avg, decay, step)
}
