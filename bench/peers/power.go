package main

import (
	"math"

	"github.com/wavg/wavg/bench/internal/workload"
)

// scratchSize is how many values a temporary holds: few enough for the first cache.
const scratchSize = 2048

// mapRows gives transform several rows of one channel at a time, so that short rows do not pay for a call each,
// and then gives reduce each row with its image y.
func mapRows[F float](d *data[F], transform func(y, x []F), reduce func(row int, y, x []F)) func() {
	if d.Dim > 1 {
		panic("this recipe is for one channel")
	}
	rows := max(1, scratchSize/d.Len)
	scratch := make([]F, rows*d.Len)
	return func() {
		for first := 0; first < d.Count; first += rows {
			count := min(rows, d.Count-first)
			x := d.X[first*d.Len:][:count*d.Len]
			transform(scratch[:len(x)], x)
			for i := range count {
				reduce(first+i, scratch[i*d.Len:][:d.Len], x[i*d.Len:][:d.Len])
			}
		}
	}
}

// power is dst = xᵖ.
type power[F float] = func(dst, x []F, p F)

// power serves any p, as the kernel must: it does not take p = 2.5 as x²·√x.
func (l library[F]) power(dst, x []F, p F) {
	l.log(dst, x)
	l.scale(dst, p)
	l.exp(dst, dst)
}

func powerMean[F float](l library[F], pow power[F], d *data[F]) func() {
	p, by := F(d.P), 1/F(d.Len)
	transform := func(y, x []F) { pow(y, x, p) }
	reduce := func(row int, y, _ []F) { d.Out[row] = l.sum(y) * by }
	finish := func() { pow(d.Out, d.Out, 1/p) }
	switch {
	case d.Weights != nil:
		weights := workload.Split(d.Weights, d.Len)
		reduce = func(row int, y, _ []F) { d.Out[row] = l.dot(y, weights[row]) / l.sum(weights[row]) }
	case p == -1:
		ones := filled[F](max(scratchSize, d.Len), 1)
		transform = func(y, x []F) { l.div(y, ones[:len(x)], x) }
	case p == 0:
		transform, finish = l.log, func() { l.exp(d.Out, d.Out) }
	case p == 0.5:
		transform = l.sqrt
	case p == 3:
		transform = func(y, x []F) { l.mul(y, x, x) }
		reduce = func(row int, y, x []F) { d.Out[row] = l.dot(y, x) * by }
	}
	means := mapRows(d, transform, reduce)
	return func() {
		means()
		finish()
	}
}

func gem[F float](l library[F], pow power[F], d *data[F]) func() {
	return powerMean(l, func(dst, x []F, p F) {
		l.clamp(dst, x, workload.Eps, math.MaxFloat32)
		pow(dst, dst, p)
	}, d)
}

func lehmerMean[F float](l library[F], pow power[F], d *data[F]) func() {
	return mapRows(d,
		func(y, x []F) { pow(y, x, F(d.P-1)) },
		func(row int, y, x []F) { d.Out[row] = l.dot(y, x) / l.sum(y) })
}
