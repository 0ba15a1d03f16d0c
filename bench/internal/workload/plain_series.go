package workload

import "math"

// Running sums are kept in float64, since in float32 they drift at once.

// eachSeries is EachItem for a loop that knows no mask. The loop gets the kept steps alone, and a masked step repeats the result before it.
func eachSeries[F Float](d *Data[F], smooth func(*Item[F])) func() {
	if d.Keep == nil {
		return EachItem(d, smooth)
	}
	x, out, weights := make([]F, d.Len*d.Dim), make([]F, d.Len*d.Dim), make([]F, d.Len)
	kept := &Item[F]{Dim: d.Dim, Weights: weights, stride: d.Dim}
	return EachItem(d, func(it *Item[F]) {
		n := 0
		for t, keep := range it.Keep {
			if keep != 0 {
				copyStep(x, n, it.X, t, it.Dim)
				weights[n] = it.weight(t)
				n++
			}
		}
		kept.Index, kept.Len, kept.X, kept.Out = it.Index, n, x[:n*it.Dim], out[:n*it.Dim]
		smooth(kept)
		n = 0
		for t, keep := range it.Keep {
			n += int(keep)
			copyStep(it.Out, t, out, n-1, it.Dim)
		}
	})
}

func copyStep[F Float](dst []F, to int, src []F, from, dim int) {
	if dim == 1 {
		dst[to] = src[from]
	} else {
		copy(dst[to*dim:][:dim], src[from*dim:])
	}
}

func plainCumulativeMean[F Float](d *Data[F]) func() {
	sums := make([]float64, d.Dim)
	return eachSeries(d, func(it *Item[F]) {
		out := it.Out
		if it.Dim == 1 {
			var sum float64
			for t, v := range it.X {
				sum += float64(v)
				out[t] = F(sum / float64(t+1))
			}
			return
		}
		clear(sums)
		for t := range it.Len {
			out, inverse := out[t*it.Dim:], 1/float64(t+1)
			for c, v := range it.Row(t) {
				sums[c] += float64(v)
				out[c] = F(sums[c] * inverse)
			}
		}
	})
}

func plainEMA[F Float](it *Item[F]) {
	x, out := it.X, it.Out[:len(it.X)]
	if it.Dim == 1 {
		avg := x[0]
		for t, v := range x {
			if it.Keeps(t) {
				avg = SeriesDecay*avg + (1-SeriesDecay)*v
			}
			out[t] = avg
		}
		return
	}
	copy(out, it.Row(0))
	if it.Keep == nil {
		next := out[it.Dim:]
		for i, v := range x[it.Dim:] {
			next[i] = SeriesDecay*out[i] + (1-SeriesDecay)*v
		}
		return
	}
	for t := 1; t < it.Len; t++ {
		before, next := out[(t-1)*it.Dim:], out[t*it.Dim:][:it.Dim]
		if !it.Keeps(t) {
			copy(next, before)
			continue
		}
		for c, v := range it.Row(t) {
			next[c] = SeriesDecay*before[c] + (1-SeriesDecay)*v
		}
	}
}

func plainEMAStdDev[F Float](d *Data[F]) func() {
	const rate = 1 - SeriesDecay
	allMeans, variances := Split(make([]F, len(d.Out)), d.Len*d.Dim), make([]F, d.Dim)
	return eachSeries(d, func(it *Item[F]) {
		means, out := allMeans[it.Index], it.Out
		if it.Dim == 1 {
			mean, variance := it.X[0], F(0)
			for t, v := range it.X {
				gap := v - mean
				mean += rate * gap
				variance = SeriesDecay * (variance + rate*gap*gap)
				means[t], out[t] = mean, sqrt(variance)
			}
			return
		}
		clear(variances)
		before := it.Row(0)
		for t := range it.Len {
			means, out := means[t*it.Dim:], out[t*it.Dim:]
			for c, v := range it.Row(t) {
				gap := v - before[c]
				variances[c] = SeriesDecay * (variances[c] + rate*gap*gap)
				means[c], out[c] = before[c]+rate*gap, sqrt(variances[c])
			}
			before = means
		}
	})
}

