package kernels_test

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/kernels"
)

func ExampleWeightedMeanBackward() {
	b, weights := kernels.Vector([]float32{2, 6}), []float32{3, 1} // the mean is 3
	dx, dweights := make([]float32, 2), make([]float32, 2)
	kernels.WeightedMeanBackward(dx, dweights, b, weights, []float32{1})
	fmt.Println(dx, dweights)
	// Output: [0.75 0.25] [-0.25 0.75]
}

func ExampleSoftmaxPoolBackward() {
	b := kernels.Vector([]float32{2, 6, 99}).Masked(kernels.Lengths([]int{2}))
	dx, dscores := make([]float32, 3), make([]float32, 3)
	kernels.SoftmaxPoolBackward(dx, dscores, b, []float32{0, 0, 0}, 1, []float32{1})
	fmt.Println(dx, dscores)
	// Output: [0.5 0.5 0] [-1 1 0]
}

func ExampleGeMBackward() {
	dx := make([]float32, 3)
	dp := kernels.GeMBackward(dx, kernels.Vector([]float32{0, 1, 3}), 3, 1e-6, []float32{1})
	fmt.Printf("%.4f %.4f\n", dx, dp)
	// Output: [0.0000 0.0752 0.6768] 0.2210
}

func ExampleNormalizeBackward() {
	x, dy := []float32{3, 4}, []float32{1, 0}
	kernels.NormalizeBackward(dy, x, len(x), dy)
	fmt.Printf("%.3f\n", dy)
	// Output: [0.128 -0.096]
}

// Gradient descent on v teaches this attention to prefer the larger value.
func ExampleAttention_Backward() {
	w, v := []float32{1}, []float32{0}
	attention, b := kernels.NewAttention(w, nil, v), kernels.Vector([]float32{-1, 1})
	grads := kernels.AttentionGradients{V: make([]float32, len(v))}
	for range 3 {
		attention.Backward(grads, b, []float32{-1}) // the loss is minus the result
		v[0] -= grads.V[0]
		attention.Set(w, nil, v)
		fmt.Printf("%.2f\n", attention.Pool(nil, nil, b))
	}
	// Output:
	// [0.52]
	// [0.76]
	// [0.85]
}

func ExampleAttention_Set() {
	attention, b := kernels.NewAttention([]float32{1}, nil, []float32{1}), kernels.Vector([]float32{-1, 1})
	attention.Set([]float32{1}, nil, []float32{-1})
	fmt.Printf("%.2f\n", attention.Scores(nil, b))
	// Output: [0.76 -0.76]
}

func ExampleClipNorm() {
	grads := [][]float32{{3e30}, {4e30}}
	norm := kernels.ClipNorm(grads, 1)
	fmt.Printf("%.3g %.3g\n", norm, grads)
	// Output: 5e+30 [[0.6] [0.8]]
}

func ExampleAdamStepBatch() {
	params, grads := [][]float32{{1, 2}, {3}}, [][]float32{{30, -40}, {0}}
	m, v := [][]float32{{0, 0}, {0}}, [][]float32{{0, 0}, {0}}
	step := 1
	if norm := kernels.ClipNorm(grads, 1); !math.IsNaN(norm) && !math.IsInf(norm, 0) {
		kernels.AdamStepBatch(params, grads, m, v, step, kernels.DefaultAdam())
	}
	fmt.Printf("%.3f\n", params)
	// Output: [[0.999 2.001] [3.000]]
}
