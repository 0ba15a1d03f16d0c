package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
)

// DecayFromSpan is 1 − 2/(span+1), for span ≥ 1: the decay of pandas' ewm(span=span) and of a trader's "span-day" EMA.
func DecayFromSpan(span float64) float64 {
	check.Func("kernels.DecayFromSpan").Span("span", span)
	return generic.DecayFromSpan(span)
}

// DecayFromHalfLife is 2^(−1/halfLife), for halfLife ≥ 0: the decay that halves a value's weight in that many steps.
func DecayFromHalfLife(halfLife float64) float64 {
	check.Func("kernels.DecayFromHalfLife").HalfLife(halfLife)
	return generic.DecayFromHalfLife(halfLife)
}

// DecayFromWindow is 1 − 1/window, for window ≥ 1: the decay whose effective window, 1/(1−decay), is that many steps.
func DecayFromWindow(window float64) float64 {
	check.Func("kernels.DecayFromWindow").Span("window", window)
	return generic.DecayFromWindow(window)
}

// WarmupTensorFlow is a Warmup for [ShadowConfig]: the decay (1+step)/(10+step), for step from 1.
// It is what tf.train.ExponentialMovingAverage uses when num_updates is step.
func WarmupTensorFlow(step int) float64 {
	check.Func("kernels.WarmupTensorFlow").AtLeast("step", step, 1)
	return generic.WarmupTensorFlow(step)
}

// WarmupTimm returns a Warmup for [ShadowConfig]: the decay 1 − (1 + (step−1)/gamma)^−power, so step 1 copies.
// It is the schedule of timm's ModelEmaV3 with use_warmup, whose defaults are gamma 1 and power 2/3.
// Both are finite, gamma above 0 and power at least 0.
func WarmupTimm(gamma, power float64) func(step int) float64 {
	check.Func("kernels.WarmupTimm").WarmupTimm(gamma, power)
	return generic.WarmupTimm(gamma, power)
}
