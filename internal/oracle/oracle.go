// Package oracle gives the true result of each kernel, and the scale on which its error is judged.
//
// A formula takes the values that count, with masked and skipped positions already taken out.
// It is written to be read, and shares no code with what it checks.
package oracle

import (
	"math"
	"slices"
)

// Arithmetic has the formulas as its methods.
type Arithmetic struct {
	Big     bool // whether to compute in 128 bits, or else in float64, which is faster and good enough to judge float32
	Float64 bool // whether the kernel's inputs and outputs are float64, which needs Big
}

func (a Arithmetic) number(f float64) number {
	if a.Big {
		return precise(f)
	}
	return rough(f)
}

func (a Arithmetic) numbers(x []float64) []number {
	out := make([]number, len(x))
	for i, v := range x {
		out[i] = a.number(v)
	}
	return out
}

var inf, nan = math.Inf(1), math.NaN()

func hasNaN(x []float64) bool { return slices.ContainsFunc(x, math.IsNaN) }

func hasInf(x []float64) bool { return slices.Contains(x, inf) || slices.Contains(x, -inf) }

func hasNegative(x []float64) bool {
	return slices.ContainsFunc(x, func(v float64) bool { return v < 0 })
}

func largestFinite(x []float64) (top float64) {
	for _, v := range x {
		if finite(v) {
			top = max(top, math.Abs(v))
		}
	}
	return top
}

func fill[E any](s []E, v E) {
	for i := range s {
		s[i] = v
	}
}
