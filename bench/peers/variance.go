package main

import (
	"math"

	"github.com/wavg/wavg/bench/internal/workload"
)

func (l library[F]) inverseVarianceMean(d *data[F]) func() {
	if d.Dim == 1 {
		ones, weights, variances := filled[F](d.Len, 1), make([]F, d.Len), workload.Split(d.Variances, d.Len)
		return workload.EachItem(d, func(it *item[F]) {
			l.div(weights, ones, variances[it.Index])
			it.Out[0] = l.dot(weights, it.X) / l.sum(weights)
		})
	}
	ones, weights, totals, variances := filled[F](d.Dim, 1), make([]F, d.Dim), make([]F, d.Dim), workload.Split(d.Variances, d.Dim)
	return workload.EachItem(d, func(it *item[F]) {
		clear(it.Out)
		clear(totals)
		for t := range it.Len {
			l.div(weights, ones, variances[it.Index*it.Len+t])
			l.mulAdd(it.Out, weights, it.Row(t))
			l.add(totals, weights)
		}
		l.div(it.Out, it.Out, totals)
	})
}

// inverseVariancePool takes each variance in two passes: one pass fails on values far from zero.
func (l library[F]) inverseVariancePool(d *data[F]) func() {
	centred, weights := make([]F, d.Dim), make([]F, d.Len)
	return workload.EachItem(d, func(it *item[F]) {
		for t := range weights {
			l.shift(centred, it.Row(t), -l.sum(it.Row(t))/F(it.Dim))
			weights[t] = 1 / l.dot(centred, centred)
		}
		l.weigh(it, weights, 1/l.sum(weights))
	})
}

// spread writes each variance, or its root. It takes two passes, over as many channels at a time as stay in the second cache.
func (l library[F]) spread(d *data[F], root bool) func() {
	if d.Dim == 1 {
		return spreadOfRows(l.variance(), root)(d)
	}
	const stretch = 512
	means, gaps, by := make([]F, stretch), make([]F, stretch), 1/F(d.Len)
	shares := filled(d.Len, by)
	return workload.EachItem(d, func(it *item[F]) {
		for c := 0; c < it.Dim; c += stretch {
			out := it.Out[c:min(c+stretch, it.Dim)]
			means, gaps := means[:len(out)], gaps[:len(out)]
			l.combine(means, shares, it.X[c:], it.Stride())
			clear(out)
			for t := range it.Len {
				l.sub(gaps, it.Row(t)[c:][:len(out)], means)
				l.mulAdd(out, gaps, gaps)
			}
			if l.scale(out, by); root {
				l.sqrt(out, out)
			}
		}
	})
}

// variance makes a function for the variance of one row.
func (l library[F]) variance() func([]F) F {
	gaps := make([]F, scratchSize)
	return func(x []F) F {
		mean, squares := l.sum(x)/F(len(x)), F(0)
		for lo := 0; lo < len(x); lo += scratchSize {
			gaps := gaps[:min(scratchSize, len(x)-lo)]
			l.shift(gaps, x[lo:][:len(gaps)], -mean)
			squares += l.dot(gaps, gaps)
		}
		return squares / F(len(x))
	}
}

// spreadOfRows is the recipe of a function that gives the variance of one row.
func spreadOfRows[F float](variance func([]F) F, root bool) workload.Binder[F] {
	return func(d *data[F]) func() {
		if d.Dim > 1 {
			return nil
		}
		return workload.EachItem(d, func(it *item[F]) {
			if it.Out[0] = variance(it.X); root {
				it.Out[0] = F(math.Sqrt(float64(it.Out[0])))
			}
		})
	}
}
