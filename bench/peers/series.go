package main

import (
	"math"

	"github.com/markcheno/go-talib"
	simd "github.com/tphakala/simd/f32"

	"github.com/wavg/wavg/bench/internal/workload"
)

// indicator is a recipe of go-talib, which gives the result for one series.
type indicator func(x, weights []float64, window int) []float64

// withTalib gives go-talib each series beforehand, alone and in float64, as it wants them. Only the first call copies its results to Out.
// Each series comes after lead copies of its first value.
func withTalib[F float](lead int, compute indicator) rival[F] {
	return rival[F]{"go-talib", func(d *data[F]) func() {
		if d.Keep != nil || d.Window > d.Len {
			return nil
		}
		place := func(series, t int) int { return (series/d.Dim*d.Len+t)*d.Dim + series%d.Dim }
		all, weights := make([][]float64, d.Count*d.Dim), make([]float64, d.Count*d.Len)
		for series := range all {
			for t := -lead; t < d.Len; t++ {
				all[series] = append(all[series], float64(d.X[place(series, max(0, t))]))
			}
		}
		for i, w := range d.Weights {
			weights[i] = float64(w)
		}
		unread := true
		return func() {
			for series, x := range all {
				result := compute(x, weights[series/d.Dim*d.Len:][:d.Len], d.Window)
				for t := 0; unread && t < d.Len; t++ {
					d.Out[place(series, t)] = F(result[lead+t])
				}
			}
			unread = false
		}
	}}
}

func unweighted(f func(x []float64, window int) []float64) indicator {
	return func(x, _ []float64, window int) []float64 { return f(x, window) }
}

func talibStdDev(x, _ []float64, window int) []float64 { return talib.StdDev(x, window, 1) }

func talibVWMA(x, weights []float64, window int) []float64 {
	return talib.Div(talib.Sum(talib.Mult(x, weights), window), talib.Sum(weights, window))
}

// talibEMA leads with copies of the first value, since go-talib starts from the mean of a span.
func talibEMA[F float]() rival[F] {
	span := int(math.Round(2/(1-workload.SeriesDecay) - 1))
	return withTalib[F](span-1, func(x, _ []float64, _ int) []float64 { return talib.Ema(x, span) })
}

// convolution is a moving average of one channel, by the weights of a short window.
func (l library[F]) convolution(weights func(window int) []F) rival[F] {
	const longestWindow = 100
	return rival[F]{l.name + " ConvolveValid", func(d *data[F]) func() {
		if d.Dim > 1 || d.Window > min(d.Len, longestWindow) {
			return nil
		}
		taps := weights(d.Window)
		return workload.EachItem(d, func(it *item[F]) { l.convolve(it.Out[d.Window-1:], it.X, taps) })
	}}
}

// smaAcrossChannels moves the mean before by the step that enters less the one that leaves.
func (l library[F]) smaAcrossChannels(d *data[F]) func() {
	if d.Dim == 1 || d.Window > d.Len {
		return nil
	}
	by := 1 / F(d.Window)
	shares := filled(d.Window, by)
	return workload.EachItem(d, func(it *item[F]) {
		out := it.Out[(d.Window-1)*it.Dim:]
		l.combine(out[:it.Dim], shares, it.X, it.Dim)
		for entering, leaving := it.X[d.Window*it.Dim:], it.X; len(entering) > 0; {
			n := min(len(entering), max(1, scratchSize/it.Dim)*it.Dim)
			changes := out[it.Dim:][:n]
			l.sub(changes, entering[:n], leaving[:n])
			l.scale(changes, by)
			for i := 0; i < n; i += it.Dim {
				l.add(changes[i:][:it.Dim], out[i:][:it.Dim])
			}
			out, entering, leaving = out[n:], entering[n:], leaving[n:]
		}
	})
}

func (l library[F]) emaAcrossChannels(d *data[F]) func() {
	if d.Dim == 1 || d.Keep != nil {
		return nil
	}
	return workload.EachItem(d, func(it *item[F]) {
		copy(it.Out, it.Row(0))
		for t := 1; t < it.Len; t++ {
			next := it.Out[t*it.Dim:][:it.Dim]
			l.times(next, it.Row(t), 1-workload.SeriesDecay)
			l.addScaled(next, workload.SeriesDecay, it.Out[(t-1)*it.Dim:][:it.Dim])
		}
	})
}

// emaAsBiquad filters x − x₀ from rest, and adds x₀ back.
func emaAsBiquad(d *input) func() {
	if d.Dim > 1 || d.Keep != nil {
		return nil
	}
	coefficients, state := []float32{1 - workload.SeriesDecay, 0, 0, -workload.SeriesDecay, 0}, make([]float32, 4)
	return workload.EachItem(d, func(it *item[float32]) {
		clear(state)
		simd.AddScalar(it.Out, it.X, -it.X[0])
		simd.BiquadCascade(it.Out, it.Out, coefficients, state)
		simd.AddScalar(it.Out, it.Out, it.X[0])
	})
}
