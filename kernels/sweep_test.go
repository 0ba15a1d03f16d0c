package kernels_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// TestEveryWayToCutABatch runs shapes on both sides of each border at which a batch is cut or laid out anew.
func TestEveryWayToCutABatch(t *testing.T) {
	shapes := map[string][3]int{
		"transposed rows, in several tiles": {1100, 5, 1},
		"the longest transposed rows":       {150, 63, 1},
		"rows in several tiles":             {300, 65, 1},
		"a row in segments":                 {2, 70_001, 1},
		"a row in parts":                    {1, 600_003, 1},
		"packed channels":                   {3, 263, 3},
		"packed channels in parts":          {2, 33_333, 15},
		"columns in parts":                  {1, 16_400, 17},
		"channels in several tiles":         {2, 70, 2_100},
	}
	calls := map[string]func(b kernels.Batch, w []float32) []float32{
		"Sum":          func(b kernels.Batch, _ []float32) []float32 { return kernels.Sum(nil, b) },
		"Min":          func(b kernels.Batch, _ []float32) []float32 { return kernels.Min(nil, b) },
		"WeightedMean": func(b kernels.Batch, w []float32) []float32 { return kernels.WeightedMean(nil, b, w) },
		"PositionMean": func(b kernels.Batch, _ []float32) []float32 { return kernels.PositionMean(nil, b) },
		"PowerMean":    func(b kernels.Batch, _ []float32) []float32 { return kernels.PowerMean(nil, b, -3) },
		"GeM":          func(b kernels.Batch, _ []float32) []float32 { return kernels.GeM(nil, b, 2.5, 1.5) },
		"Softmax":      func(b kernels.Batch, _ []float32) []float32 { return kernels.Softmax(nil, b, 2) },
		"SoftArgmax":   func(b kernels.Batch, _ []float32) []float32 { return kernels.SoftArgmax(nil, b, 2) },
		"SoftmaxPool":  func(b kernels.Batch, w []float32) []float32 { return kernels.SoftmaxPool(nil, b, w, 2) },
	}
	for layout, shape := range shapes {
		if testing.Short() && shape[0]*shape[1]*shape[2] > 100_000 {
			continue
		}
		b, weights, masks := rampsAndMasks(shape[0], shape[1], shape[2])
		for name, call := range calls {
			t.Run(fmt.Sprint(name, " of ", layout), func(t *testing.T) {
				for _, m := range masks {
					requirePathsAgree(t, func() []float32 { return call(b.Masked(m), weights) })
				}
			})
		}
	}
}

// rampsAndMasks makes values that rise along Len, so that a part left out shows, and one mask of each kind.
func rampsAndMasks(count, length, dim int) (b kernels.Batch, weights []float32, masks []kernels.Mask) {
	random := rand.New(rand.NewPCG(1, 2))
	b, weights = kernels.Sequences(make([]float32, count*length*dim), count, length, dim), make([]float32, count*length)
	for i := range b.Data {
		b.Data[i] = 1 + random.Float32() + float32(i/dim%length)/float32(length)
	}
	lengths, padded, holes := make([]int, count), make([]int64, len(weights)), make([]bool, len(weights))
	for i := range weights {
		item := i / length
		lengths[item] = length - length*(item%3+1)/7
		weights[i], holes[i], padded[i] = random.Float32(), random.IntN(4) > 0, int64(max(lengths[item]-i%length, 0))
	}
	return b, weights, []kernels.Mask{{}, kernels.Lengths(lengths), kernels.MaskOf(padded), kernels.MaskOf(holes)}
}

// requirePathsAgree wants the SIMD paths near the generic one, and the same as each other at any thread count.
func requirePathsAgree(t *testing.T, call func() []float32) {
	t.Helper()
	defer kernels.SetThreads(kernels.SetThreads(0))
	testkit.UsePath(t, "generic")
	want := call()
	var first []float32
	for _, path := range slices.DeleteFunc(kernels.Paths(), func(path string) bool { return path == "generic" }) {
		testkit.UsePath(t, path)
		for _, threads := range []int{1, 3} {
			kernels.SetThreads(threads)
			got := call()
			if first == nil {
				first = got
				testkit.AllNear(t, got, want, 0, 2e-6)
			}
			if !sameBits(got, first) {
				t.Fatalf("%s on %d threads gives other bits", path, threads)
			}
		}
	}
}
