package main

import (
	"math"

	simd "github.com/tphakala/simd/f32"

	"github.com/wavg/wavg/bench/internal/workload"
)

// eachBlock covers each tensor with calls of do(lo, hi).
func eachBlock[F float](d *data[F], block int, do func(lo, hi int)) func() {
	size := d.Len * d.Dim
	return func() {
		for end := size; end <= len(d.X); end += size {
			for lo := end - size; lo < end; lo += block {
				do(lo, min(lo+block, end))
			}
		}
	}
}

// moveToward is the peers' fastest form, in two passes. It rounds two coefficients, so it drifts over a long run.
func (l library[F]) moveToward(d *data[F], block int, rate F) func() {
	return eachBlock(d, block, func(lo, hi int) {
		l.scale(d.Out[lo:hi], 1-rate)
		l.addScaled(d.Out[lo:hi], rate, d.X[lo:hi])
	})
}

// moveTowardInThree is (avg·(1−rate)/rate + x)·rate, which needs no addScaled, as vek has none.
func (l library[F]) moveTowardInThree(d *data[F], block int, rate F) func() {
	return eachBlock(d, block, func(lo, hi int) {
		avg := d.Out[lo:hi]
		l.scale(avg, (1-rate)/rate)
		l.add(avg, d.X[lo:hi])
		l.scale(avg, rate)
	})
}

func emaUpdateCompensated(d *input, block int, rate float32) func() {
	scratch := make([]float32, block)
	return eachBlock(d, block, func(lo, hi int) {
		avg, step, moved := d.Out[lo:hi], d.State[0][lo:hi], scratch[:hi-lo]
		simd.Sub(moved, d.X[lo:hi], avg)
		simd.AddScaled(step, rate, moved)
		copy(moved, avg)
		simd.Add(avg, avg, step)
		simd.Sub(moved, avg, moved)
		simd.Sub(step, step, moved)
	})
}

func debias(d *input) func() {
	return func() { simd.Scale(d.Out, d.X, float32(1/(1-math.Pow(workload.Decay, workload.Step)))) }
}

func adamStep(d *input, block int) func() {
	scratch := make([]float32, block)
	shrink, rate, unbias := workload.AdamFactors()
	cfg := workload.Adam
	return eachBlock(d, block, func(lo, hi int) {
		param, grad, m, v, y := d.Out[lo:hi], d.X[lo:hi], d.State[0][lo:hi], d.State[1][lo:hi], scratch[:hi-lo]
		simd.Scale(m, m, float32(cfg.Beta1))
		simd.AddScaled(m, float32(1-cfg.Beta1), grad)
		simd.Scale(v, v, float32(cfg.Beta2))
		simd.Mul(y, grad, grad)
		simd.AddScaled(v, float32(1-cfg.Beta2), y)
		simd.Sqrt(y, v)
		simd.Affine(y, y, unbias, float32(cfg.Eps))
		simd.Div(y, m, y)
		simd.Scale(param, param, shrink)
		simd.AddScaled(param, -rate, y)
	})
}
