package workload

import "math"

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func plainSoftmaxPool(d *Input) func() {
	weights := make([]float32, d.Len)
	return EachItem(d, func(it *Item) { poolByScores(it, weights, it.Weights) })
}

func poolByScores(it *Item, weights, scores []float32) {
	top := largest(it, scores, 1)
	for t, score := range scores[:it.Len] {
		if it.Keeps(t) {
			weights[t] = exp(score - top)
		}
	}
	plainWeightedMean(it, weights)
}

func plainSoftmaxMean(it *Item) {
	for c := range it.Out {
		var sum, total float32
		top := largest(it, it.X[c:], it.Dim)
		for t := range it.Len {
			if it.Keeps(t) {
				v := it.X[t*it.Dim+c]
				w := exp(v - top)
				sum += w * v
				total += w
			}
		}
		it.Out[c] = sum / total
	}
}

func plainSoftArgmax(it *Item) {
	for c := range it.Out {
		var sum, total float32
		top := largest(it, it.X[c:], it.Dim)
		for t := range it.Len {
			if it.Keeps(t) {
				w := exp(it.X[t*it.Dim+c] - top)
				sum += w * float32(t)
				total += w
			}
		}
		it.Out[c] = sum / total
	}
}

func plainSoftmax(d *Input) func() {
	return EachItem(d, func(it *Item) {
		for c := range it.Dim {
			var total float32
			top := largest(it, it.X[c:], it.Dim)
			for t := range it.Len {
				var w float32
				if it.Keeps(t) {
					w = exp(it.X[t*it.Dim+c] - top)
				}
				it.Out[t*it.Dim+c] = w
				total += w
			}
			inverse := 1 / total
			for i := c; i < len(it.Out); i += it.Dim {
				it.Out[i] *= inverse
			}
		}
	})
}

func attentionScores(d *Input, it *Item, scores []float32) {
	for t := range it.Len {
		if !it.Keeps(t) {
			scores[t] = float32(math.Inf(-1))
			continue
		}
		var score float32
		for h, v := range d.V {
			score += v * float32(math.Tanh(float64(dot(it.Row(t), d.W[h*it.Dim:])+d.Bias[h])))
		}
		scores[t] = score
	}
}

func plainAttentionScores(d *Input) func() {
	return EachItem(d, func(it *Item) { attentionScores(d, it, it.Out) })
}

func plainAttentionPool(d *Input) func() {
	scores := make([]float32, d.Len)
	return EachItem(d, func(it *Item) {
		attentionScores(d, it, scores)
		poolByScores(it, scores, scores)
	})
}
