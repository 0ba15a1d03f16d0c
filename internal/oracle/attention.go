package oracle

import "math"

// AttentionScore is v·tanh(Wx + bias). Its scale is Σ|v|·max(1, Σ|wx| + |bias|) over the units that are not saturated.
func (a Arithmetic) AttentionScore(x, w, bias, v []float64) Expectation {
	total, scale := zero, 0.0
	for h := range v {
		input, magnitude := zero, 0.0
		if bias != nil {
			input, magnitude = rough(bias[h]), math.Abs(bias[h])
		}
		for c, weight := range w[h*len(x):][:len(x)] {
			term := a.number(x[c]).mul(rough(weight))
			input, magnitude = input.add(term), magnitude+term.abs()
		}
		if magnitude == inf {
			return Unspecified
		}
		total = total.add(input.tanh().mul(rough(v[h])))
		if input.abs() > 10+Modelled*magnitude {
			magnitude = 0
		}
		scale += math.Abs(v[h]) * max(1, magnitude)
	}
	return near(total, scale)
}

// AttentionPool weighs the rows by the softmax of their scores. Its condition is the largest scale of a score.
func (a Arithmetic) AttentionPool(rows [][]float64, dim int, w, bias, v []float64) (pooled, weights []Expectation) {
	scores, condition := make([]float64, len(rows)), 1.0
	for j, row := range rows {
		score := a.AttentionScore(row, w, bias, v)
		scores[j] = score.Want
		if score.distance != nil {
			condition = inf
		} else if score.Scale > condition {
			condition = score.Scale
		}
	}
	return pooledBy(rows, dim, a.softmax(scores, 1), condition)
}

// QueryPool weighs the rows by the softmax of query·row. Its condition is the largest Σ|query·row| over the temperature.
func (a Arithmetic) QueryPool(rows [][]float64, query []float64, temperature float64) (pooled, weights []Expectation) {
	scores, largest := make([]float64, len(rows)), 0.0
	for j, row := range rows {
		score, magnitude := zero, 0.0
		for c, q := range query {
			term := a.number(row[c]).mul(rough(q))
			score, magnitude = score.add(term), magnitude+term.abs()
		}
		if scores[j] = score.float(); finite(scores[j]) {
			largest = max(largest, magnitude)
		}
	}
	condition := 1.0
	if largest > temperature {
		condition = largest / temperature
	}
	return pooledBy(rows, len(query), a.softmax(scores, temperature), condition)
}
