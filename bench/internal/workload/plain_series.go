package workload

import "math"

// Running sums are kept in float64, since in float32 they drift at once.

func plainCumulativeMean(d *Input) func() {
	sums := make([]float64, d.Dim)
	return EachItem(d, func(it *Item) {
		out := it.Out
		if it.Dim == 1 {
			var sum float64
			for t, v := range it.X {
				sum += float64(v)
				out[t] = float32(sum / float64(t+1))
			}
			return
		}
		clear(sums)
		for t := range it.Len {
			out, inverse := out[t*it.Dim:], 1/float64(t+1)
			for c, v := range it.Row(t) {
				sums[c] += float64(v)
				out[c] = float32(sums[c] * inverse)
			}
		}
	})
}

func plainSMA(d *Input) func() {
	sums, zeros := make([]float64, d.Dim), make([]float32, d.Dim)
	return EachItem(d, func(it *Item) {
		x, out, window := it.X, it.Out, min(d.Window, it.Len)
		if it.Dim == 1 {
			var sum float64
			for t, v := range x[:window] {
				sum += float64(v)
				out[t] = float32(sum / float64(t+1))
			}
			out, inverse := out[window:], 1/float64(window)
			for t, v := range x[window:] {
				sum += float64(v) - float64(x[t])
				out[t] = float32(sum * inverse)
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
				out[c] = float32(sums[c] * inverse)
			}
		}
	})
}

func plainWMA(d *Input) func() {
	sums, ramps := make([]float64, d.Dim), make([]float64, d.Dim)
	return EachItem(d, func(it *Item) {
		x, out, window := it.X, it.Out, min(d.Window, it.Len)
		clear(sums)
		clear(ramps)
		for t := range window {
			k := float64(t + 1)
			out, inverse := out[t*it.Dim:], 2/(k*(k+1))
			for c, v := range it.Row(t) {
				sums[c] += float64(v)
				ramps[c] += k * float64(v)
				out[c] = float32(ramps[c] * inverse)
			}
		}
		k := float64(window)
		inverse := 2 / (k * (k + 1))
		if it.Dim == 1 {
			out, sum, ramp := out[window:], sums[0], ramps[0]
			for t, v := range x[window:] {
				ramp += k*float64(v) - sum
				sum += float64(v) - float64(x[t])
				out[t] = float32(ramp * inverse)
			}
			return
		}
		for t := window; t < it.Len; t++ {
			out, leaving := out[t*it.Dim:], it.Row(t-window)
			for c, v := range it.Row(t) {
				ramps[c] += k*float64(v) - sums[c]
				sums[c] += float64(v) - float64(leaving[c])
				out[c] = float32(ramps[c] * inverse)
			}
		}
	})
}

func plainEMA(it *Item) {
	x, out := it.X, it.Out[:len(it.X)]
	if it.Dim == 1 {
		avg := x[0]
		for t, v := range x {
			avg = SeriesDecay*avg + (1-SeriesDecay)*v
			out[t] = avg
		}
		return
	}
	copy(out, it.Row(0))
	next := out[it.Dim:]
	for i, v := range x[it.Dim:] {
		next[i] = SeriesDecay*out[i] + (1-SeriesDecay)*v
	}
}

func plainTimedEMA(d *Input) func() {
	return EachItem(d, func(it *Item) {
		times, out := d.Times[it.Index*it.Len:][:it.Len], it.Out
		copy(out, it.Row(0))
		for t := 1; t < it.Len; t++ {
			decay := float32(math.Exp2(float64(times[t-1]-times[t]) / HalfLife))
			for c, v := range it.Row(t) {
				out[t*it.Dim+c] = decay*out[(t-1)*it.Dim+c] + (1-decay)*v
			}
		}
	})
}

func holtStep(level, trend, x float64) (float64, float64) {
	next := alpha*x + (1-alpha)*(level+trend)
	return next, beta*(next-level) + (1-beta)*trend
}

func plainHolt(predict bool) Binder {
	return func(d *Input) func() {
		levels, trends := startLevel(d.Shape), startTrend(d.Shape)
		return EachItem(d, func(it *Item) {
			levels, trends := levels[it.Index*it.Dim:], trends[it.Index*it.Dim:]
			step := func(level, trend float64, i int) (float64, float64) {
				result := level + trend
				if level, trend = holtStep(level, trend, float64(it.X[i])); !predict {
					result = level
				}
				it.Out[i] = float32(result)
				return level, trend
			}
			if it.Dim == 1 {
				level, trend := levels[0], trends[0]
				for t := range it.Len {
					level, trend = step(level, trend, t)
				}
				levels[0], trends[0] = level, trend
				return
			}
			for t := range it.Len {
				for c := range it.Dim {
					levels[c], trends[c] = step(levels[c], trends[c], t*it.Dim+c)
				}
			}
		})
	}
}

func plainHoltWinters(predict bool) Binder {
	return func(d *Input) func() {
		levels, trends, seasons := startLevel(d.Shape), startTrend(d.Shape), startSeason(d.Shape)
		return EachItem(d, func(it *Item) {
			levels, trends, seasons := levels[it.Index*it.Dim:], trends[it.Index*it.Dim:], seasons[it.Index*period*it.Dim:]
			step := func(level, trend float64, season *float64, i int) (float64, float64) {
				x, expected, term := float64(it.X[i]), level+trend, *season
				*season = gamma*(x-expected) + (1-gamma)*term
				result := expected + term
				if level, trend = holtStep(level, trend, x-term); !predict {
					result = level
				}
				it.Out[i] = float32(result)
				return level, trend
			}
			if it.Dim == 1 {
				level, trend := levels[0], trends[0]
				for t := range it.Len {
					level, trend = step(level, trend, &seasons[t%period], t)
				}
				levels[0], trends[0] = level, trend
				return
			}
			for t := range it.Len {
				season := seasons[t%period*it.Dim:]
				for c := range it.Dim {
					levels[c], trends[c] = step(levels[c], trends[c], &season[c], t*it.Dim+c)
				}
			}
		})
	}
}

func plainForecast(seasonal bool) Binder {
	return func(d *Input) func() {
		levels, trends, seasons := startLevel(d.Shape), startTrend(d.Shape), startSeason(d.Shape)
		return EachItem(d, func(it *Item) {
			levels, trends := levels[it.Index*it.Dim:][:it.Dim], trends[it.Index*it.Dim:][:it.Dim]
			for t := range it.Len {
				out, season := it.Out[t*it.Dim:], seasons[(it.Index*period+t%period)*it.Dim:]
				for c, value := range levels {
					if value += float64(t+1) * trends[c]; seasonal {
						value += season[c]
					}
					out[c] = float32(value)
				}
			}
		})
	}
}
