package workload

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
