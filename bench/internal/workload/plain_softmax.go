package workload

import "math"

func exp[F Float](x F) F { return F(math.Exp(float64(x))) }

func plainSoftmaxPool[F Float](d *Data[F]) func() {
	weights := make([]F, d.Len)
	return EachItem(d, func(it *Item[F]) { poolByScores(it, weights, it.Weights) })
}

func poolByScores[F Float](it *Item[F], weights, scores []F) {
	top := largest(it, scores, 1)
	for t, score := range scores[:it.Len] {
		if it.Keeps(t) {
			weights[t] = exp((score - top) * it.Coldness)
		}
	}
	plainWeightedMean(it, weights)
}

func plainSoftmaxMean[F Float](it *Item[F]) {
	for c := range it.Out {
		var sum, total F
		top := largest(it, it.X[c:], it.Dim)
		for t := range it.Len {
			if it.Keeps(t) {
				v := it.X[t*it.Dim+c]
				w := exp((v - top) * it.Coldness)
				sum += w * v
				total += w
			}
		}
		it.Out[c] = sum / total
	}
}

func plainSoftArgmax[F Float](it *Item[F]) {
	for c := range it.Out {
		var sum, total F
		top := largest(it, it.X[c:], it.Dim)
		for t := range it.Len {
			if it.Keeps(t) {
				w := exp((it.X[t*it.Dim+c] - top) * it.Coldness)
				sum += w * F(t)
				total += w
			}
		}
		it.Out[c] = sum / total
	}
}

func plainSoftmax[F Float](d *Data[F]) func() {
	return EachItem(d, func(it *Item[F]) {
		for c := range it.Dim {
			var total F
			top := largest(it, it.X[c:], it.Dim)
			for t := range it.Len {
				var w F
				if it.Keeps(t) {
					w = exp((it.X[t*it.Dim+c] - top) * it.Coldness)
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

func attentionScores[F Float](d *Data[F], it *Item[F], scores []F) {
	for t := range it.Len {
		if !it.Keeps(t) {
			scores[t] = F(math.Inf(-1))
			continue
		}
		var score F
		for h, v := range d.V {
			score += v * F(math.Tanh(float64(dot(it.Row(t), d.W[h*it.Dim:])+d.Bias[h])))
		}
		scores[t] = score
	}
}

func plainAttentionScores[F Float](d *Data[F]) func() {
	return EachItem(d, func(it *Item[F]) { attentionScores(d, it, it.Out) })
}

func plainAttentionPool[F Float](d *Data[F]) func() {
	scores := make([]F, d.Len)
	return EachItem(d, func(it *Item[F]) {
		attentionScores(d, it, scores)
		poolByScores(it, scores, scores)
	})
}

func plainLogSumExp[F Float](it *Item[F]) {
	for c := range it.Out {
		var total F
		top := largest(it, it.X[c:], it.Dim)
		for t := range it.Len {
			if it.Keeps(t) {
				total += exp((it.X[t*it.Dim+c] - top) * it.Coldness)
			}
		}
		it.Out[c] = top + F(math.Log(float64(total)))/it.Coldness
	}
}

// plainQueryPool takes one head after another through the scores and the weighted mean.
func plainQueryPool(d *Input) func() {
	scores, head := make([]float32, d.Len), new(Item[float32])
	queries := Split(d.Queries, d.Dim)
	return EachItem(d, func(it *Item[float32]) {
		*head = *it
		for h, query := range queries {
			for t := range it.Len {
				if it.Keeps(t) {
					scores[t] = dot(it.Row(t), query)
				}
			}
			head.Out = it.Out[h*it.Dim:][:it.Dim]
			poolByScores(head, scores, scores)
		}
	})
}
