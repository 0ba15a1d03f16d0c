package main

import (
	"math"

	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/wavg/wavg/bench/internal/workload"
)

func (l library) softmaxPool(d *input) func() {
	weights := make(vector, d.Len)
	return workload.EachItem(d, func(it *item) { l.poolByScores(it, weights, it.Weights) })
}

func (l *library) poolByScores(it *item, weights, scores vector) {
	l.shift(weights, scores, -l.max(scores))
	l.exp(weights, weights)
	l.weigh(it, weights, 1/l.sum(weights))
}

// expRows gives reduce the exp of each row less its maximum.
func (l library) expRows(d *input, reduce func(row int, y, x vector)) func() {
	return mapRows(d, func(y, x vector) {
		for i := 0; i < len(x); i += d.Len {
			row := x[i:][:d.Len]
			l.shift(y[i:][:d.Len], row, -l.max(row))
		}
		l.exp(y, y)
	}, reduce)
}

func (l library) softmaxMean(d *input) func() {
	return l.expRows(d, func(row int, y, x vector) { d.Out[row] = l.dot(y, x) / l.sum(y) })
}

func (l library) softArgmax(d *input) func() {
	positions := vek32.Range(0, float32(d.Len))
	return l.expRows(d, func(row int, y, _ vector) { d.Out[row] = l.dot(y, positions) / l.sum(y) })
}

func (l library) softmax(d *input) func() {
	return l.expRows(d, func(row int, y, _ vector) { simd.Scale(d.Out[row*d.Len:][:d.Len], y, 1/l.sum(y)) })
}

func (l library) logSumExp(d *input) func() {
	y := make(vector, d.Len)
	return workload.EachItem(d, func(it *item) {
		top := l.max(it.X)
		l.shift(y, it.X, -top)
		l.exp(y, y)
		it.Out[0] = top + float32(math.Log(float64(l.sum(y))))
	})
}
