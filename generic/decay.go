package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// DecayFromSpan is 1 − 2/(span+1), the decay of pandas' ewm(span=span), for span ≥ 1.
func DecayFromSpan(span float64) float64 {
	check.Func("generic.DecayFromSpan").Span("span", span)
	return 1 - 2/(span+1)
}

// DecayFromHalfLife is 2^(−1/halfLife), the decay that halves a weight in halfLife ≥ 0 steps.
func DecayFromHalfLife(halfLife float64) float64 {
	check.Func("generic.DecayFromHalfLife").HalfLife(halfLife)
	if halfLife == 0 {
		return 0
	}
	return portable.Pow(0.5, 1/halfLife)
}

// DecayFromWindow is 1 − 1/window, the decay whose effective window 1/(1−decay) is window ≥ 1.
func DecayFromWindow(window float64) float64 {
	check.Func("generic.DecayFromWindow").Span("window", window)
	return 1 - 1/window
}

// WarmupTensorFlow is the decay (1+step)/(10+step), for step from 1. See kernels.WarmupTensorFlow.
func WarmupTensorFlow(step int) float64 {
	check.Func("generic.WarmupTensorFlow").AtLeast("step", step, 1)
	return (1 + float64(step)) / (10 + float64(step))
}

// WarmupTimm returns the schedule of decays 1 − (1 + (step−1)/gamma)^−power, for step from 1. See kernels.WarmupTimm.
func WarmupTimm(gamma, power float64) func(step int) float64 {
	const fn check.Func = "generic.WarmupTimm"
	fn.WarmupTimm(gamma, power)
	return func(step int) float64 {
		fn.AtLeast("step", step, 1)
		return 1 - portable.Pow(1+float64(step-1)/gamma, -power)
	}
}
