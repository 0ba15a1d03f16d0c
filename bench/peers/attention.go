package main

import (
	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas"

	"github.com/wavg/wavg/bench/internal/workload"
)

// product writes x·Wᵀ for one item.
type product func(hidden vector, it *item)

func withProducts(recipe func(*input, product) func()) []rival {
	const width = workload.Hidden
	return []rival{
		{"simd", func(d *input) func() {
			return recipe(d, func(hidden vector, it *item) {
				for t := range it.Len {
					simd.DotProductStrided(hidden[t*width:][:width], d.W, it.Row(t), width, it.Dim, it.Dim)
				}
			})
		}},
		{"simd by 16", func(d *input) func() { // 16 rows of W stay in the first cache
			return recipe(d, func(hidden vector, it *item) {
				for h := 0; h < width; h += 16 {
					for t := range it.Len {
						simd.DotProductStrided(hidden[t*width+h:][:16], d.W[h*it.Dim:], it.Row(t), 16, it.Dim, it.Dim)
					}
				}
			})
		}},
		{"vek", func(d *input) func() {
			transposed := make(vector, len(d.W))
			for i, w := range d.W {
				transposed[i%d.Dim*width+i/d.Dim] = w
			}
			return recipe(d, func(hidden vector, it *item) { vek32.MatMul_Into(hidden, it.X, transposed, it.Dim) })
		}},
		{"gonum", func(d *input) func() {
			return recipe(d, func(hidden vector, it *item) {
				gonumBLAS.Sgemm(blas.NoTrans, blas.Trans, it.Len, width, it.Dim, 1, it.X, it.Dim, d.W, it.Dim, 0, hidden, width)
			})
		}},
	}
}

func scorer(d *input, multiply product) func(scores vector, it *item) {
	hidden := make(vector, d.Len*workload.Hidden)
	rows := workload.Split(hidden, workload.Hidden)
	return func(scores vector, it *item) {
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
	return workload.EachItem(d, func(it *item) { score(it.Out, it) })
}

func attentionPool(d *input, multiply product) func() {
	score, scores := scorer(d, multiply), make(vector, d.Len)
	return workload.EachItem(d, func(it *item) {
		score(scores, it)
		simdLibrary.poolByScores(it, scores, scores)
	})
}
