package main

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wavg/wavg/bench/internal/workload"
)

func (l library[F]) softmaxPool(d *data[F]) func() {
	weights := make([]F, d.Len)
	return workload.EachItem(d, func(it *item[F]) { l.poolByScores(it, weights, it.Weights) })
}

func (l *library[F]) poolByScores(it *item[F], weights, scores []F) {
	l.shift(weights, scores, -l.max(scores))
	l.exp(weights, weights)
	l.weigh(it, weights, 1/l.sum(weights))
}

// expRows gives reduce the exp of each row less its maximum.
func (l library[F]) expRows(d *data[F], reduce func(row int, y, x []F)) func() {
	return mapRows(d, func(y, x []F) {
		for i := 0; i < len(x); i += d.Len {
			row := x[i:][:d.Len]
			l.shift(y[i:][:d.Len], row, -l.max(row))
		}
		l.exp(y, y)
	}, reduce)
}

func (l library[F]) softmaxMean(d *data[F]) func() {
	return l.expRows(d, func(row int, y, x []F) { d.Out[row] = l.dot(y, x) / l.sum(y) })
}

func (l library[F]) softArgmax(d *data[F]) func() {
	positions := counting[F](0, d.Len)
	return l.expRows(d, func(row int, y, _ []F) { d.Out[row] = l.dot(y, positions) / l.sum(y) })
}

func (l library[F]) softmax(d *data[F]) func() {
	return l.expRows(d, func(row int, y, _ []F) { l.times(d.Out[row*d.Len:][:d.Len], y, 1/l.sum(y)) })
}

func (l library[F]) logSumExp(d *data[F]) func() {
	y := make([]F, d.Len)
	return workload.EachItem(d, func(it *item[F]) {
		top := l.max(it.X)
		l.shift(y, it.X, -top)
		l.exp(y, y)
		it.Out[0] = top + F(math.Log(float64(l.sum(y))))
	})
}

func gonumLogSumExp(it *item[float64]) { it.Out[0] = floats.LogSumExp(it.X) }
