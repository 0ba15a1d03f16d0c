package oracle

import "slices"

func column[E any](rows [][]E, c int) []E {
	out := make([]E, len(rows))
	for j, row := range rows {
		out[j] = row[c]
	}
	return out
}

func (a Arithmetic) matrix(rows [][]float64) [][]number {
	out := make([][]number, len(rows))
	for j, row := range rows {
		out[j] = a.numbers(row)
	}
	return out
}

// pooledBy expects Σw·row, and the weights, of a kernel that derives them from the rows themselves.
// The bound grows by the condition, and is void where that is infinite.
func pooledBy(rows [][]float64, dim int, w []number, condition float64) (pooled, weights []Expectation) {
	pooled, weights = make([]Expectation, dim), make([]Expectation, len(rows))
	if condition == inf {
		fill(pooled, Unspecified)
		fill(weights, Unspecified)
		return pooled, weights
	}
	top := largestFinite(slices.Concat(rows...))
	for c := range pooled {
		pooled[c] = blend(column(rows, c), w)
		pooled[c].Scale = condition * top
	}
	for j := range weights {
		weights[j] = near(w[j], condition)
	}
	return pooled, weights
}
