package workload

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// embeddingKernels work on whole vectors, and only in float32.
func embeddingKernels() []*Kernel {
	queries := onTokens("QueryPool", pooled|tempered|withQueries|byRows, plainQueryPool,
		func(d *Input) func() {
			return func() { kernels.QueryPool(d.Out, nil, d.Batch, d.Queries, d.Temperature) }
		},
		func(d *wide) { generic.QueryPool(d.Out, nil, d.Batch, d.Queries, d.Temperature) })
	queries.Shapes, queries.Further = nil, []string{"8x128x384 heads=1", "8x196x768 heads=12", "4x512x1024 heads=8"}
	return []*Kernel{
		onTokens("InverseVariancePool", pooled|needsChannels, plainInverseVariancePool,
			func(d *Input) func() { return func() { kernels.InverseVariancePool(d.Out, nil, d.Batch) } },
			func(d *wide) { generic.InverseVariancePool(d.Out, nil, d.Batch) }),
		onTokens("MinErrorPool", pooled, PowerIteration[float32](dot, addScaled),
			func(d *Input) func() { return func() { kernels.MinErrorPool(d.Out, nil, d.Batch) } },
			func(d *wide) { generic.MinErrorPool(d.Out, nil, d.Batch) }),
		onTokens("Attention.Scores", scoring|withLayer, plainAttentionScores,
			func(d *Input) func() {
				a := kernels.NewAttention(d.W, d.Bias, d.V)
				return func() { a.Scores(d.Out, d.Batch) }
			},
			func(d *wide) { generic.NewAttention(d.W, d.Bias, d.V).Scores(d.Out, d.Batch) }),
		onTokens("Attention.Pool", pooled|withLayer, plainAttentionPool,
			func(d *Input) func() {
				a := kernels.NewAttention(d.W, d.Bias, d.V)
				return func() { a.Pool(d.Out, nil, d.Batch) }
			},
			func(d *wide) { generic.NewAttention(d.W, d.Bias, d.V).Pool(d.Out, nil, d.Batch) }),
		queries,
		{
			Name: "Normalize", Shapes: []Shape{Sequences(1, 128, 384)}, Traffic: Traffic{Read: 1, Written: 1}, traits: takesSlices,
			Plain:     plainNormalize[float32],
			Call:      func(d *Input) func() { return func() { kernels.Normalize(d.Out, d.X, d.Dim) } },
			reference: func(d *wide) { generic.Normalize(d.Out, d.X, d.Dim) },
		},
	}
}

func onTokens(name string, traits trait, plain, call Binder[float32], reference func(*wide)) *Kernel {
	k := newKernel(name, traits, Traffic{Read: 1}, plain, call, tokens)
	k.reference = reference
	return k
}
