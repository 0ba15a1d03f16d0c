package kernels_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/wavg/wavg/kernels"
)

func ExampleBatch() {
	// Two items of two positions of three channels.
	data := []float32{
		1, 2, 3, 3, 4, 5,
		0, 0, 6, 2, 0, 0,
	}
	b := kernels.Batch{Data: data, Count: 2, Len: 2, Dim: 3}
	fmt.Println(kernels.Mean(nil, b))
	// Output: [2 3 4 1 0 3]
}

func Example_sentenceEmbeddings() {
	// What a transformer and its tokenizer give for two sentences: hidden states, and a mask padded on either side.
	const sentences, length, dim = 2, 3, 2
	hidden := []float32{
		2, 4, 4, 4, 9, 9,
		9, 9, 9, 9, 0, -2,
	}
	attentionMask := []int64{1, 1, 0, 0, 0, 1}

	tokens := kernels.Sequences(hidden, sentences, length, dim).Masked(kernels.MaskOf(attentionMask))
	embeddings := kernels.Mean(nil, tokens) // nil allocates the result
	kernels.Normalize(embeddings, embeddings, tokens.Dim)
	fmt.Printf("%.2f\n", embeddings)
	// Output: [0.60 0.80 0.00 -1.00]
}

func ExampleVector() {
	fmt.Println(kernels.Mean(nil, kernels.Vector([]float32{2, 8, 5, 1})))
	// Output: [4]
}

func ExampleRows() {
	// Global average pooling of an image with two planes of 2×2.
	image := []float32{1, 2, 3, 4, 10, 20, 30, 40}
	fmt.Println(kernels.Mean(nil, kernels.Rows(image, 2*2)))
	// Output: [2.5 25]
}

func ExampleSequences() {
	b := kernels.Sequences(make([]float32, 4*128*384), 4, 128, 384)
	fmt.Println(len(kernels.Mean(nil, b)) == 4*384)
	// Output: true
}

func ExampleMaskOf() {
	b := kernels.Vector([]float32{2, float32(math.NaN()), 8}).Masked(kernels.MaskOf([]bool{true, false, true}))
	fmt.Println(b.Kept(0), kernels.Mean(nil, b))
	// Output: 2 [5]
}

func ExampleLengths() {
	b := kernels.Rows([]float32{1, 3, 99, 5, 99, 99}, 3).Masked(kernels.Lengths([]int{2, 1}))
	fmt.Println(kernels.Mean(nil, b))
	// Output: [2 5]
}

func ExampleSum() {
	fmt.Println(kernels.Sum(nil, kernels.Rows([]float32{1, 2, 3, 10, 20, 30}, 3)))
	// Output: [6 60]
}

func ExampleMean() {
	// The sum would overflow float32.
	fmt.Printf("%.3g\n", kernels.Mean(nil, kernels.Vector([]float32{2e38, 3e38})))
	// Output: [2.5e+38]
}

func ExampleWeightedMean() {
	fmt.Println(kernels.WeightedMean(nil, kernels.Vector([]float32{10, 20}), []float32{3, 1}))
	// Output: [12.5]
}

func ExamplePositionMean() {
	b := kernels.Vector([]float32{99, 2, 8, 5}).Masked(kernels.MaskOf([]int64{0, 1, 1, 1}))
	fmt.Printf("%.2f\n", kernels.PositionMean(nil, b)) // (1×2 + 2×8 + 3×5)/6
	// Output: [5.50]
}

func ExampleMax() {
	fmt.Println(kernels.Max(nil, kernels.Sequences([]float32{1, -5, 3, -7}, 1, 2, 2)))
	// Output: [3 -5]
}

func ExampleMin() {
	fmt.Println(kernels.Min(nil, kernels.Sequences([]float32{1, -5, 3, -7}, 1, 2, 2)))
	// Output: [1 -7]
}

func ExampleFirst() {
	b := kernels.Vector([]float32{99, 2, 8}).Masked(kernels.MaskOf([]int64{0, 1, 1}))
	fmt.Println(kernels.First(nil, b))
	// Output: [2]
}

func ExampleLast() {
	b := kernels.Rows([]float32{1, 2, 99, 4, 5, 6}, 3).Masked(kernels.Lengths([]int{2, 3}))
	fmt.Println(kernels.Last(nil, b))
	// Output: [2 6]
}

func ExamplePowerMean() {
	b := kernels.Vector([]float32{2, 8})
	for _, p := range []float64{-1, 0, 1, 2, 500} {
		fmt.Printf("p = %v: %.3f\n", p, kernels.PowerMean(nil, b, p))
	}
	// Output:
	// p = -1: [3.200]
	// p = 0: [4.000]
	// p = 1: [5.000]
	// p = 2: [5.831]
	// p = 500: [7.989]
}

func ExampleWeightedPowerMean() {
	// The average speed over 30 km at 60 km/h and 10 km at 20 km/h.
	speeds, distances := []float32{60, 20}, []float32{30, 10}
	fmt.Printf("%.1f\n", kernels.WeightedPowerMean(nil, kernels.Vector(speeds), distances, -1))
	// Output: [40.0]
}

