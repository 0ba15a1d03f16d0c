package oracle

import "slices"

// precisions gives the weights σ⁻²/Σσ⁻² and the variance 1/Σσ⁻².
func precisions(variances []number) (weights []number, combined number) {
	anyZero := slices.ContainsFunc(variances, func(v number) bool { return v.float() == 0 })
	weights = make([]number, len(variances))
	for j, v := range variances {
		switch {
		case !(v.float() >= 0):
			weights[j] = rough(nan)
		case v.float() == 0:
			weights[j] = one
		case !anyZero:
			weights[j] = one.div(v)
		}
	}
	total := sum(weights)
	for j := range weights {
		weights[j] = weights[j].div(total)
	}
	if anyZero && total.finite() {
		return weights, zero
	}
	return weights, one.div(total)
}

// InverseVarianceMean is Σ(x/σ²)/Σ(1/σ²), and its variance 1/Σ(1/σ²).
func (a Arithmetic) InverseVarianceMean(x, variances []float64) (mean, variance Expectation) {
	weights, combined := precisions(a.numbers(variances))
	var total, magnitude number
	for j, x := range a.numbers(x) {
		if weights[j].sign() != 0 {
			term := weights[j].mul(x)
			total, magnitude = total.add(term), magnitude.add(term.magnitude())
		}
	}
	return onScale(total, magnitude), relative(combined)
}

// InverseVariancePool weighs each row by the inverse of its variance across its dim channels.
func (a Arithmetic) InverseVariancePool(rows [][]float64, dim int) (pooled, weights []Expectation) {
	variances := make([]number, len(rows))
	for j, row := range a.matrix(rows) {
		mean := sum(row).div(rough(float64(dim)))
		for c := range row {
			row[c] = row[c].sub(mean)
		}
		variances[j] = dot(row, row).div(rough(float64(dim - 1)))
	}
	w, _ := precisions(variances)
	return pooledBy(rows, dim, w, 1)
}
