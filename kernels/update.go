package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/portable"
)

const (
	updateCost      parallel.Cost = 100
	compensatedCost parallel.Cost = 200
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
	update(isa.Current(), avg, x, decay)
}

// EMAUpdateBatch is [EMAUpdate] of each avg[i] and x[i]: all of a model's tensors in one call.
//
// Every pair is checked before any is written. That different pairs do not overlap is the caller's promise,
// so a tensor listed twice is a mistake. [Shadow] allows that.
func EMAUpdateBatch[V ~[]float32](avg, x []V, decay float64) {
	elements := check.EMAUpdateBatch("kernels.EMAUpdateBatch", avg, x, decay)
	updateTensors(isa.Current(), plainTensors(avg), plainTensors(x), elements, decay)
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
	update(isa.Current(), mean, x, 1-1/float64(count))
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
	path := isa.Current()
	if threads := parallel.Threads(len(avg), compensatedCost); threads > 1 {
		parallel.Do(threads, len(avg), func(lo, hi int) { blendCompensated(path, avg[lo:hi], residual[lo:hi], x[lo:hi], decay) })
		return
	}
	blendCompensated(path, avg, residual, x, decay)
}

// Debias corrects an average that started from zero and has had step updates at one decay:
//
//	dst = avg/(1 − decay^step),  decay in [0, 1), step from 1
//
// dst may be avg. The error is at most 3e-7 of the result. Under a decay that changes, use [Shadow].
func Debias(dst, avg []float32, decay float64, step int) []float32 {
	out := check.Debias("kernels.Debias", dst, avg, decay, step)
	path := isa.Current()
	if threads := parallel.Threads(len(avg), updateCost); threads > 1 {
		parallel.Do(threads, len(avg), func(lo, hi int) { debias(path, out[lo:hi], avg[lo:hi], decay, step) })
	} else {
		debias(path, out, avg, decay, step)
	}
	return out
}

// update is EMAUpdate without the checks.
func update(path isa.Path, avg, x []float32, decay float64) {
	if threads := parallel.Threads(len(avg), updateCost); threads > 1 {
		parallel.Do(threads, len(avg), func(lo, hi int) { blend(path, avg[lo:hi], x[lo:hi], decay) })
		return
	}
	blend(path, avg, x, decay)
}

// updateTensors is EMAUpdateBatch without the checks.
func updateTensors(path isa.Path, avg, x [][]float32, elements int, decay float64) {
	if threads := parallel.Threads(elements, updateCost); threads > 1 {
		acrossTensors(threads, avg, elements,
			func(first, end int) { blendTensors(path, avg[first:end], x[first:end], decay) },
			func(i, lo, hi int) { blend(path, avg[i][lo:hi], x[i][lo:hi], decay) })
		return
	}
	blendTensors(path, avg, x, decay)
}

// vectorised reports whether an update runs assembly. At the ends of its range a decay only copies or does nothing.
func vectorised(path isa.Path, decay float64) bool { return path.SIMD() && 0 < decay && decay < 1 }

// fromNearerEnd recasts an update as a step from near by a share of the way to far.
// That has only one rounded coefficient, and cannot overshoot.
func fromNearerEnd[T []float32 | [][]float32](avg, x T, decay float64) (near, far T, share float32) {
	if decay < 0.5 {
		return x, avg, positive32(decay)
	}
	return avg, x, float32(1 - decay)
}

// blend is update on one goroutine.
func blend(path isa.Path, avg, x []float32, decay float64) {
	if !vectorised(path, decay) {
		generic.EMAUpdate(avg, x, decay)
		return
	}
	near, far, share := fromNearerEnd(avg, x, decay)
	for i, n := range elementwiseBlocks(avg) {
		wavg.Blend(path, &loop.Blend{Dst: &avg[i], Near: &near[i], Far: &far[i], N: n, Share: share})
	}
}

// blendTensors is updateTensors on one goroutine. A run of short tensors shares one call of the assembly.
func blendTensors(path isa.Path, avg, x [][]float32, decay float64) {
	if !vectorised(path, decay) {
		generic.EMAUpdateBatch(avg, x, decay)
		return
	}
	const short, mostInRun = 2048, 64
	near, far, share := fromNearerEnd(avg, x, decay)
	for first, end := 0, 0; first < len(avg); first = end {
		for end < min(len(avg), first+mostInRun) && len(avg[end]) <= short {
			end++
		}
		if end > first {
			wavg.BlendTensors(path, &loop.BlendTensors{Dst: avg[first:end], Near: near[first:end], Far: far[first:end], Share: share})
		} else {
			blend(path, avg[first], x[first], decay)
			end++
		}
	}
}

// blendCompensated is EMAUpdateCompensated on one goroutine.
func blendCompensated(path isa.Path, avg, residual, x []float32, decay float64) {
	if !vectorised(path, decay) {
		generic.EMAUpdateCompensated(avg, residual, x, decay)
		return
	}
	args := loop.BlendCompensated{Decay: positive32(decay), Rate: float32(1 - decay)}
	for i, n := range elementwiseBlocks(avg) {
		args.Avg, args.Residual, args.X, args.N = &avg[i], &residual[i], &x[i], n
		wavg.BlendCompensated(path, &args)
	}
}

// positive32 narrows a positive weight without letting it become 0, which would turn an infinity into NaN.
func positive32(weight float64) float32 { return float32(max(weight, 0x1p-126)) }

// debias is Debias on one goroutine.
func debias(path isa.Path, dst, avg []float32, decay float64, step int) {
	if !path.SIMD() {
		generic.Debias(dst, avg, decay, step)
		return
	}
	scale(path, dst, avg, float32(1/portable.BiasCorrection(decay, step)))
}