func plainTimedEMA[F Float](d *Data[F]) func() {
	return EachItem(d, func(it *Item[F]) {
		times, out := d.Times[it.Index*it.Len:][:it.Len], it.Out
		copy(out, it.Row(0))
		for t, last := 1, times[0]; t < it.Len; t++ {
			if !it.Keeps(t) {
				copyStep(out, t, out, t-1, it.Dim)
				continue
			}
			decay := F(math.Exp2(float64(last-times[t]) / HalfLife))
			last = times[t]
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

func plainHolt[F Float](predict bool) Binder[F] {
	return func(d *Data[F]) func() {
		if d.Mask == Lengths {
			return nil // the padding would have to end the series
		}
		levels, trends := startLevel(d.Shape), startTrend(d.Shape)
		return EachItem(d, func(it *Item[F]) {
			levels, trends := levels[it.Index*it.Dim:], trends[it.Index*it.Dim:]
			step := func(level, trend float64, kept bool, i int) (float64, float64) {
				result := level + trend
				if !kept {
					level = result
				} else if level, trend = holtStep(level, trend, float64(it.X[i])); !predict {
					result = level
				}
				it.Out[i] = F(result)
				return level, trend
			}
			if it.Dim == 1 {
				level, trend := levels[0], trends[0]
				for t := range it.Len {
					level, trend = step(level, trend, it.Keeps(t), t)
				}
				levels[0], trends[0] = level, trend
				return
			}
			for t := range it.Len {
				for c := range it.Dim {
					levels[c], trends[c] = step(levels[c], trends[c], it.Keeps(t), t*it.Dim+c)
				}
			}
		})
	}
}

func plainHoltWinters[F Float](predict bool) Binder[F] {
	return func(d *Data[F]) func() {
		if d.Mask == Lengths {
			return nil // the padding would have to end the series
		}
		levels, trends, seasons := startLevel(d.Shape), startTrend(d.Shape), startSeason(d.Shape)
		return EachItem(d, func(it *Item[F]) {
			levels, trends, seasons := levels[it.Index*it.Dim:], trends[it.Index*it.Dim:], seasons[it.Index*period*it.Dim:]
			step := func(level, trend float64, season *float64, kept bool, i int) (float64, float64) {
				x, expected, term := float64(it.X[i]), level+trend, *season
				result := expected + term
				if kept {
					*season = gamma*(x-expected) + (1-gamma)*term
					level, trend = holtStep(level, trend, x-term)
				} else {
					level = expected
				}
				if !predict {
					result = level
				}
				it.Out[i] = F(result)
				return level, trend
			}
			if it.Dim == 1 {
				level, trend := levels[0], trends[0]
				for t := range it.Len {
					level, trend = step(level, trend, &seasons[t%period], it.Keeps(t), t)
				}
				levels[0], trends[0] = level, trend
				return
			}
			for t := range it.Len {
				season := seasons[t%period*it.Dim:]
				for c := range it.Dim {
					levels[c], trends[c] = step(levels[c], trends[c], &season[c], it.Keeps(t), t*it.Dim+c)
				}
			}
		})
	}
}

func plainForecast[F Float](seasonal bool) Binder[F] {
	return func(d *Data[F]) func() {
		levels, trends, seasons := startLevel(d.Shape), startTrend(d.Shape), startSeason(d.Shape)
		return EachItem(d, func(it *Item[F]) {
			levels, trends := levels[it.Index*it.Dim:][:it.Dim], trends[it.Index*it.Dim:][:it.Dim]
			for t := range it.Len {
				out, season := it.Out[t*it.Dim:], seasons[(it.Index*period+t%period)*it.Dim:]
				for c, value := range levels {
					if value += float64(t+1) * trends[c]; seasonal {
						value += season[c]
					}
					out[c] = F(value)
				}
			}
		})
	}
}
