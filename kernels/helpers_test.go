package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func tensorOf(n int, value float32) []float32 { return slices.Repeat([]float32{value}, n) }

func randomTensor(seed uint64, n int) []float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x
}

func withEagerThreads(call func()) {
	least, threads := parallel.LeastWork, kernels.SetThreads(3)
	parallel.LeastWork = 1
	call()
	parallel.LeastWork = least
	kernels.SetThreads(threads)
}

// sameBits ignores only the payloads of NaNs.
func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) || x != x && y != y })
}

func requireSameBits(t *testing.T, got, want []float32) {
	t.Helper()
	if !sameBits(got, want) {
		testkit.AllNear(t, got, want, 0, 0)
		t.Fatal("a zero has the wrong sign")
	}
}

func widened(x []float32) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}
