package main

import (
	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/wavg/wavg/bench/internal/workload"
)

// convolution is a moving average of one series, whose t-th oldest value has the given weight.
func convolution(weight func(t int) float32) workload.Binder {
	return func(d *input) func() {
		if d.Dim > 1 {
			return nil
		}
		weights := make(vector, d.Window)
		for t := range weights {
			weights[t] = weight(t)
		}
		vek32.DivNumber_Inplace(weights, vek32.Sum(weights))
		return workload.EachItem(d, func(it *item) {
			var sum, total float32
			for t, w := range weights {
				sum += w * it.X[t]
				total += w
				it.Out[t] = sum / total
			}
			simd.ConvolveValid(it.Out[d.Window-1:], it.X, weights)
		})
	}
}

// emaAsBiquad filters x − x₀ from rest, and adds x₀ back.
func emaAsBiquad(d *input) func() {
	if d.Dim > 1 {
		return nil
	}
	coefficients, state := vector{1 - workload.SeriesDecay, 0, 0, -workload.SeriesDecay, 0}, make(vector, 4)
	return workload.EachItem(d, func(it *item) {
		clear(state)
		simd.AddScalar(it.Out, it.X, -it.X[0])
		simd.BiquadCascade(it.Out, it.Out, coefficients, state)
		simd.AddScalar(it.Out, it.Out, it.X[0])
	})
}
