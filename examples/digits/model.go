package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wavg/wavg/kernels"
)

const (
	dim     = 48 // of a patch's vector
	hidden  = 16 // units of the attention
	classes = 10

	firstP, eps = 3, 1e-6 // of GeM
)

type pooling string

const mean, gem, attention pooling = "mean", "GeM", "attention"

// The tensors of a model.
const (
	table      = iota // a vector for each id
	classifier        // a vector for each class
	power             // GeM's p
	attentionW
	attentionBias
	attentionV
)

type model struct {
	pooling   pooling
	params    [][]float32
	attention *kernels.Attention
}

func newModel(pooling pooling) *model {
	random := rand.New(rand.NewPCG(3, 4))
	normal := func(n int) (x []float32) {
		for range n {
			x = append(x, float32(0.2*random.NormFloat64()))
		}
		return x
	}
	p := [][]float32{normal(patches * patterns * dim), normal(classes * dim), {firstP}, normal(hidden * dim), normal(hidden), normal(hidden)}
	return &model{pooling, p, kernels.NewAttention(p[attentionW], p[attentionBias], p[attentionV])}
}

// pass is what the forward pass leaves for the backward one.
type pass struct {
	ids                         []int
	bags                        kernels.Batch
	pooled, unit, probabilities []float32
}

func (net *model) forward(images []image) (f pass) {
	p, offsets := net.params, []int{0}
	for _, image := range images {
		f.ids = append(f.ids, image.ids...)
		offsets = append(offsets, len(f.ids))
	}
	f.bags = kernels.Lookup(kernels.Float32(p[table]), dim, f.ids).Split(kernels.Offsets(offsets))
	switch net.pooling {
	case mean:
		f.pooled = kernels.Mean(nil, f.bags)
	case gem:
		f.pooled = kernels.GeM(nil, f.bags, float64(p[power][0]), eps)
	case attention:
		net.attention.Set(p[attentionW], p[attentionBias], p[attentionV]) // it holds a copy of them
		f.pooled = net.attention.Pool(nil, nil, f.bags)
	}
	f.unit = kernels.Normalize(nil, f.pooled, dim)
	logits := make([]float32, len(images)*classes)
	for i := range logits {
		for c, x := range row(f.unit, i/classes) {
			logits[i] += x * row(p[classifier], i%classes)[c]
		}
	}
	f.probabilities = kernels.Softmax(logits, kernels.Rows(logits, classes), 1)
	return f
}

// backward sets grads to the gradients of the mean cross-entropy, which it returns.
func (net *model) backward(grads [][]float32, images []image) (loss float64) {
	f, n := net.forward(images), float32(len(images))
	clear(grads[table])
	clear(grads[classifier])
	dy := make([]float32, len(f.unit))
	for i, image := range images {
		for class, excess := range f.probabilities[i*classes:][:classes] {
			if class == image.label {
				loss, excess = loss-math.Log(float64(excess))/float64(n), excess-1
			}
			addScaled(row(grads[classifier], class), excess/n, row(f.unit, i))
			addScaled(row(dy, i), excess/n, row(net.params[classifier], class))
		}
	}
	kernels.NormalizeBackward(dy, f.pooled, dim, dy)

	dx := make([]float32, len(f.ids)*dim)
	switch net.pooling {
	case mean:
		kernels.WeightedMeanBackward(dx, nil, f.bags, nil, dy)
	case gem:
		grads[power][0] = float32(kernels.GeMBackward(dx, f.bags, float64(net.params[power][0]), eps, dy))
	case attention:
		net.attention.Backward(kernels.AttentionGradients{X: dx, W: grads[attentionW], Bias: grads[attentionBias], V: grads[attentionV]}, f.bags, dy)
	}
	for i, id := range f.ids {
		addScaled(row(grads[table], id), 1, row(dx, i))
	}
	return loss
}

func (net *model) accuracy(images []image) float64 {
	right, probabilities := 0, net.forward(images).probabilities
	for i, image := range images {
		if p := probabilities[i*classes:][:classes]; slices.Index(p, slices.Max(p)) == image.label {
			right++
		}
	}
	return float64(right) / float64(len(images))
}

func row(matrix []float32, i int) []float32 { return matrix[i*dim:][:dim] }

func addScaled(y []float32, a float32, x []float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}
