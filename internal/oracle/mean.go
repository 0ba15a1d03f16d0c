package oracle

import (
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
	const wholeRange = 2200 // bits from the smallest float64 to any sum of the largest
	total := new(big.Float).SetPrec(wholeRange)
	var term big.Float
	for _, w := range w {
		total.Add(total, term.SetFloat64(w))
	}
	// Two float64 and an exponent hold enough of it.
	exp := total.MantExp(total)
	head, _ := total.Float64()
	tail, _ := total.Sub(total, term.SetFloat64(head)).Float64()
	weight := toFloat128(head).add(toFloat128(tail)).scaled(int32(exp)).number()
	if a.Big {
		return weight
	}
	return rough(weight.float())
}

// weightedSum gives Σwx and Σ|wx|.
func (a Arithmetic) weightedSum(x, w []float64) (total, magnitude number) {
	for j, x := range x {
		term := a.number(x).mul(rough(weightAt(w, j)))
		total, magnitude = total.add(term), magnitude.add(term.magnitude())
	}
	return total, magnitude
}

// WeightedSum is Σwx, on the scale of Σ|wx|. Nil weights are ones.
func (a Arithmetic) WeightedSum(x, w []float64) Expectation {
	if hasNaN(w) || hasInf(w) {
		return Exactly(nan)
	}
	return onScale(a.weightedSum(x, w))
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
	return onScale(total.div(weight), magnitude.div(weight))
}

// PositionMean is the mean with weights 1, 2, 3, ….
func (a Arithmetic) PositionMean(x []float64) Expectation {
	ranks := make([]float64, len(x))
	for j := range ranks {
		ranks[j] = float64(j + 1)
	}
	total, magnitude := a.weightedSum(x, ranks)
	k := float64(len(x))
	weight := rough(k * (k + 1) / 2)
	return onScale(total.div(weight), magnitude.div(weight))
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
