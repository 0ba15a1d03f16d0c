package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// ripple is n positive values without a short period.
func ripple[F generic.Float](n int) []F {
	x := make([]F, n)
	for i := range x {
		x[i] = F(2 + math.Sin(float64(i)*float64(i%97)))
	}
	return x
}

// outputLens gives the lengths of a function's dst and second output.
func outputLens[F generic.Float](name string, b generic.Batch[F]) (dst, second int) {
	switch name {
	case "Softmax":
		return len(b.Data), 0
	case "InverseVarianceMean":
		return b.Count * b.Dim, b.Count * b.Dim
	}
	return b.Count * b.Dim, b.Count * b.Len
}

func TestPoolingRefusesBadArguments(t *testing.T) {
	onBothPackages(t,
		func(t *testing.T, api *poolAPI[float32]) { testPoolingRefuses(t, api, "kernels.") },
		func(t *testing.T, api *poolAPI[float64]) { testPoolingRefuses(t, api, "generic.") })
}

func testPoolingRefuses[F generic.Float](t *testing.T, api *poolAPI[F], pkg string) {
	memory := ripple[F](400)
	data, out, side, second := memory[:24], memory[100:200], memory[200:206], memory[300:]
	good := generic.Sequences(data, 2, 3, 4)
	refuses := func(name, message string, call func()) {
		t.Helper()
		testkit.Panics(t, pkg+name+": "+message, call)
		if !slices.Equal(memory, ripple[F](400)) {
			t.Fatalf("%s wrote before it panicked with %q", name, message)
		}
	}
	for _, name := range batchPoolers {
		n, m := outputLens(name, good)
		c, dst := poolCall{name, 2}, out[:n]
		for message, b := range map[string]generic.Batch[F]{
			"len(Data) is 23, want Count×Len×Dim = 24": {Data: data[:23], Count: 2, Len: 3, Dim: 4},
			"Len is -3, want at least 0":               {Data: data, Count: 2, Len: -3, Dim: -4},
			"Count×Dim overflows":                      {Data: data, Count: math.MaxInt, Len: 3, Dim: 4},
			"len(Mask) is 5, want Count×Len = 6":       good.Masked(generic.MaskOf(make([]bool, 5))),
			"len(Mask) is 1, want Count = 2":           good.Masked(generic.Lengths([]int{1})),
			"Mask gives item 1 the length 4":           good.Masked(generic.Lengths([]int{1, 4})),
			"Mask gives item 1 the length -1":          good.Masked(generic.Lengths([]int8{1, -1})),
			"dst overlaps Mask":                        good.Masked(generic.MaskOf(dst[:6])),
		} {
			refuses(name, message, func() { api.call(c, dst, nil, b, side) })
		}
		refuses(name, "len(dst) is 7, want Count×", func() { api.call(c, out[:7], nil, good, side) })
		refuses(name, "len(dst) is 0, want Count×", func() { api.call(c, out[:0], nil, good, side) })
		refuses(name, "dst overlaps Data", func() { api.call(c, memory[1:][:n], nil, good, side) })

		if arg := map[string]string{"WeightedMean": "weights", "WeightedPowerMean": "weights", "SoftmaxPool": "scores", "InverseVarianceMean": "variances"}[name]; arg != "" {
			refuses(name, "len("+arg+") is 5, want Count×Len", func() { api.call(c, dst, nil, good, side[:5]) })
			refuses(name, "dst overlaps "+arg, func() { api.call(c, dst, nil, good, dst[:6]) })
		}
		if arg := map[string]string{"InverseVarianceMean": "variance", "InverseVariancePool": "weights", "MinErrorPool": "weights"}[name]; arg != "" {
			refuses(name, "len("+arg+") is 5, want Count×", func() { api.call(c, dst, second[:5], good, side) })
			refuses(name, arg+" overlaps dst", func() { api.call(c, dst, out[:m], good, side) })
			refuses(name, arg+" overlaps Data", func() { api.call(c, dst, data[:m], good, side) })
		}
		switch name {
		case "PowerMean", "WeightedPowerMean", "GeM", "LehmerMean":
			refuses(name, "p is NaN", func() { api.call(poolCall{name, math.NaN()}, dst, nil, good, side) })
		case "Softmax", "SoftmaxMean", "SoftArgmax", "SoftmaxPool":
			refuses(name, "temperature is NaN", func() { api.call(poolCall{name, math.NaN()}, dst, nil, good, side) })
			refuses(name, "temperature is -1", func() { api.call(poolCall{name, -1}, dst, nil, good, side) })
		}
	}
	refuses("GeM", "eps is -1", func() { api.geM(out[:8], good, 3, -1) })
	refuses("InverseVariancePool", "Dim is 1, want at least 2", func() { api.withWeightsOut["InverseVariancePool"](out[:1], nil, generic.Vector(data)) })

	dst, pair := out[:4], [][]F{data[:4], data[4:8]}
	refuses("MeanOf", "len(vectors[1]) is 3, want len(vectors[0]) = 4", func() { api.meanOf(dst, [][]F{data[:4], data[:3]}, nil) })
	refuses("MeanOf", "len(dst) is 3", func() { api.meanOf(dst[:3], pair, nil) })
	refuses("MeanOf", "len(weights) is 6, want len(vectors) = 2", func() { api.meanOf(dst, pair, side) })
	refuses("MeanOf", "dst overlaps vectors[1]", func() { api.meanOf(data[5:9], pair, nil) })
	refuses("MeanOf", "dst overlaps weights", func() { api.meanOf(dst, pair, dst[:2]) })
	refuses("GatherMean", "ids[1] is 6, outside the table's 6 rows", func() { api.gatherMean(dst, data, 4, []int{0, 6}, nil) })
	refuses("GatherMean", "ids[70] is -1, outside", func() { api.gatherMean(dst, data, 4, append(make([]int, 70), -1), nil) })
	refuses("GatherMean", "len(table) is 24, want a multiple of dim = 5", func() { api.gatherMean(dst, data, 5, nil, nil) })
	refuses("GatherMean", "len(dst) is 3, want dim = 4", func() { api.gatherMean(dst[:3], data, 4, nil, nil) })
	refuses("GatherMean", "len(weights) is 6, want len(ids) = 1", func() { api.gatherMean(dst, data, 4, []int{0}, side) })
	refuses("GatherMean", "dst overlaps table", func() { api.gatherMean(data[:4], data, 4, []int{1}, nil) })
	refuses("Normalize", "dim is 0, want at least 1", func() { api.normalize(out[:24], data, 0) })
	refuses("Normalize", "len(x) is 24, want a multiple of dim = 5", func() { api.normalize(out[:24], data, 5) })
	refuses("Normalize", "len(dst) is 4, want len(x) = 24", func() { api.normalize(dst, data, 4) })
	refuses("Normalize", "dst overlaps x", func() { api.normalize(memory[1:25], data, 4) })
}

