package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
)

// DecayFromSpan is 1 − 2/(span+1), for span ≥ 1. See kernels.DecayFromSpan.
func DecayFromSpan(span float64) float64 {
	check.Func("f64.DecayFromSpan").Span("span", span)
	return generic.DecayFromSpan(span)
}

// DecayFromHalfLife is 2^(−1/halfLife), for halfLife ≥ 0. See kernels.DecayFromHalfLife.
func DecayFromHalfLife(halfLife float64) float64 {
	check.Func("f64.DecayFromHalfLife").HalfLife(halfLife)
	return generic.DecayFromHalfLife(halfLife)
}

// DecayFromWindow is 1 − 1/window, for window ≥ 1. See kernels.DecayFromWindow.
func DecayFromWindow(window float64) float64 {
	check.Func("f64.DecayFromWindow").Span("window", window)
	return generic.DecayFromWindow(window)
}