func ExampleGeM() {
	planes := []float32{0, 0, 0, 4, 1, 1, 1, 1}
	fmt.Printf("%.3f\n", kernels.GeM(nil, kernels.Rows(planes, 4), 3, 1e-6))
	// Output: [2.520 1.000]
}

func ExampleLehmerMean() {
	// Each value is its own weight: (2×2 + 8×8)/(2 + 8).
	fmt.Printf("%.2f\n", kernels.LehmerMean(nil, kernels.Vector([]float32{2, 8}), 2))
	// Output: [6.80]
}

func ExampleSoftmax() {
	b := kernels.Vector([]float32{0, 1, 200}).Masked(kernels.Lengths([]int{2}))
	fmt.Printf("%.4f\n", kernels.Softmax(nil, b, 1))
	// Output: [0.2689 0.7311 0.0000]
}

func ExampleSoftmaxPool() {
	tokens := kernels.Sequences([]float32{10, 0, 0, 10}, 1, 2, 2)
	fmt.Printf("%.3f\n", kernels.SoftmaxPool(nil, tokens, []float32{0, 1}, 1))
	// Output: [2.689 7.311]
}

func ExampleSoftmaxMean() {
	b := kernels.Vector([]float32{1, 2, 3})
	for _, temperature := range []float64{0, 1, math.Inf(1)} {
		fmt.Printf("%.3f\n", kernels.SoftmaxMean(nil, b, temperature))
	}
	// Output:
	// [3.000]
	// [2.575]
	// [2.000]
}

func ExampleSoftArgmax() {
	fmt.Printf("%.2f\n", kernels.SoftArgmax(nil, kernels.Vector([]float32{0, 9, 9, 0}), 1))
	// Output: [1.50]
}

func ExampleInverseVarianceMean() {
	readings, variances := []float32{10, 20}, []float32{1, 4}
	variance := make([]float32, 1)
	mean := kernels.InverseVarianceMean(nil, variance, kernels.Vector(readings), variances)
	fmt.Printf("%.2f %.2f\n", mean, variance)
	// Output: [12.00] [0.80]
}

func ExampleInverseVariancePool() {
	// The second position spreads twice as wide, and gets a quarter of the weight of the first.
	b := kernels.Sequences([]float32{1, 2, 3, 0, 2, 4}, 1, 2, 3)
	weights := make([]float32, 2)
	pooled := kernels.InverseVariancePool(nil, weights, b)
	fmt.Printf("%.2f %.2f\n", pooled, weights)
	// Output: [0.80 2.00 3.20] [0.80 0.20]
}

func ExampleMinErrorPool() {
	// The positions lie along one line, so the pooled vector reconstructs them all. Their mean is zero.
	b := kernels.Sequences([]float32{1, 2, 1, 2, -2, -4}, 1, 3, 2)
	weights := make([]float32, 3)
	pooled := kernels.MinErrorPool(nil, weights, b)
	fmt.Printf("%.2f %.2f\n", pooled, weights)
	// Output: [1.50 3.00] [0.25 0.25 -0.50]
}

func ExampleMeanOf() {
	checkpoints := [][]float32{{1, 10}, {3, 30}}
	fmt.Println(kernels.MeanOf(nil, checkpoints, nil))
	// Output: [2 20]
}

func ExampleGatherMean() {
	const dim = 2
	table := []float32{
		0, 0,
		1, 10,
		5, 50,
	}
	fmt.Println(kernels.GatherMean(nil, table, dim, []uint32{1, 2, 1, 1}, nil))
	// Output: [2 20]
}

func ExampleNormalize() {
	const dim = 2 // the length of each vector
	fmt.Printf("%.2f\n", kernels.Normalize(nil, []float32{3, 4, 0, 0}, dim))
	// Output: [0.60 0.80 0.00 0.00]
}

func ExamplePath() {
	fmt.Println(slices.Contains(kernels.Paths(), kernels.Path()))
	// Output: true
}

func ExamplePaths() {
	paths := kernels.Paths()
	fmt.Println(paths[len(paths)-1])
	// Output: generic
}

func ExampleSetPath() {
	defer kernels.SetPath(kernels.Path())
	if err := kernels.SetPath("generic"); err != nil {
		fmt.Println(err)
	}
	fmt.Println(kernels.Path())
	// Output: generic
}

func ExampleSetThreads() {
	// A server that already runs a request on each core gains nothing from more goroutines.
	previous := kernels.SetThreads(1)
	fmt.Println(kernels.SetThreads(previous))
	// Output: 1
}

func ExampleQueryPool() {
	tokens := kernels.Sequences([]float32{
		4, 0,
		0, 4,
		1, 1,
	}, 1, 3, 2)
	queries := []float32{ // one head looks for each channel
		1, 0,
		0, 1,
	}
	weights := make([]float32, 3*2)
	fmt.Printf("%.2f\n%.2f\n", kernels.QueryPool(nil, weights, tokens, queries, 1), weights)
	// Output:
	// [3.79 0.12 0.12 3.79]
	// [0.94 0.02 0.02 0.94 0.05 0.05]
}
