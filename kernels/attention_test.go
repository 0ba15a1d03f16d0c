package kernels_test

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// randomNetwork has hidden values and scores of about unit size.
func randomNetwork(dim, hidden int) (w, bias, v []float32) {
	w, bias, v = randomTensor(1, hidden*dim), randomTensor(2, hidden), randomTensor(3, hidden)
	for i := range w {
		w[i] /= float32(math.Sqrt(float64(dim)))
	}
	for i := range v {
		v[i] /= float32(math.Sqrt(float64(hidden)))
	}
	return w, bias, v
}

func TestAttentionAgreesWithTorch(t *testing.T) {
	for _, c := range readTorchTraining(t).Attention {
		for i, keep := range c.Keep {
			if !keep {
				c.Scores[i], c.X[i*c.Dim] = math.Inf(-1), float32(math.NaN())
			}
		}
		a, b := kernels.NewAttention(c.W, c.Bias, c.V), kernels.Sequences(c.X, c.Count, c.Len, c.Dim).Masked(kernels.MaskOf(c.Keep))
		clear(c.W)
		clear(c.Bias)
		clear(c.V)
		testkit.OnEveryPath(t, func(t *testing.T) {
			weights := tensorOf(len(c.Keep), 7)
			testkit.AllNear(t, a.Scores(nil, b), c.Scores, 1e-6, 0)
			testkit.AllNear(t, a.Pool(nil, weights, b), c.Pooled, 1e-6, 0)
			testkit.AllNear(t, weights, c.Weights, 3e-7, 0)
		})
	}
}

func TestAttentionShapes(t *testing.T) {
	for _, c := range []struct{ count, length, dim, hidden int }{
		{1, 1, 1, 1}, {2, 3, 0, 5}, {3, 70, 5, 16}, {1700, 3, 2, 3}, {3, 5, 7, 300}, {1, 13, 601, 150}, {2, 4200, 4, 2},
	} {
		w, bias, v := randomNetwork(c.dim, c.hidden)
		x, keep := randomTensor(4, c.count*c.length*c.dim), make([]bool, c.count*c.length)
		for i := range keep {
			keep[i] = i%11 < 8
		}
		b := kernels.Sequences(x, c.count, c.length, c.dim).Masked(kernels.MaskOf(keep))
		wide := generic.Sequences(widened(x), c.count, c.length, c.dim).Masked(b.Mask)
		reference, wantWeights := generic.NewAttention(widened(w), widened(bias), widened(v)), make([]float64, len(keep))
		wantScores, want := reference.Scores(nil, wide), reference.Pool(nil, wantWeights, wide)
		a := kernels.NewAttention(w, bias, v)
		testkit.OnEveryPath(t, func(t *testing.T) {
			weights := tensorOf(len(keep), 7)
			testkit.AllNear(t, a.Scores(nil, b), wantScores, 3e-6, 0)
			testkit.AllNear(t, a.Pool(nil, weights, b), want, 3e-6, 0)
			testkit.AllNear(t, weights, wantWeights, 1e-6, 0)
		})
	}
}

func TestAttentionTanh(t *testing.T) {
	x := []float32{0, 1e-30, 1e-5, -1e-5, 0.17, 0.5, -3, 50, -50, 3e38, float32(math.Inf(-1)), float32(math.NaN())}
	want := widened(x)
	for i := range want {
		want[i] = math.Tanh(want[i])
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, unit := range []int{0, 63, 69, 299} {
			v, inPlace := tensorOf(300, 0), slices.Clone(x)
			v[unit] = 1
			a := kernels.NewAttention(tensorOf(300, 1), nil, v)
			testkit.AllNear(t, a.Scores(inPlace, kernels.Vector(inPlace)), want, 0, 3e-7)
		}
	})
}

func TestAttentionSurvivesOverflow(t *testing.T) {
	a := kernels.NewAttention([]float32{2, -2, 1}, nil, []float32{1})
	b := kernels.Sequences([]float32{3e38, 3e38, 0.5, 0, 0, -0.5}, 1, 2, 3)
	testkit.OnEveryPath(t, func(t *testing.T) {
		testkit.AllNear(t, a.Scores(nil, b), []float64{math.Tanh(0.5), math.Tanh(-0.5)}, 0, 3e-7)
	})
}