func TestBatchRefusesBadShapes(t *testing.T) {
	x := make([]float32, 6)
	testkit.Panics(t, "kernels.Rows: len(x) is 6, want a multiple of length = 4", func() { kernels.Rows(x, 4) })
	testkit.Panics(t, "kernels.Rows: length is 0", func() { kernels.Rows(x, 0) })
	testkit.Panics(t, "kernels.Sequences: len(Data) is 6, want Count×Len×Dim = 8", func() { kernels.Sequences(x, 2, 2, 2) })
	testkit.Panics(t, "Batch.Kept: item is 2, outside Count = 2", func() { kernels.Rows(x, 3).Kept(2) })
}

func TestPoolingEmptyBatches(t *testing.T) { onBothPackages(t, testEmptyBatches, testEmptyBatches) }

func testEmptyBatches[F generic.Float](t *testing.T, api *poolAPI[F]) {
	for _, name := range batchPoolers {
		for _, b := range []generic.Batch[F]{{}, {Len: 3, Dim: 4}, {Count: 2, Dim: 1}, {Count: 2, Dim: 40}, {Count: 2, Len: 3}} {
			n, m := outputLens(name, b)
			got := api.call(poolCall{name, 2}, ripple[F](n), ripple[F](m), b, ripple[F](b.Count*b.Len))
			testkit.AllNear(t, got, make([]F, n), 0, 0)
		}
	}
	testkit.AllNear(t, api.meanOf(ripple[F](3), nil, nil), make([]F, 3), 0, 0)
	testkit.AllNear(t, api.meanOf(nil, [][]F{{}, {}}, nil), []F{}, 0, 0)
	testkit.AllNear(t, api.gatherMean(ripple[F](3), nil, 3, nil, nil), make([]F, 3), 0, 0)
	testkit.AllNear(t, api.normalize(nil, nil, 0), []F{}, 0, 0)
}

