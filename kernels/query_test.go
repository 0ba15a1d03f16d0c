package kernels_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

type queryPool[F generic.Float] = func(dst, weights []F, b generic.Batch[F], queries []F, temperature float64) []F

func TestQueryPoolIsMultiheadAttentionWithAProbe(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) { testProbeHead(t, kernels.QueryPool, 1e-5) })
	testProbeHead(t, generic.QueryPool[float64], 1e-13)
}

func testProbeHead[F generic.Float](t *testing.T, pool queryPool[F], bound float64) {
	var file struct {
		generic.Batch[F]
		Heads                                       int
		Keep                                        []int
		Probe, InWeight, InBias, OutWeight, OutBias []float64
		Output, Weights                             []float64
	}
	text, err := os.ReadFile("testdata/probe.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &file); err != nil || len(file.Output) == 0 {
		t.Fatalf("read %d outputs: %v", len(file.Output), err)
	}
	dim, heads, size := file.Dim, file.Heads, file.Dim/file.Heads
	project := func(weight, bias []float64, row int, x []float64) float64 {
		y := bias[row]
		for c := range dim {
			y += weight[row*dim+c] * x[c]
		}
		return y
	}
	queries := make([]F, heads*dim)
	for row := range dim {
		q := project(file.InWeight, file.InBias, row, file.Probe)
		for c := range dim {
			queries[row/size*dim+c] += F(q * file.InWeight[(dim+row)*dim+c])
		}
	}
	weights := make([]F, len(file.Weights))
	pooled := []float64{}
	for _, v := range pool(nil, weights, file.Masked(generic.MaskOf(file.Keep)), queries, math.Sqrt(float64(size))) {
		pooled = append(pooled, float64(v))
	}
	var output []float64
	for item := range file.Count {
		values := make([]float64, dim)
		for row := range values {
			values[row] = project(file.InWeight, file.InBias, 2*dim+row, pooled[(item*heads+row/size)*dim:])
		}
		for row := range dim {
			output = append(output, project(file.OutWeight, file.OutBias, row, values))
		}
	}
	testkit.AllNear(t, output, file.Output, bound, 0)
	testkit.AllNear(t, weights, file.Weights, bound, 0)
}

func TestQueryPoolKeepsScoresThatOverflowFloat32(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		weights := make([]float32, 2)
		got := kernels.QueryPool(nil, weights, kernels.Vector([]float32{1e30, 2e30}), []float32{1e30}, 1e60/math.Log(3))
		testkit.AllNear(t, got, []float64{1.75e30}, 0, 1e-6)
		testkit.AllNear(t, weights, []float64{0.25, 0.75}, 0, 1e-6)

		got = kernels.QueryPool(nil, weights, kernels.Vector([]float32{0, -1e30}), []float32{1e30}, 1e60/math.Log(3))
		testkit.AllNear(t, got, []float64{-0.25e30}, 0, 1e-6)
		testkit.AllNear(t, weights, []float64{0.75, 0.25}, 0, 1e-6)
	})
}

func TestQueryPoolSharesALongItemWithTheSameBits(t *testing.T) {
	const length, dim, heads = 9000, 24, 3
	b, queries := kernels.Sequences(randomTensor(1, length*dim), 1, length, dim), randomTensor(2, heads*dim)
	testkit.OnEveryPath(t, func(t *testing.T) {
		defer kernels.SetThreads(kernels.SetThreads(1))
		weights, shared := make([]float32, length*heads), make([]float32, length*heads)
		got := kernels.QueryPool(nil, weights, b, queries, 4)
		want := generic.QueryPool(nil, nil, generic.Sequences(widened(b.Data), 1, length, dim), widened(queries), 4)
		testkit.AllNear(t, got, want, 1e-5, 0)
		withEagerThreads(func() { requireSameBits(t, kernels.QueryPool(nil, shared, b, queries, 4), got) })
		requireSameBits(t, shared, weights)
	})
}

func TestQueryPoolRefusesMistakes(t *testing.T) {
	b, queries := kernels.Sequences(make([]float32, 24), 2, 3, 4), make([]float32, 8)
	for message, call := range map[string]func(){
		"len(queries) is 7, want a multiple of Dim = 4": func() { kernels.QueryPool(nil, nil, b, queries[:7], 1) },
		"len(queries)/Dim is 0, want at least 1":        func() { kernels.QueryPool(nil, nil, b, nil, 1) },
		"len(dst) is 8, want Count×Heads×Dim = 16":      func() { kernels.QueryPool(make([]float32, 8), nil, b, queries, 1) },
		"len(weights) is 6, want Count×Len×Heads = 12":  func() { kernels.QueryPool(nil, make([]float32, 6), b, queries, 1) },
		"temperature is -1":                             func() { kernels.QueryPool(nil, nil, b, queries, -1) },
	} {
		testkit.Panics(t, message, call)
	}
}