func TestAttentionOfNothingAndOfNaN(t *testing.T) {
	nan := float32(math.NaN())
	a := kernels.NewAttention([]float32{1, 1}, nil, []float32{1})
	b := kernels.Sequences([]float32{1, 2, 3, 4, 5, nan, 7, 8, 9, 10, nan, 12}, 3, 2, 2).Masked(kernels.Lengths([]int{0, 2, 1}))
	testkit.OnEveryPath(t, func(t *testing.T) {
		weights := tensorOf(6, 7)
		requireSameBits(t, a.Pool(nil, weights, b), []float32{0, 0, nan, nan, 9, 10})
		requireSameBits(t, weights, []float32{0, 0, nan, nan, 1, 0})
		requireSameBits(t, a.Pool(tensorOf(4, 7), nil, kernels.Sequences(nil, 2, 0, 2)), tensorOf(4, 0))
		requireSameBits(t, a.Pool(nil, nil, kernels.Batch{}), nil)
		requireSameBits(t, a.Scores(nil, kernels.Batch{}), nil)
	})
}

func TestAttentionIgnoresThreadsAndCallers(t *testing.T) {
	const dim, positions = 96, 40 * 41
	a, x := kernels.NewAttention(randomNetwork(dim, 96)), randomTensor(5, positions*dim)
	for _, count := range []int{1, 40} {
		b := kernels.Sequences(x, count, positions/count, dim)
		run := func() []float32 {
			weights := make([]float32, positions)
			return slices.Concat(a.Pool(nil, weights, b), weights, a.Scores(nil, b))
		}
		previous := kernels.SetThreads(1)
		want := run()
		kernels.SetThreads(3)
		var callers sync.WaitGroup
		for range 2 {
			callers.Add(1)
			go func() {
				defer callers.Done()
				if !slices.Equal(run(), want) {
					t.Errorf("Count %d: the results differ", count)
				}
			}()
		}
		callers.Wait()
		kernels.SetThreads(previous)
	}
}

func TestAttentionDoesNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("sync.Pool drops buffers under the race detector")
	}
	a, b := kernels.NewAttention(randomNetwork(8, 20)), kernels.Sequences(randomTensor(4, 2*9*8), 2, 9, 8)
	dst, weights := make([]float32, 2*8), make([]float32, 2*9)
	testkit.OnEveryPath(t, func(t *testing.T) {
		if n := testing.AllocsPerRun(10, func() { a.Scores(weights, b); a.Pool(dst, weights, b) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestAttentionPanics(t *testing.T) {
	x, out := randomTensor(1, 6), tensorOf(4, 7)
	a, b := kernels.NewAttention(x, nil, x[:3]), kernels.Sequences(x, 1, 3, 2)
	for want, call := range map[string]func(){
		"NewAttention: len(v) is 0":                                func() { kernels.NewAttention(nil, nil, nil) },
		"NewAttention: len(w) is 6, want a multiple of len(v) = 4": func() { kernels.NewAttention(x, nil, x[:4]) },
		"NewAttention: len(bias) is 2, want len(v) = 3":            func() { kernels.NewAttention(x, x[:2], x[:3]) },
		"Attention.Scores: Dim is 1, want len(w)/len(v) = 2":       func() { a.Scores(nil, kernels.Vector(x)) },
		"Attention.Scores: len(dst) is 4, want Count×Len = 3":      func() { a.Scores(out, b) },
		"Attention.Pool: len(weights) is 2, want Count×Len = 3":    func() { a.Pool(out[:2], out[2:], b) },
		"Attention.Pool: weights overlaps dst":                     func() { a.Pool(out[:2], out[1:], b) },
	} {
		testkit.Panics(t, "kernels."+want, call)
	}
	requireSameBits(t, out, tensorOf(4, 7))
}

func ExampleAttention_Scores() {
	// One hidden unit, which looks at the first channel.
	attention := kernels.NewAttention([]float32{1, 0}, nil, []float32{2})
	tokens := kernels.Sequences([]float32{1, 10, -1, 20, 0, 0}, 1, 3, 2).Masked(kernels.MaskOf([]int64{1, 1, 0}))
	fmt.Printf("%.3f\n", attention.Scores(nil, tokens))
	// Output: [1.523 -1.523 -Inf]
}

func ExampleAttention_Pool() {
	attention := kernels.NewAttention([]float32{1, 0}, nil, []float32{2})
	tokens := kernels.Sequences([]float32{1, 10, -1, 20, 0, 0}, 1, 3, 2).Masked(kernels.MaskOf([]int64{1, 1, 0}))
	weights := make([]float32, 3)
	pooled := attention.Pool(nil, weights, tokens)
	fmt.Printf("%.3f by the weights %.3f\n", pooled, weights)
	// Output: [0.909 10.454] by the weights [0.955 0.045 0.000]
}
