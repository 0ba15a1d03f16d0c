package main

import (
	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/wavg/wavg/bench/internal/workload"
)

func (l library) inverseVarianceMean(d *input) func() {
	if d.Dim == 1 {
		ones, weights, variances := vek32.Ones(d.Len), make(vector, d.Len), workload.Split(d.Variances, d.Len)
		return workload.EachItem(d, func(it *item) {
			l.div(weights, ones, variances[it.Index])
			it.Out[0] = l.dot(weights, it.X) / l.sum(weights)
		})
	}
	ones, weights, totals, variances := vek32.Ones(d.Dim), make(vector, d.Dim), make(vector, d.Dim), workload.Split(d.Variances, d.Dim)
	return workload.EachItem(d, func(it *item) {
		clear(it.Out)
		clear(totals)
		for t := range it.Len {
			l.div(weights, ones, variances[it.Index*it.Len+t])
			simd.MulAdd(it.Out, weights, it.Row(t))
			l.add(totals, weights)
		}
		l.div(it.Out, it.Out, totals)
	})
}

// inverseVariancePool takes each variance in two passes: one pass fails on values far from zero.
func (l library) inverseVariancePool(d *input) func() {
	centred, weights := make(vector, d.Dim), make(vector, d.Len)
	return workload.EachItem(d, func(it *item) {
		for t := range weights {
			l.shift(centred, it.Row(t), -l.sum(it.Row(t))/float32(it.Dim))
			weights[t] = 1 / l.dot(centred, centred)
		}
		l.weigh(it, weights, 1/l.sum(weights))
	})
}

// meanStdDev takes two passes, over as many channels at a time as stay in the second cache.
func (l library) meanStdDev(d *input) func() {
	const stretch = 512
	means, gaps, by := make(vector, stretch), make(vector, stretch), 1/float32(d.Len)
	return workload.EachItem(d, func(it *item) {
		for c := 0; c < it.Dim; c += stretch {
			out := it.Out[c:min(c+stretch, it.Dim)]
			means, gaps := means[:len(out)], gaps[:len(out)]
			clear(means)
			clear(out)
			for t := range it.Len {
				l.add(means, it.Row(t)[c:][:len(out)])
			}
			l.scale(means, by)
			for t := range it.Len {
				simd.Sub(gaps, it.Row(t)[c:][:len(out)], means)
				simd.MulAdd(out, gaps, gaps)
			}
			l.scale(out, by)
			simd.Sqrt(out, out)
		}
	})
}
