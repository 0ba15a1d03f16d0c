package workload

import "math"

// The plain windows add the value that enters and subtract the one that leaves, in float64.

func plainSMA[F Float](d *Data[F]) func() {
	sums, zeros := make([]float64, d.Dim), make([]F, d.Dim)
	return eachSeries(d, func(it *Item[F]) {
		x, out, window := it.X, it.Out, min(d.Window, it.Len)
		if it.Dim == 1 {
			var sum float64
			for t, v := range x[:window] {
				sum += float64(v)
				out[t] = F(sum / float64(t+1))
			}
			out, inverse := out[window:], 1/float64(window)
			for t, v := range x[window:] {
				sum += float64(v) - float64(x[t])
				out[t] = F(sum * inverse)
			}
			return
		}
		clear(sums)
		for t := range it.Len {
			out, leaving, inverse := out[t*it.Dim:], zeros, 1/float64(min(t+1, window))
			if t >= window {
				leaving = it.Row(t - window)
			}
			for c, v := range it.Row(t) {
				sums[c] += float64(v) - float64(leaving[c])
				out[c] = F(sums[c] * inverse)
			}
		}
	})
}

func plainWMA[F Float](d *Data[F]) func() {
	sums, ramps := make([]float64, d.Dim), make([]float64, d.Dim)
	return eachSeries(d, func(it *Item[F]) {
		x, out, window := it.X, it.Out, min(d.Window, it.Len)
		clear(sums)
		clear(ramps)
		for t := range window {
			k := float64(t + 1)
			out, inverse := out[t*it.Dim:], 2/(k*(k+1))
			for c, v := range it.Row(t) {
				sums[c] += float64(v)
				ramps[c] += k * float64(v)
				out[c] = F(ramps[c] * inverse)
			}
		}
		k := float64(window)
		inverse := 2 / (k * (k + 1))
		if it.Dim == 1 {
			out, sum, ramp := out[window:], sums[0], ramps[0]
			for t, v := range x[window:] {
				ramp += k*float64(v) - sum
				sum += float64(v) - float64(x[t])
				out[t] = F(ramp * inverse)
			}
			return
		}
		for t := window; t < it.Len; t++ {
			out, leaving := out[t*it.Dim:], it.Row(t-window)
			for c, v := range it.Row(t) {
				ramps[c] += k*float64(v) - sums[c]
				sums[c] += float64(v) - float64(leaving[c])
				out[c] = F(ramps[c] * inverse)
			}
		}
	})
}

func plainSMAStdDev[F Float](d *Data[F]) func() {
	allMeans, zeros := Split(make([]F, len(d.Out)), d.Len*d.Dim), make([]F, d.Dim)
	sums, squares := make([]float64, d.Dim), make([]float64, d.Dim)
	return eachSeries(d, func(it *Item[F]) {
		means, out, window := allMeans[it.Index], it.Out, d.Window
		if it.Dim == 1 {
			var sum, square, inverse float64
			for t, v := range it.X {
				var old float64
				if t >= window {
					old = float64(it.X[t-window])
				} else {
					inverse = 1 / float64(t+1)
				}
				sum += float64(v) - old
				square += float64(v)*float64(v) - old*old
				means[t], out[t] = F(sum*inverse), F(deviation(sum*inverse, square*inverse))
			}
			return
		}
		clear(sums)
		clear(squares)
		for t := range it.Len {
			means, out, leaving, inverse := means[t*it.Dim:], out[t*it.Dim:], zeros, 1/float64(min(t+1, window))
			if t >= window {
				leaving = it.Row(t - window)
			}
			for c, v := range it.Row(t) {
				old := float64(leaving[c])
				sums[c] += float64(v) - old
				squares[c] += float64(v)*float64(v) - old*old
				means[c], out[c] = F(sums[c]*inverse), F(deviation(sums[c]*inverse, squares[c]*inverse))
			}
		}
	})
}

// deviation rounds the square of the mean, so that one value gives 0 where the compiler would fuse too.
func deviation(mean, meanSquare float64) float64 {
	if variance := meanSquare - float64(mean*mean); variance > 0 {
		return math.Sqrt(variance)
	}
	return 0
}

func plainWeightedSMA[F Float](d *Data[F]) func() {
	sums, zeros := make([]float64, d.Dim), make([]F, d.Dim)
	return eachSeries(d, func(it *Item[F]) {
		x, weights, out, window := it.X, it.Weights, it.Out, d.Window
		var sum, total float64
		if it.Dim == 1 {
			for t, v := range x {
				w := float64(weights[t])
				product := w * float64(v)
				if t >= window {
					old := float64(weights[t-window])
					w, product = w-old, product-old*float64(x[t-window])
				}
				sum, total = sum+product, total+w
				out[t] = F(sum / total)
			}
			return
		}
		clear(sums)
		for t := range it.Len {
			w, old, leaving := float64(weights[t]), 0.0, zeros
			if t >= window {
				old, leaving = float64(weights[t-window]), it.Row(t-window)
			}
			total += w - old
			out, inverse := out[t*it.Dim:], 1/total
			for c, v := range it.Row(t) {
				sums[c] += w*float64(v) - old*float64(leaving[c])
				out[c] = F(sums[c] * inverse)
			}
		}
	})
}

// plainMovingExtreme is the maximum, or with a sign of −1 the minimum. It searches the window again when its extreme leaves.
func plainMovingExtreme[F Float](sign F) Binder[F] {
	return func(d *Data[F]) func() {
		return eachSeries(d, func(it *Item[F]) {
			x, out, dim, reach := it.X, it.Out, it.Dim, min(d.Window, it.Len)*it.Dim
			for c := range dim {
				top, at := sign*x[c], c
				for i := c; i < len(x); i += dim {
					if at <= i-reach {
						at = i - reach + dim
						top = sign * x[at]
						for j := at + dim; j < i; j += dim {
							if v := sign * x[j]; v >= top {
								top, at = v, j
							}
						}
					}
					if v := sign * x[i]; v >= top {
						top, at = v, i
					}
					out[i] = sign * top
				}
			}
		})
	}
}
