package main

import (
	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas"

	"github.com/wavg/wavg/bench/internal/workload"
)

// product writes x·Wᵀ for one item.
type product func(hidden []float32, it *item[float32])

func withProducts(recipe func(*input, product) func()) []rival[float32] {
	const width = workload.Hidden
	return []rival[float32]{
		{"simd", func(d *input) func() {
			return recipe(d, func(hidden []float32, it *item[float32]) {
				for t := range it.Len {
					simd.DotProductStrided(hidden[t*width:][:width], d.W, it.Row(t), width, it.Dim, it.Dim)
				}
			})
		}},
		{"simd by 16", func(d *input) func() { // 16 rows of W stay in the first cache
			return recipe(d, func(hidden []float32, it *item[float32]) {
				for h := 0; h < width; h += 16 {
					for t := range it.Len {
						simd.DotProductStrided(hidden[t*width+h:][:16], d.W[h*it.Dim:], it.Row(t), 16, it.Dim, it.Dim)
					}
				}
			})
		}},
		{"vek", func(d *input) func() {
			transposed := transpose(make([]float32, len(d.W)), d.W, d.Dim)
			return recipe(d, func(hidden []float32, it *item[float32]) { vek32.MatMul_Into(hidden, it.X, transposed, it.Dim) })
		}},
		{"gonum", func(d *input) func() {
			return recipe(d, func(hidden []float32, it *item[float32]) {
				gonumBLAS.Sgemm(blas.NoTrans, blas.Trans, it.Len, width, it.Dim, 1, it.X, it.Dim, d.W, it.Dim, 0, hidden, width)
			})
		}},
	}
}

func scorer(d *input, multiply product) func(scores []float32, it *item[float32]) {
	hidden := make([]float32, d.Len*workload.Hidden)
	rows := workload.Split(hidden, workload.Hidden)
	return func(scores []float32, it *item[float32]) {
		multiply(hidden, it)
		for _, row := range rows {
			simd.Add(row, row, d.Bias)
		}
		simd.TanhInPlace(hidden)
		simd.DotProductBatch(scores, rows, d.V)
	}
}

func attentionScores(d *input, multiply product) func() {
	score := scorer(d, multiply)
	return workload.EachItem(d, func(it *item[float32]) { score(it.Out, it) })
}

func attentionPool(d *input, multiply product) func() {
	score, scores := scorer(d, multiply), make([]float32, d.Len)
	return workload.EachItem(d, func(it *item[float32]) {
		score(scores, it)
		simdSingle.poolByScores(it, scores, scores)
	})
}

// transpose turns x, whose rows have the given length.
func transpose(dst, x []float32, length int) []float32 {
	rows := len(x) / length
	for r := range rows {
		for c, v := range x[r*length:][:length] {
			dst[c*rows+r] = v
		}
	}
	return dst
}

// queryPool scores an item for all the heads, and then takes their sums: one by one, or as a product if the library has one.
func queryPool(l library[float32], d *input) func() {
	const rowsInCache = 8
	scores, queries := make([]float32, d.Heads*d.Len), workload.Split(d.Queries, d.Dim)
	heads := workload.Split(scores, d.Len)
	return workload.EachItem(d, func(it *item[float32]) {
		for t := 0; t < it.Len; t += rowsInCache {
			rows := min(rowsInCache, it.Len-t)
			for h, query := range queries {
				simd.DotProductStrided(heads[h][t:][:rows], it.X[t*it.Dim:], query, rows, it.Dim, it.Dim)
			}
		}
		for _, weights := range heads {
			l.shift(weights, weights, -l.max(weights))
			l.exp(weights, weights)
			l.scale(weights, 1/l.sum(weights))
		}
		if l.matMul != nil {
			l.matMul(it.Out, scores, it.X, it.Len)
			return
		}
		for h, weights := range heads {
			l.combine(it.Out[h*it.Dim:][:it.Dim], weights, it.X, it.Dim)
		}
	})
}
