package workload

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// attended is the batch on which gradients are timed.
var attended = Sequences(8, 128, 384)

// backwardKernels time the forward pass and then every gradient, as a step of training does and as a framework
// with a tape must. Their result is the gradient by the values.
func backwardKernels() []*Kernel {
	shapes, traffic := []Shape{attended, shortRows}, Traffic{Read: 1, Written: 1}
	return []*Kernel{
		{
			Name: "WeightedMeanBackward", Shapes: shapes, Traffic: traffic, traits: withDy | weighted,
			Call: func(d *Input) func() {
				y, dweights := make([]float32, len(d.Dy)), make([]float32, len(d.Weights))
				return func() {
					kernels.WeightedMean(y, d.Batch, d.Weights)
					kernels.WeightedMeanBackward(d.Out, dweights, d.Batch, d.Weights, d.Dy)
				}
			},
			Plain:     plainWeightedMeanBackward,
			reference: func(d *wide) { generic.WeightedMeanBackward(d.Out, nil, d.Batch, d.Weights, d.Dy) },
		},
		{
			Name: "SoftmaxPoolBackward", Shapes: shapes, Traffic: traffic, traits: withDy | weighted | tempered,
			Call: func(d *Input) func() {
				y, dscores := make([]float32, len(d.Dy)), make([]float32, len(d.Weights))
				return func() {
					kernels.SoftmaxPool(y, d.Batch, d.Weights, d.Temperature)
					kernels.SoftmaxPoolBackward(d.Out, dscores, d.Batch, d.Weights, d.Temperature, d.Dy)
				}
			},
			Plain:     plainSoftmaxPoolBackward,
			reference: func(d *wide) { generic.SoftmaxPoolBackward(d.Out, nil, d.Batch, d.Weights, d.Temperature, d.Dy) },
		},
		{
			Name: "GeMBackward", Shapes: shapes, Traffic: traffic, traits: withDy | powered,
			Call: func(d *Input) func() {
				y := make([]float32, len(d.Dy))
				return func() {
					kernels.GeM(y, d.Batch, d.P, Eps)
					kernels.GeMBackward(d.Out, d.Batch, d.P, Eps, d.Dy)
				}
			},
			Plain:     plainGeMBackward,
			reference: func(d *wide) { generic.GeMBackward(d.Out, d.Batch, d.P, Eps, d.Dy) },
		},
		{
			Name: "Attention.Backward", Shapes: shapes[:1], Traffic: traffic, traits: withDy | withLayer,
			Call: func(d *Input) func() {
				a, y, grads := kernels.NewAttention(d.W, d.Bias, d.V), make([]float32, len(d.Dy)), newAttentionGradients(d)
				return func() {
					a.Pool(y, nil, d.Batch)
					a.Backward(grads, d.Batch, d.Dy)
				}
			},
			Plain: plainAttentionBackward,
			reference: func(d *wide) {
				generic.NewAttention(d.W, d.Bias, d.V).Backward(generic.AttentionGradients[float64]{X: d.Out}, d.Batch, d.Dy)
			},
		},
		{
			Name: "NormalizeBackward", Shapes: []Shape{Sequences(1, 128, 384)}, Traffic: Traffic{Read: 2, Written: 1},
			traits: withDy | takesSlices | needsChannels,
			Call: func(d *Input) func() {
				return func() {
					kernels.Normalize(d.Out, d.X, d.Dim)
					kernels.NormalizeBackward(d.Out, d.X, d.Dim, d.Dy)
				}
			},
			Plain:     plainNormalizeBackward,
			reference: func(d *wide) { generic.NormalizeBackward(d.Out, d.X, d.Dim, d.Dy) },
		},
	}
}

func newAttentionGradients(d *Input) kernels.AttentionGradients {
	return kernels.AttentionGradients{X: d.Out, W: make([]float32, len(d.W)), Bias: make([]float32, len(d.V)), V: make([]float32, len(d.V))}
}
