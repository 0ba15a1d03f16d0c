package kernels_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// torchTraining is what testdata/training.py writes.
type torchTraining struct {
	Adam []struct {
		Config      kernels.AdamConfig
		Steps       int
		Start       []float32
		Grads       [][]float32 // used in turn
		Param, M, V []float64
	}
	Attention []struct {
		Count, Len, Dim         int
		Keep                    []bool
		W, Bias, V, X           []float32
		Scores, Weights, Pooled []float64 // Scores as if nothing were masked
	}
}

func readTorchTraining(t *testing.T) (answers torchTraining) {
	t.Helper()
	text, err := os.ReadFile("testdata/training.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &answers); err != nil || len(answers.Adam) == 0 || len(answers.Attention) == 0 {
		t.Fatalf("no answers: %v", err)
	}
	return answers
}

func TestAdamStepAgreesWithTorch(t *testing.T) {
	for _, c := range readTorchTraining(t).Adam {
		testkit.OnEveryPath(t, func(t *testing.T) {
			const copies = 8
			param := slices.Repeat(c.Start, copies)
			m, v := tensorOf(len(param), 0), tensorOf(len(param), 0)
			for step := range c.Steps {
				kernels.AdamStep(param, slices.Repeat(c.Grads[step%len(c.Grads)], copies), m, v, step+1, c.Config)
			}
			testkit.AllNear(t, param, slices.Repeat(c.Param, copies), 1e-6, 3e-6) // every step rounds param to float32
			testkit.AllNear(t, m, slices.Repeat(c.M, copies), 3e-7, 0)
			testkit.AllNear(t, v, slices.Repeat(c.V, copies), 0, 2e-6)
		})
		param, m, v := widened(c.Start), make([]float64, len(c.M)), make([]float64, len(c.V))
		for step := range c.Steps {
			generic.AdamStep(param, widened(c.Grads[step%len(c.Grads)]), m, v, step+1, c.Config)
		}
		testkit.AllNear(t, slices.Concat(param, m, v), slices.Concat(c.Param, c.M, c.V), 0, 1e-9)
	}
}

func TestAdamStepEdges(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	type state struct{ param, m, v float32 }
	cases := []struct {
		name        string
		start       state
		grad        float32
		eps         float64
		steps, size int
		want        state
	}{
		{"eps is added to the corrected root", state{}, 1e-8, 1e-8, 1, severalBlocks, state{-0.5, 1e-9, 1e-19}},
		{"zero gradient with an eps that underflows", state{param: 3}, 0, 1e-300, 2, everyLoopPart, state{param: 3}},
		{"frozen -Inf", state{param: -inf}, 0, 1e-8, 2, everyLoopPart, state{param: -inf}},
		{"the square alone overflows", state{}, 1e20, 1e-8, 1, everyLoopPart, state{-1, 1e19, 1e37}},
		{"v overflows", state{param: 3}, 1e30, 1e-8, 2, everyLoopPart, state{3, 1.9e29, inf}},
		{"NaN", state{}, nan, 1e-8, 1, everyLoopPart, state{nan, nan, nan}},
		{"moments decay to zero", state{1e30, 1, 2e-38}, 0, 1, 3000, everyLoopPart, state{param: 1e30}},
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				cfg := kernels.AdamConfig{LearningRate: 1, Beta1: 0.9, Beta2: 0.999, Eps: c.eps}
				param, m, v := tensorOf(c.size, c.start.param), tensorOf(c.size, c.start.m), tensorOf(c.size, c.start.v)
				grad := tensorOf(c.size, c.grad)
				for step := range c.steps {
					kernels.AdamStep(param, grad, m, v, step+1, cfg)
				}
				testkit.AllNear(t, param, tensorOf(c.size, c.want.param), 0, 5e-7)
				testkit.AllNear(t, m, tensorOf(c.size, c.want.m), 0, 5e-7)
				testkit.AllNear(t, v, tensorOf(c.size, c.want.v), 0, 5e-7)
			})
		}
	})
}

func TestAdamStepLeavesUnusedParametersExactly(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		const n = everyLoopPart
		param := randomTensor(1, n)
		kernels.AdamStep(param, tensorOf(n, 0), tensorOf(n, 0), tensorOf(n, 0), 1, kernels.DefaultAdam())
		requireSameBits(t, param, randomTensor(1, n))
	})
}

func TestAdamStepKeepsATinyShareOfTheOldSquares(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		const n = everyLoopPart
		param, v := tensorOf(n, 0), tensorOf(n, 3e9)
		kernels.AdamStep(param, tensorOf(n, 1), tensorOf(n, 0), v, 2, kernels.AdamConfig{LearningRate: 1, Beta2: 1e-9, Eps: 1e-8})
		testkit.AllNear(t, v, tensorOf(n, 4), 0, 5e-7)
		testkit.AllNear(t, param, tensorOf(n, -0.5), 0, 5e-7)
	})
}
