package kernels_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestDecayHelpersAtTheirLimits(t *testing.T) {
	inf := math.Inf(1)
	testkit.AllNear(t, []float64{
		kernels.DecayFromSpan(1), kernels.DecayFromHalfLife(0), kernels.DecayFromWindow(1), kernels.WarmupTimm(3, 0)(9),
		kernels.DecayFromSpan(inf), kernels.DecayFromHalfLife(inf), kernels.DecayFromWindow(inf), kernels.WarmupTimm(1e-320, 1)(2),
	}, []float64{0, 0, 0, 0, 1, 1, 1, 1}, 0, 0)
}

func ExampleDecayFromSpan() {
	fmt.Println(kernels.DecayFromSpan(19))
	// Output: 0.9
}

func ExampleDecayFromHalfLife() {
	decay := kernels.DecayFromHalfLife(10)
	fmt.Printf("%.4f, and after ten steps %.4f\n", decay, math.Pow(decay, 10))
	// Output: 0.9330, and after ten steps 0.5000
}

func ExampleDecayFromWindow() {
	fmt.Println(kernels.DecayFromWindow(50))
	// Output: 0.98
}

func ExampleWarmupTensorFlow() {
	fmt.Println(kernels.WarmupTensorFlow(2), kernels.WarmupTensorFlow(8), kernels.WarmupTensorFlow(890))
	// Output: 0.25 0.5 0.99
}

func ExampleWarmupTimm() {
	warmup := kernels.WarmupTimm(1, 2.0/3)
	fmt.Printf("%.2f %.2f %.2f\n", warmup(1), warmup(8), warmup(1000))
	// Output: 0.00 0.75 0.99
}
