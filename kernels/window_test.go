package kernels_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestFlatWindowsAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []float32{1.7, 0.1, -3.3e38, 1.3e-38, 7e-42}
	for len(values) < 40 {
		values = append(values, 1+rng.Float32())
	}
	windows := []int{100, 300}
	for window := 1; window <= 66; window++ {
		windows = append(windows, window)
	}
	for _, window := range windows {
		// Each value has a channel, and then a row, that is flat after some steps of noise.
		const noise = 5
		steps := noise + 2*window + 9
		channels, rows := make([]float32, steps*len(values)), make([]float32, steps*len(values))
		for i := range channels {
			if channels[i] = values[i%len(values)]; i < noise*len(values) {
				channels[i] = 100 * rng.Float32()
			}
			rows[i%len(values)*steps+i/len(values)] = channels[i]
		}
		for _, b := range []kernels.Batch{kernels.Sequences(channels, 1, steps, len(values)), kernels.Rows(rows, steps)} {
			for _, k := range []seriesKernel{windowKernel(false, window), windowKernel(true, window)} {
				requireFlat(t, k, b, noise+window-1)
			}
		}
	}
	for _, k := range []seriesKernel{cumulativeKernel(), windowKernel(false, 20), windowKernel(true, 20), windowKernel(true, 900)} {
		requireFlat(t, k, kernels.Sequences(slices.Repeat(values, 2000), 1, 2000, len(values)), 0)
		requireFlat(t, k, kernels.Vector(tensorOf(2000, 1.7)), 0)
	}
}

// requireFlat wants each output from a step on to equal its input, on every path and in float64 of full precision.
func requireFlat(t *testing.T, k seriesKernel, b kernels.Batch, from int) {
	t.Helper()
	check := func(path string, got, x []float64) {
		for i := range got {
			if i/b.Dim%b.Len >= from && got[i] != x[i] {
				t.Fatalf("%s on %s, %d×%d×%d: value %d is %v, want %v", k.name, path, b.Count, b.Len, b.Dim, i, got[i], x[i])
			}
		}
	}
	x := widened(b.Data)
	for _, path := range kernels.Paths() {
		testkit.UsePath(t, path)
		check(path, widened(k.run(nil, b)), x)
	}
	for i := range x {
		x[i] /= 3
	}
	check("float64", k.run64(nil, generic.Sequences(x, b.Count, b.Len, b.Dim)), x)
}
