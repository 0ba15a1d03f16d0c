package main

import (
	"math"

	"github.com/wavg/wavg/kernels"
)

// A linear is torch's Linear: a row of weights and a bias for each output.
type linear struct{ weight, bias []float32 }

func (l linear) row(i int) []float32 {
	inputs := len(l.weight) / len(l.bias)
	return l.weight[i*inputs:][:inputs]
}

func (l linear) output(i int, x []float32) float32 { return dot(l.row(i), x) + l.bias[i] }

// A probeHead pools by a MultiheadAttention whose one query is learned, as SigLIP does.
// Torch projects every token to a key and a value. Here the keys' projection is folded into the queries, and that of the values comes after the pooling.
type probeHead struct {
	queries    []float32 // Heads×Dim
	headDim    int
	value, out linear
}

// foldProbe takes the probe, and the three parts of in_proj and out_proj. The keys' bias adds the same to every score, so it drops out.
func foldProbe(probe []float32, heads int, query, key, value, out linear) probeHead {
	dim := len(probe)
	head := probeHead{make([]float32, heads*dim), dim / heads, value, out}
	for i := range dim {
		q, folded := query.output(i, probe), head.queries[i/head.headDim*dim:]
		for c, weight := range key.row(i) {
			folded[c] += q * weight
		}
	}
	return head
}

func (h probeHead) pool(tokens kernels.Batch) []float32 {
	dim := tokens.Dim
	pooled := kernels.QueryPool(nil, nil, tokens, h.queries, math.Sqrt(float64(h.headDim)))
	vectors, values := make([]float32, tokens.Count*dim), make([]float32, dim)
	for item := range tokens.Count {
		ofHeads := pooled[item*len(h.queries):]
		for i := range values {
			values[i] = h.value.output(i, ofHeads[i/h.headDim*dim:])
		}
		for i := range dim {
			vectors[item*dim+i] = h.out.output(i, values)
		}
	}
	return kernels.Normalize(vectors, vectors, dim)
}
