package pool_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/kernels"
)

func TestAVectorGetsTheBitsOfATile(t *testing.T) {
	type pooling func(b kernels.Batch, side []float32) []float32
	alone := func(f func([]float32, kernels.Batch) []float32) pooling {
		return func(b kernels.Batch, _ []float32) []float32 { return f(nil, b) }
	}
	weighted := func(f func([]float32, kernels.Batch, []float32) []float32) pooling {
		return func(b kernels.Batch, side []float32) []float32 { return f(nil, b, side) }
	}
	poolings := map[string]pooling{
		"Sum": alone(kernels.Sum), "Mean": alone(kernels.Mean), "PositionMean": alone(kernels.PositionMean), "Max": alone(kernels.Max), "Min": alone(kernels.Min),
		"WeightedSum": weighted(kernels.WeightedSum), "WeightedMean": weighted(kernels.WeightedMean),
		"InverseVarianceMean": func(b kernels.Batch, side []float32) []float32 { return kernels.InverseVarianceMean(nil, nil, b, side) },
		"its variance": func(b kernels.Batch, side []float32) []float32 {
			variance := make([]float32, b.Count)
			kernels.InverseVarianceMean(nil, variance, b, side)
			return variance
		},
	}
	random := draw.New(1)
	values := func(kind draw.Kind, n int) (x []float32) {
		for next := random.Source(kind, n, 1); len(x) < n; {
			x = append(x, float32(next()))
		}
		return x
	}
	for _, n := range []int{1, 3, 15, 16, 17, 31, 32, 49, 209, 1100, 1 << 17} {
		for kind := range draw.Kinds {
			if n > 1100 && kind != draw.Centred {
				continue
			}
			for _, sideKind := range []draw.Kind{draw.Positive, draw.Rectified, kind} {
				x, side := values(kind, n), values(sideKind, n)
				for name, pool := range poolings {
					got, want := pool(kernels.Vector(x), side)[0], pool(kernels.Rows(slices.Repeat(x, 2), n), slices.Repeat(side, 2))[1]
					if math.Float32bits(got) != math.Float32bits(want) && (got == got || want == want) {
						t.Errorf("%s of %d %s values beside %s ones is %g, and %g among other rows", name, n, kind, sideKind, got, want)
					}
				}
			}
		}
	}
}

// With -race, a pointer to a plane that would reach past a new goroutine's small stack is fatal unless its check is off.
func TestAVectorOnASmallStack(t *testing.T) {
	mean := make(chan float32)
	go func() { mean <- kernels.Mean(nil, kernels.Vector([]float32{1, 2, 3}))[0] }()
	if got := <-mean; got != 2 {
		t.Errorf("got %v, want 2", got)
	}
}
