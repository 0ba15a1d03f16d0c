package oracle

import (
	"math"
	"math/big"
)

// weightAt takes nil for weights of 1.
func weightAt(w []float64, j int) float64 {
	if w == nil {
		return 1
	}
	return w[j]
}

// totalWeight is Σw of n positions. It is exact, since a bound divides by whatever is left after cancellation.
func (a Arithmetic) totalWeight(w []float64, n int) number {
	if w == nil {
		return a.number(float64(n))
	}
	const wholeRange = 320 // bits from the smallest float32 to any sum of the largest
	total := new(big.Float).SetPrec(wholeRange)
	var term big.Float
	for _, w := range w {
		total.Add(total, term.SetFloat64(w))
	}
	if a.Big {
		return number{big: total}
	}
	return rough(number{big: total}.float())
}

// weightedSum gives Σwx and Σ|wx|.
func (a Arithmetic) weightedSum(x, w []float64) (total number, magnitude float64) {
	for j, x := range x {
		total = total.add(a.number(x).mul(rough(weightAt(w, j))))
		magnitude += math.Abs(x * weightAt(w, j))
	}
	return total, magnitude
}

// WeightedSum is Σwx, on the scale of Σ|wx|. Nil weights are ones.
func (a Arithmetic) WeightedSum(x, w []float64) Expectation {
	if hasNaN(w) || hasInf(w) {
		return Exactly(nan)
	}
	return near(a.weightedSum(x, w))
}

// WeightedMean is Σwx/Σw, on the scale of Σ|wx|/|Σw|. Nil weights are ones.
func (a Arithmetic) WeightedMean(x, w []float64) Expectation {
	if hasNaN(w) || hasInf(w) {
		return Exactly(nan)
	}
	total, magnitude := a.weightedSum(x, w)
	weight := a.totalWeight(w, len(x))
	if weight.abs() == 0 {
		return Expectation{}
	}
	return near(total.div(weight), magnitude/weight.abs())
}

// PositionMean is the mean with weights 1, 2, 3, ….
func (a Arithmetic) PositionMean(x []float64) Expectation {
	total, magnitude := zero, 0.0
	for j, x := range x {
		total = total.add(a.number(x).mul(rough(float64(j + 1))))
		magnitude += math.Abs(x) * float64(j+1)
	}
	k := float64(len(x))
	return near(total.div(rough(k*(k+1)/2)), magnitude/(k*(k+1)/2))
}

// Normalize is x/‖x‖, or zeros for a norm of 0.
func (a Arithmetic) Normalize(x []float64) []Expectation {
	out, vector := make([]Expectation, len(x)), a.numbers(x)
	if norm := dot(vector, vector).sqrt(); norm.float() != 0 {
		for c, v := range vector {
			out[c] = relative(v.div(norm))
		}
	}
	return out
}
