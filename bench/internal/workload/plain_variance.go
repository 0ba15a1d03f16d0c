package workload

import "math"

func plainInverseVarianceMean(d *Input) func() {
	totals := make([]float32, d.Dim)
	return EachItem(d, func(it *Item) {
		out, variances := it.Out, d.Variances[it.Index*len(it.X):]
		if it.Dim == 1 {
			var sum, total float32
			for t, v := range it.X {
				if it.Keeps(t) {
					w := 1 / variances[t]
					sum += w * v
					total += w
				}
			}
			out[0] = sum / total
			return
		}
		clear(out)
		clear(totals)
		for t := range it.Len {
			if it.Keeps(t) {
				for c, v := range it.Row(t) {
					w := 1 / variances[t*it.Dim+c]
					out[c] += w * v
					totals[c] += w
				}
			}
		}
		for c := range out {
			out[c] /= totals[c]
		}
	})
}

func plainInverseVariancePool(d *Input) func() {
	weights := make([]float32, d.Len)
	return EachItem(d, func(it *Item) {
		for t := range it.Len {
			if !it.Keeps(t) {
				continue
			}
			var mean, squares float32
			for _, v := range it.Row(t) {
				mean += v
			}
			mean /= float32(it.Dim)
			for _, v := range it.Row(t) {
				squares += (v - mean) * (v - mean)
			}
			weights[t] = 1 / squares
		}
		plainWeightedMean(it, weights)
	})
}

// PowerIteration is MinErrorPool from two vector operations. It stops once the weights move by less than 1e-6 in all.
func PowerIteration(dot func(x, y []float32) float32, addScaled func(sum []float32, w float32, x []float32)) Binder {
	return func(d *Input) func() {
		weights, next := make([]float32, d.Len), make([]float32, d.Len)
		pool := func(it *Item) {
			clear(it.Out)
			for t, w := range weights {
				if it.Keeps(t) {
					addScaled(it.Out, w, it.Row(t))
				}
			}
		}
		return EachItem(d, func(it *Item) {
			weights, next = weights[:it.Len], next[:it.Len]
			for t := range weights {
				weights[t] = 1 / float32(it.Len)
			}
			pool(it)
			for round, moved := 0, 1.0; round < 1000 && moved > 1e-6; round++ {
				var size float64
				clear(next)
				for t := range next {
					if it.Keeps(t) {
						next[t] = dot(it.Out, it.Row(t))
						size += math.Abs(float64(next[t]))
					}
				}
				scale(next, float32(1/size))
				moved = 0
				for t, w := range next {
					moved += math.Abs(float64(w - weights[t]))
				}
				weights, next = next, weights
				pool(it)
			}
		})
	}
}
