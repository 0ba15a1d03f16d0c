package workload

import "math"

// plainVariance takes two passes: one for the means, and one for the squares around them.
func plainVariance[F Float](root bool) Binder[F] {
	return func(d *Data[F]) func() {
		first := new(Item[F])
		means := make([]F, d.Dim)
		return EachItem(d, func(it *Item[F]) {
			*first = *it
			first.Out = means
			var total F
			if it.Weights == nil {
				total = F(plainSum(first))
			} else {
				total = plainWeightedSum(first, it.Weights)
			}
			scale(means, 1/total)
			sumSquares(it, means)
			scale(it.Out, 1/total)
			for c := 0; root && c < it.Dim; c++ {
				it.Out[c] = sqrt(it.Out[c])
			}
		})
	}
}

func sqrt[F Float](x F) F { return F(math.Sqrt(float64(x))) }

// sumSquares writes Σw·(x − mean)².
func sumSquares[F Float](it *Item[F], means []F) {
	if it.Dim == 1 {
		mean, sum := means[0], F(0)
		for t, v := range it.X {
			if it.Keeps(t) {
				sum += it.weight(t) * (v - mean) * (v - mean)
			}
		}
		it.Out[0] = sum
		return
	}
	out := it.Out[:len(means)]
	clear(out)
	for t := range it.Len {
		if it.Keeps(t) {
			w := it.weight(t)
			for c, v := range it.Row(t)[:len(means)] {
				out[c] += w * (v - means[c]) * (v - means[c])
			}
		}
	}
}

// plainMeanAccumulator is Welford's update, on a state that lasts from call to call. Only its first call reads the variances.
func plainMeanAccumulator(d *Input) func() {
	means, squares := Split(make([]float32, len(d.Out)), d.Dim), Split(make([]float32, len(d.Out)), d.Dim)
	counts, unread := make([]float32, d.Count), true
	add := EachItem(d, func(it *Item[float32]) {
		means, squares, count := means[it.Index], squares[it.Index], counts[it.Index]
		for t := range it.Len {
			if it.Keeps(t) {
				count++
				share := 1 / count
				for c, v := range it.Row(t) {
					gap := v - means[c]
					means[c] += share * gap
					squares[c] += gap * (v - means[c])
				}
			}
		}
		if counts[it.Index] = count; unread {
			copy(it.Out, squares)
			scale(it.Out, 1/count)
		}
	})
	return func() {
		add()
		unread = false
	}
}

func plainInverseVarianceMean[F Float](d *Data[F]) func() {
	totals := make([]F, d.Dim)
	return EachItem(d, func(it *Item[F]) {
		out, variances := it.Out, d.Variances[it.Index*len(it.X):]
		if it.Dim == 1 {
			var sum, total F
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

func plainInverseVariancePool[F Float](d *Data[F]) func() {
	weights := make([]F, d.Len)
	return EachItem(d, func(it *Item[F]) {
		for t := range it.Len {
			if !it.Keeps(t) {
				continue
			}
			var mean, squares F
			for _, v := range it.Row(t) {
				mean += v
			}
			mean /= F(it.Dim)
			for _, v := range it.Row(t) {
				squares += (v - mean) * (v - mean)
			}
			weights[t] = 1 / squares
		}
		plainWeightedMean(it, weights)
	})
}

// PowerIteration is MinErrorPool from two vector operations. It stops once the weights move by less than 1e-6 in all.
func PowerIteration[F Float](dot func(x, y []F) F, addScaled func(sum []F, w F, x []F)) Binder[F] {
	return func(d *Data[F]) func() {
		weights, next := make([]F, d.Len), make([]F, d.Len)
		pool := func(it *Item[F]) {
			clear(it.Out)
			for t, w := range weights {
				if it.Keeps(t) {
					addScaled(it.Out, w, it.Row(t))
				}
			}
		}
		return EachItem(d, func(it *Item[F]) {
			weights, next = weights[:it.Len], next[:it.Len]
			for t := range weights {
				weights[t] = 1 / F(it.Len)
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
				scale(next, F(1/size))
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
