package generic

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/view"
)

// EMAUpdate sets avg = decay·avg + (1−decay)·x, for decay in [0, 1].
// State that decays below the smallest normal F becomes 0. See kernels.EMAUpdate.
func EMAUpdate[F Float](avg, x []F, decay float64) {
	check.EMAUpdate("generic.EMAUpdate", avg, x, decay)
	blend(avg, x, decay, 1-decay)
}

// EMAUpdateBatch is [EMAUpdate] of each avg[i] and x[i]. See kernels.EMAUpdateBatch.
func EMAUpdateBatch[F Float, V ~[]F](avg, x []V, decay float64) {
	check.EMAUpdateBatch("generic.EMAUpdateBatch", avg, x, decay)
	for i := range avg {
		blend(avg[i], x[i], decay, 1-decay)
	}
}

// MeanUpdate sets mean += (x − mean)/count, where count includes x. See kernels.MeanUpdate.
func MeanUpdate[F Float](mean, x []F, count int) {
	check.MeanUpdate("generic.MeanUpdate", mean, x, count)
	blend(mean, x, float64(count-1)/float64(count), 1/float64(count))
}

// blend sets avg = decay·avg + rate·x, where decay + rate is 1.
func blend[F Float](avg, x []F, decay, rate float64) {
	if rate == 0 {
		return
	}
	if decay == 0 {
		view.Copy(avg, x)
		return
	}
	// A step from the nearer end has only one rounded coefficient, and cannot overshoot.
	near, far, share := avg, x[:len(avg)], rate
	if decay < rate {
		near, far, share = far, near, decay
	}
	for i := 0; i < len(avg); i++ {
		if i = blendWhileNormal(avg, near, far, i, share); i < len(avg) && near[i] != far[i] {
			a, b := float64(near[i]), float64(far[i])
			next := a - share*(a-b)
			if !arith.IsFinite(next) {
				next = (1-share)*a + share*b
			}
			avg[i] = flushed[F](next)
		}
	}
}

// blendWhileNormal moves the values from i on, and stops at a result that is not a normal F.
func blendWhileNormal[F Float](avg, near, far []F, i int, share float64) int {
	near, far, keep, normal := near[:len(avg)], far[:len(avg)], 1-share, sizesFrom(smallestNormal[F]())
	for ; uint(i) < uint(len(avg)); i++ {
		var next float64
		if arith.Is64[F]() { // two rounded products could take a value away from an equal one
			next = float64(near[i]) - share*float64(near[i]-far[i])
		} else {
			next = keep*float64(near[i]) + share*float64(far[i])
		}
		if !normal.has(next) {
			break
		}
		avg[i] = F(next)
	}
	return i
}

// EMAUpdateCompensated is [EMAUpdate] of the average avg + residual, in which residual keeps what avg is too coarse for.
// See kernels.EMAUpdateCompensated.
func EMAUpdateCompensated[F Float](avg, residual, x []F, decay float64) {
	check.EMAUpdateCompensated("generic.EMAUpdateCompensated", avg, residual, x, decay)
	if decay == 1 {
		return
	}
	if decay == 0 {
		view.Copy(avg, x)
		view.Clear(residual)
		return
	}
	rate, normal := 1-decay, sizesFrom(smallestNormal[F]())
	residual, x = residual[:len(avg)], x[:len(avg)]
	for i := range avg {
		a, r, target := float64(avg[i]), float64(residual[i]), float64(x[i])
		move := r + rate*(target-a-r)
		switch next := a + move; {
		case normal.has(next):
			avg[i] = F(next)
		case a == target && r == 0:
			continue
		default:
			avg[i] = flushed[F](next)
		}
		lost := move - (float64(avg[i]) - a)
		if residual[i] = flushed[F](lost); !arith.IsFinite(lost) {
			avg[i], residual[i] = flushed[F](decay*a+rate*target+decay*r), 0
		}
	}
}

// Debias writes avg/(1−decay^step), for decay in [0, 1) and step from 1. See kernels.Debias.
func Debias[F Float](dst, avg []F, decay float64, step int) []F {
	dst = check.Debias("generic.Debias", dst, avg, decay, step)
	scale := 1 / portable.BiasCorrection(decay, step)
	for i, a := range avg {
		dst[i] = F(float64(a) * scale)
	}
	return dst
}
