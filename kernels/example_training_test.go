package kernels_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"log"

	"github.com/wavg/wavg/kernels"
)

func ExampleEMAUpdate() {
	avg := []float32{0, 10, 3}
	kernels.EMAUpdate(avg, []float32{4, 2, 3}, 0.75)
	fmt.Println(avg)
	// Output: [1 8 3]
}

func ExampleEMAUpdateBatch() {
	model := [][]float32{{4, 8}, {-4}}
	averaged := [][]float32{{0, 0}, {0}}
	kernels.EMAUpdateBatch(averaged, model, 0.75)
	fmt.Println(averaged)
	// Output: [[1 2] [-1]]
}

func ExampleEMAUpdateCompensated() {
	x := []float32{1.0005}
	plain, avg, residual := []float32{1}, []float32{1}, []float32{0}
	for range 20_000 {
		kernels.EMAUpdate(plain, x, 0.9999)
		kernels.EMAUpdateCompensated(avg, residual, x, 0.9999)
	}
	fmt.Printf("plain %.5f, compensated %.5f\n", plain[0], avg[0])
	// Output: plain 1.00000, compensated 1.00043
}

func ExampleMeanUpdate() {
	mean := make([]float32, 2)
	for i, x := range [][]float32{{1, 10}, {2, 20}, {6, 60}} {
		kernels.MeanUpdate(mean, x, i+1)
	}
	fmt.Printf("%.4g\n", mean)
	// Output: [3 30]
}

func ExampleDebias() {
	avg := []float32{0}
	for range 3 {
		kernels.EMAUpdate(avg, []float32{5}, 0.9)
	}
	fmt.Printf("%.4g %.4g\n", avg, kernels.Debias(nil, avg, 0.9, 3))
	// Output: [1.355] [5]
}

func ExampleAdamStep() {
	// Minimise (p₀−3)² + (p₁+1)².
	param, m, v := make([]float32, 2), make([]float32, 2), make([]float32, 2)
	cfg := kernels.DefaultAdam()
	cfg.LearningRate = 0.1
	for step := 1; step <= 300; step++ {
		grad := []float32{2 * (param[0] - 3), 2 * (param[1] + 1)}
		kernels.AdamStep(param, grad, m, v, step, cfg)
	}
	fmt.Printf("%.3f\n", param)
	// Output: [3.000 -1.000]
}

func ExampleDefaultAdam() {
	fmt.Printf("%+v\n", kernels.DefaultAdam())
	// Output: {LearningRate:0.001 Beta1:0.9 Beta2:0.999 Eps:1e-08 WeightDecay:0}
}

func ExampleShadow() {
	weights := []float32{0, 0}
	shadow := kernels.NewShadow([][]float32{weights}, kernels.ShadowConfig{Decay: 0.5, Debias: true})
	for range 2 {
		weights[0] += 3 // a step of training
		weights[1] -= 6
		shadow.Update()
	}
	fmt.Printf("average %.4g\n", shadow.Average(nil, 0))

	shadow.Swap()
	fmt.Printf("evaluate with %.4g (swapped: %t)\n", weights, shadow.Swapped())
	shadow.Swap()
	fmt.Printf("train on with %.4g\n", weights)
	// Output:
	// average [5 -10]
	// evaluate with [5 -10] (swapped: true)
	// train on with [6 -12]
}

func ExampleShadow_Restore() {
	model, cfg := [][]float32{{4, 8}}, kernels.ShadowConfig{Decay: 0.75}
	shadow := kernels.NewShadow(model, cfg)
	clear(model[0])
	shadow.Update()

	var checkpoint bytes.Buffer
	if err := gob.NewEncoder(&checkpoint).Encode(shadow.State()); err != nil {
		log.Fatal(err)
	}

	var state kernels.ShadowState
	if err := gob.NewDecoder(&checkpoint).Decode(&state); err != nil {
		log.Fatal(err)
	}
	resumed := kernels.NewShadow(model, cfg)
	if err := resumed.Restore(state); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.Average(nil, 0))
	// Output: [3 6]
}
