package oracle

// WeightedWindow is Σwx/Σw over the steps whose weight is not 0, and NaN if there are none.
// Its scale is Σ|wx|/|Σw|, times Σ|w|/|Σw| where the weights cancel.
func (a Arithmetic) WeightedWindow(x, w []float64) Expectation {
	var values, weights []float64
	for j, weight := range w {
		if weight != 0 {
			values, weights = append(values, x[j]), append(weights, weight)
		}
	}
	if len(weights) == 0 || hasNaN(weights) || hasInf(weights) {
		return Exactly(nan)
	}
	total, magnitude := a.weightedSum(values, weights)
	net, gross := a.totalWeight(weights, len(weights)), zero
	for _, weight := range weights {
		gross = gross.add(a.number(weight).magnitude())
	}
	if net.div(gross).abs() < 1e-12 { // the bound then allows any number, and the rounded total may be 0
		return Unspecified
	}
	return onScale(total.div(net), magnitude.div(net).mul(gross.div(net)))
}
