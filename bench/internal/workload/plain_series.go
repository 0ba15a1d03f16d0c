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

// holtStep gives the next level and trend. At a masked step the level follows the trend.
func holtStep(level, trend, x float64, kept bool) (float64, float64) {
	if !kept {
		return level + trend, trend
	}
	next := alpha*x + (1-alpha)*(level+trend)
	return next, beta*(next-level) + (1-beta)*trend
}

// seasonStep gives the next seasonal term, from the step's difference to the level that was expected.
func seasonStep(term, surprise float64, kept bool) float64 {
	if !kept {
		return term
	}
	return gamma*surprise + (1-gamma)*term
}

func holtResult(predict bool, prediction, level float64) float64 {
	if predict {
		return prediction
	}
	return level
}

// eachForecast is EachItem for a loop that takes every masked step for a gap. Under Lengths the padding ends a series, so it is nil.
func eachForecast[F Float](d *Data[F], do func(it *Item[F], levels, trends []float64)) func() {
	if d.Mask == Lengths {
		return nil
	}
	levels, trends := Split(startLevel(d.Shape), d.Dim), Split(startTrend(d.Shape), d.Dim)
	return EachItem(d, func(it *Item[F]) { do(it, levels[it.Index], trends[it.Index]) })
}

func plainHolt[F Float](predict bool) Binder[F] {
	return func(d *Data[F]) func() {
		return eachForecast(d, func(it *Item[F], levels, trends []float64) {
			if it.Dim == 1 {
				level, trend := levels[0], trends[0]
				for t, v := range it.X {
					expected := level + trend
					level, trend = holtStep(level, trend, float64(v), it.Keeps(t))
					it.Out[t] = F(holtResult(predict, expected, level))
				}
				levels[0], trends[0] = level, trend
				return
			}
			for t := range it.Len {
				out, kept := it.Out[t*it.Dim:], it.Keeps(t)
				for c, v := range it.Row(t) {
					expected := levels[c] + trends[c]
					levels[c], trends[c] = holtStep(levels[c], trends[c], float64(v), kept)
					out[c] = F(holtResult(predict, expected, levels[c]))
				}
			}
		})
	}
}

func plainHoltWinters[F Float](predict bool) Binder[F] {
	return func(d *Data[F]) func() {
		seasons := Split(startSeason(d.Shape), period*d.Dim)
		return eachForecast(d, func(it *Item[F], levels, trends []float64) {
			season := seasons[it.Index]
			if it.Dim == 1 {
				level, trend := levels[0], trends[0]
				for t, v := range it.X {
					x, expected, term, kept := float64(v), level+trend, season[t%period], it.Keeps(t)
					season[t%period] = seasonStep(term, x-expected, kept)
					level, trend = holtStep(level, trend, x-term, kept)
					it.Out[t] = F(holtResult(predict, expected+term, level))
				}
				levels[0], trends[0] = level, trend
				return
			}
			for t := range it.Len {
				out, terms, kept := it.Out[t*it.Dim:], season[t%period*it.Dim:], it.Keeps(t)
				for c, v := range it.Row(t) {
					x, expected, term := float64(v), levels[c]+trends[c], terms[c]
					terms[c] = seasonStep(term, x-expected, kept)
					levels[c], trends[c] = holtStep(levels[c], trends[c], x-term, kept)
					out[c] = F(holtResult(predict, expected+term, levels[c]))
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
