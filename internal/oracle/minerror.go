package oracle

import "math"

// MinErrorPool weighs the rows by their top left singular vector, scaled to Σ|w| = 1 and Σw > 0.
func (a Arithmetic) MinErrorPool(rows [][]float64, dim int) (pooled, weights []Expectation) {
	w, condition := minErrorWeights(a.matrix(rows), dim)
	return pooledBy(rows, dim, w, condition)
}

func minErrorWeights(rows [][]number, dim int) (weights []number, condition float64) {
	if len(rows) == 0 {
		return nil, 0
	}
	if dim == 0 {
		return make([]number, len(rows)), inf
	}
	if len(rows) <= dim {
		weights, condition = topSingular(rows)
	} else {
		weights, condition = topSingular(transposed(rows))
		weights = times(rows, weights)
	}
	var magnitude number
	for _, row := range rows {
		if !dot(row, row).finite() {
			fill(weights, rough(nan))
			return weights, 1
		}
	}
	for _, w := range weights {
		magnitude = magnitude.add(w.mul(w).sqrt())
	}
	balance := sum(weights).div(magnitude).float()
	if !(math.Abs(balance) > Modelled*condition) { // either sign would do
		return weights, inf
	}
	for j := range weights {
		weights[j] = weights[j].div(magnitude).mul(rough(math.Copysign(1, balance)))
	}
	return weights, condition
}

func transposed(m [][]number) [][]number {
	t := make([][]number, len(m[0]))
	for _, row := range m {
		for c, v := range row {
			t[c] = append(t[c], v)
		}
	}
	return t
}

func times(m [][]number, v []number) []number {
	out := make([]number, len(m))
	for i, row := range m {
		out[i] = dot(row, v)
	}
	return out
}

// unitGram is m·mᵀ scaled to a trace of 1, and the trace that it had.
func unitGram(m [][]number) (gram [][]number, trace number) {
	for i, row := range m {
		gram = append(gram, times(m, row))
		trace = trace.add(gram[i][i])
	}
	for _, row := range gram {
		for c := range row {
			row[c] = row[c].div(trace)
		}
	}
	return gram, trace
}

// topSingular squares m·mᵀ until one direction is left. The squarings that it takes
// estimate the condition σ₁²/(σ₁² − σ₂²), which is +Inf for a tie.
func topSingular(m [][]number) (direction []number, condition float64) {
	gram, _ := unitGram(m)
	for squarings := range 20 {
		var purity number
		if gram, purity = unitGram(gram); purity.float() > 1-1e-9 {
			heaviest := 0
			for i := range gram {
				if gram[i][i].float() > gram[heaviest][heaviest].float() {
					heaviest = i
				}
			}
			return gram[heaviest], max(1, math.Ldexp(1, squarings)/21)
		}
	}
	return gram[0], inf
}
