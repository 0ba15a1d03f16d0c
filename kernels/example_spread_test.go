package kernels_test

import (
	"encoding/json"
	"fmt"
	"log"
	"math"

	"github.com/wavg/wavg/kernels"
)

func ExampleMeanVariance() {
	variance := make([]float32, 1)
	mean := kernels.MeanVariance(nil, variance, kernels.Vector([]float32{1000001, 1000002, 1000004}), nil, 1)
	fmt.Printf("%.1f %.4f\n", mean, variance)
	// Output: [1000002.3] [2.3333]
}

// Statistics pooling turns the frames of an utterance into their means, followed by their standard deviations.
func ExampleMeanStdDev() {
	const frames, dim = 3, 2
	features := []float32{1, 10, 2, 20, 3, 30}
	pooled := make([]float32, 2*dim)
	kernels.MeanStdDev(pooled[:dim], pooled[dim:], kernels.Sequences(features, 1, frames, dim), nil, 1)
	fmt.Printf("%.2f\n", pooled)
	// Output: [2.00 20.00 1.00 10.00]
}

// ECAPA-TDNN keeps its features channel by channel, and gives each channel attention weights of its own.
func ExampleMeanStdDev_attentive() {
	const channels, frames = 2, 3
	features := []float32{1, 2, 3, 10, 20, 30}
	scores := []float32{0, 0, 0, 5, 5, float32(math.Inf(-1))}
	weights := kernels.Softmax(nil, kernels.Rows(scores, frames), 1)
	pooled := make([]float32, 2*channels)
	kernels.MeanStdDev(pooled[:channels], pooled[channels:], kernels.Rows(features, frames), weights, 0)
	fmt.Printf("%.2f\n", pooled)
	// Output: [2.00 15.00 0.82 5.00]
}

func ExampleLogSumExp() {
	logits := kernels.Rows([]float32{1000, 1001, 0, 0}, 2)
	fmt.Printf("%.3f\n", kernels.LogSumExp(nil, logits, 1))
	// Output: [1001.313 0.693]
}

func ExampleMeanAccumulator() {
	var here, there kernels.MeanAccumulator
	here.Add(kernels.Vector([]float32{1, 2}), nil)
	here.Add(kernels.Vector([]float32{3}), nil)
	there.Add(kernels.Vector([]float32{4, 5}), nil)
	if err := here.Merge(&there); err != nil {
		log.Fatal(err)
	}
	fmt.Println(here.Mean(nil), here.Variance(nil, 1), here.Weight(0))
	// Output: [3] [2.5] 5
}

func ExampleMeanAccumulator_MarshalBinary() {
	var shard kernels.MeanAccumulator
	shard.Add(kernels.Vector([]float32{4, 5}), nil)
	message, err := shard.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	var received kernels.MeanAccumulator
	if err := received.UnmarshalBinary(message); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(message), received.Mean(nil))
	// Output: 80 [4.5]
}

func ExamplePowerAccumulator() {
	greatest := kernels.NewPowerAccumulator(math.Inf(1))
	for _, chunk := range [][]float32{{-7, -2}, {}, {-3}} {
		greatest.Add(kernels.Vector(chunk), nil)
	}
	fmt.Println(greatest.Mean(nil))
	// Output: [-2]
}

func ExamplePowerAccumulator_Merge() {
	const rootMeanSquare = 2
	here, there := kernels.NewPowerAccumulator(rootMeanSquare), kernels.NewPowerAccumulator(rootMeanSquare)
	here.Add(kernels.Vector([]float32{1}), nil)
	there.Add(kernels.Vector([]float32{7}), nil)
	if err := here.Merge(there); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", here.Mean(nil))
	// Output: [5.00]
}

func ExampleMeanAccumulator_json() {
	var latency kernels.MeanAccumulator
	latency.Add(kernels.Vector([]float32{30, 60}), nil)
	text, err := json.Marshal(map[string]kernels.MeanAccumulator{"search": latency})
	if err != nil {
		log.Fatal(err)
	}

	var received map[string]*kernels.MeanAccumulator
	if err := json.Unmarshal(text, &received); err != nil {
		log.Fatal(err)
	}
	fmt.Println(received["search"].Mean(nil))
	// Output: [45]
}

func ExamplePowerAccumulator_MarshalBinary() {
	shard := kernels.NewPowerAccumulator(-1)
	shard.Add(kernels.Vector([]float32{30, 60}), nil)
	message, err := shard.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	var received kernels.PowerAccumulator // p comes with the message
	if err := received.UnmarshalBinary(message); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", received.Mean(nil))
	// Output: [40.00]
}

func ExampleSoftmaxAccumulator() {
	const dim = 2
	attention := kernels.NewSoftmaxAccumulator(1)
	attention.Add(kernels.Sequences([]float32{1, 0}, 1, 1, dim), []float32{1000})
	attention.Add(kernels.Sequences([]float32{0, 1}, 1, 1, dim), []float32{1001})
	fmt.Printf("%.3f %.3f\n", attention.Mean(nil), attention.LogSumExp(nil))
	// Output: [0.269 0.731] [1001.313]
}

// Each shard of the positions is pooled where it lies, and only its bytes travel.
func ExampleSoftmaxAccumulator_Merge() {
	const temperature = 1
	all := kernels.NewSoftmaxAccumulator(temperature)
	for _, values := range [][]float32{{2, 4}, {9}} {
		shard := kernels.NewSoftmaxAccumulator(temperature)
		shard.Add(kernels.Vector(values), make([]float32, len(values))) // equal scores
		message, err := shard.MarshalBinary()
		if err != nil {
			log.Fatal(err)
		}

		var received kernels.SoftmaxAccumulator
		if err := received.UnmarshalBinary(message); err != nil {
			log.Fatal(err)
		}
		if err := all.Merge(&received); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.2f\n", all.Mean(nil))
	// Output: [5.00]
}
