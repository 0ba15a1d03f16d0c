package oracle

import (
	"math"
	"slices"
)

// faint keeps a weight that underflows above zero, so that it still carries a NaN or an infinity.
const faint = 1e-200

// softmax gives 0 to −Inf, and NaN to every other score if one is NaN.
func (a Arithmetic) softmax(scores []float64, temperature float64) []number {
	weights := make([]number, len(scores))
	if len(scores) == 0 {
		return weights
	}
	top := slices.Max(scores)
	for j, s := range scores {
		switch {
		case s == -inf:
		case math.IsNaN(top):
			weights[j] = rough(nan)
		case s == top:
			weights[j] = a.number(1)
		case top != inf && temperature > 0:
			weights[j] = a.number(s).sub(rough(top)).div(rough(temperature)).exp().add(rough(faint))
		}
	}
	total := sum(weights)
	for j, s := range scores {
		if s != -inf {
			weights[j] = weights[j].div(total)
		}
	}
	return weights
}

// blend expects Σwx for weights that sum to 1, on the scale of the largest value.
func blend(x []float64, weights []number) Expectation {
	total := zero
	for j, x := range x {
		if weights[j].abs() != 0 {
			total = total.add(weights[j].mul(rough(x)))
		}
	}
	return near(total, largestFinite(x))
}

// Softmax is exp(x/T)/Σexp(x/T), on the scale of the largest weight.
func (a Arithmetic) Softmax(x []float64, temperature float64) []Expectation {
	weights, top := a.softmax(x, temperature), 0.0
	for _, weight := range weights {
		top = max(top, weight.abs())
	}
	out := make([]Expectation, len(x))
	for j, weight := range weights {
		out[j] = near(weight, top)
	}
	return out
}

// SoftmaxPool is Σ softmax(scores)·x, for rows of dim channels.
func (a Arithmetic) SoftmaxPool(rows [][]float64, dim int, scores []float64, temperature float64) []Expectation {
	weights, out := a.softmax(scores, temperature), make([]Expectation, dim)
	for c := range out {
		out[c] = blend(column(rows, c), weights)
	}
	return out
}

// SoftmaxMean is Σ softmax(x)·x.
func (a Arithmetic) SoftmaxMean(x []float64, temperature float64) Expectation {
	x = slices.DeleteFunc(slices.Clone(x), func(x float64) bool { return x == -inf })
	return blend(x, a.softmax(x, temperature))
}

// SoftArgmax is Σ softmax(x)·position, on the scale of the item's length.
func (a Arithmetic) SoftArgmax(x []float64, positions []int, length int, temperature float64) Expectation {
	total := zero
	for j, weight := range a.softmax(x, temperature) {
		total = total.add(weight.mul(rough(float64(positions[j]))))
	}
	return near(total, float64(length))
}