func TestPoolingInPlace(t *testing.T) { onBothPackages(t, testPoolingInPlace, testPoolingInPlace) }

func testPoolingInPlace[F generic.Float](t *testing.T, api *poolAPI[F]) {
	for _, dim := range []int{2, 19, 300} {
		fresh := func() []F {
			x := ripple[F](5 * dim)
			x[dim+1], x[3*dim] = 3e38, F(math.Inf(1))
			return x
		}
		for _, name := range batchPoolers {
			c, b, side := poolCall{name, 2.5}, generic.Sequences(fresh(), 5, 1, dim), ripple[F](5)
			want := api.call(c, nil, nil, b, side)
			testkit.AllNear(t, api.call(c, b.Data, nil, b, side), want, 0, 0)
		}
		x := fresh()
		want := api.normalize(nil, x, dim)
		testkit.AllNear(t, api.normalize(x, x, dim), want, 0, 0)

		vectors := slices.Repeat(slices.Collect(slices.Chunk(fresh(), dim)), 20)
		want = api.meanOf(nil, vectors, nil)
		testkit.AllNear(t, api.meanOf(vectors[1], vectors, nil), want, 0, 0)
	}
}

func TestPoolingDoesNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector empties sync.Pool at random")
	}
	defer kernels.SetThreads(kernels.SetThreads(1))
	onBothPackages(t, testPoolingAllocations, testPoolingAllocations)
}

func testPoolingAllocations[F generic.Float](t *testing.T, api *poolAPI[F]) {
	for _, shape := range [][3]int{{3, 50, 1}, {1, 5000, 1}, {2, 20, 3}, {2, 20, 300}, {1, 8, 8}, {1, 30, 40}} {
		b := generic.Sequences(ripple[F](shape[0]*shape[1]*shape[2]), shape[0], shape[1], shape[2])
		free := func(name string, call func()) {
			if n := testing.AllocsPerRun(3, call); n != 0 {
				t.Errorf("%s on %v allocates %v times", name, shape, n)
			}
		}
		side, keep := ripple[F](b.Count*b.Len), make([]int64, b.Count*b.Len)
		for i := range keep {
			keep[i] = int64(i % 3)
		}
		for _, name := range batchPoolers {
			if name == "InverseVariancePool" && b.Dim == 1 {
				continue
			}
			n, m := outputLens(name, b)
			dst, second := make([]F, n), make([]F, m)
			free(name, func() {
				api.call(poolCall{name, 2.5}, dst, second, b, side)
				api.call(poolCall{name, 3}, dst, nil, b.Masked(generic.MaskOf(keep)), side)
			})
		}
		dst, ids, vectors := make([]F, len(b.Data)), make([]int, len(side)), slices.Collect(slices.Chunk(b.Data, b.Dim))
		free("InverseVarianceMean", func() { api.inverseVariance(dst[:b.Count*b.Dim], nil, b, b.Data) })
		free("MeanOf", func() { api.meanOf(dst[:b.Dim], vectors, side) })
		free("GatherMean", func() { api.gatherMean(dst[:b.Dim], b.Data, b.Dim, ids, side) })
		free("Normalize", func() { api.normalize(dst, b.Data, b.Dim) })
	}
}
