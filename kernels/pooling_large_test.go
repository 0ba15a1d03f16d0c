package kernels_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// These shapes are cut into pieces, segments and carries that smaller ones never meet.
func TestLargeShapesAgreeWithGenericAtAnyThreadCount(t *testing.T) {
	defer func(least int64) { parallel.LeastWork = least }(parallel.LeastWork)
	parallel.LeastWork = 1
	defer kernels.SetThreads(kernels.SetThreads(1))
	shapes := [][3]int{{1, 5, 40000}, {2, 300, 1100}, {1, 70000, 3}, {40, 30, 40}, {1, 5000, 64}, {1, 2100, 1030}}
	if testing.Short() {
		shapes = shapes[:5]
	}
	for _, shape := range shapes {
		count, length, dim := shape[0], shape[1], shape[2]
		x, side := ripple[float32](count*length*dim), ripple[float32](count*length)
		keep, ids := make([]bool, len(side)), make([]uint32, len(side))
		for i := range keep {
			keep[i], ids[i] = i%length > 0 && i%101 != 3, uint32(i*7%len(ids))
		}
		b, vectors := kernels.Sequences(x, count, length, dim).Masked(kernels.MaskOf(keep)), slices.Collect(slices.Chunk(x, dim))
		both := func(f func(dst, second []float32, b kernels.Batch) []float32, n int) func() []float32 {
			return func() []float32 {
				second := make([]float32, n)
				return append(f(nil, second, b), second...)
			}
		}
		for name, call := range map[string]func() []float32{
			"MeanOf":              func() []float32 { return kernels.MeanOf(nil, vectors, nil) },
			"GatherMean":          func() []float32 { return kernels.GatherMean(nil, x, dim, ids, side) },
			"Normalize":           func() []float32 { return kernels.Normalize(nil, x[:min(len(x), 200000)/dim*dim], dim) },
			"Normalize whole":     func() []float32 { return kernels.Normalize(nil, x[:40000], 40000) },
			"InverseVariancePool": both(kernels.InverseVariancePool, len(side)),
			"MinErrorPool":        both(kernels.MinErrorPool, len(side)),
			"InverseVarianceMean": both(func(dst, variance []float32, b kernels.Batch) []float32 {
				return kernels.InverseVarianceMean(dst, variance, b, side)
			}, count*dim),
		} {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				testkit.UsePath(t, "generic")
				want := call()
				var first []float32
				for _, path := range slices.DeleteFunc(kernels.Paths(), func(path string) bool { return path == "generic" }) {
					testkit.UsePath(t, path)
					for _, threads := range []int{1, 3} {
						kernels.SetThreads(threads)
						if got := call(); first == nil {
							first = got
							testkit.AllNear(t, got, want, math.SmallestNonzeroFloat32, 2e-6)
						} else if !slices.Equal(got, first) {
							t.Errorf("%s on %d threads gives other bits", path, threads)
						}
					}
				}
			})
		}
	}
}

func TestNormalizeEdges(t *testing.T) { onBothPackages(t, testNormalizeEdges, testNormalizeEdges) }

func testNormalizeEdges[F generic.Float](t *testing.T, api *poolAPI[F]) {
	nan := math.NaN()
	pairs := []float64{3, -4, 0, 0, 1.8e38, 2.4e38, 3e-30, 4e-30, 0x3p-149, 0x4p-149, nan, 1, math.Inf(1), 1}
	units := []float64{0.6, -0.8, 0, 0, 0.6, 0.8, 0.6, 0.8, 0.6, 0.8, nan, nan, nan, 0}
	for _, widen := range []int{1, 3, 8, 25, 200, 1500} {
		var x, want []F
		for i := range 40 {
			at := 2 * i % len(pairs)
			for range widen {
				root := math.Sqrt(float64(widen))
				x, want = append(x, F(pairs[at]), F(pairs[at+1])), append(want, F(units[at]/root), F(units[at+1]/root))
			}
		}
		testkit.AllNear(t, api.normalize(nil, x, 2*widen), want, 0, 2e-6)
		testkit.AllNear(t, api.normalize(x, x, 2*widen), want, 0, 2e-6)
	}
}

func TestGatherMeanTakesAnyIndexType(t *testing.T) {
	table := ripple[float32](256)
	want := []float32{(table[200] + table[3]) / 2}
	testkit.OnEveryPath(t, func(t *testing.T) {
		testkit.AllNear(t, kernels.GatherMean(nil, table, 1, []uint8{200, 3}, nil), want, 0, 2e-6)
		testkit.AllNear(t, kernels.GatherMean(nil, table, 1, []int16{200, 3}, nil), want, 0, 2e-6)
		testkit.AllNear(t, kernels.GatherMean(nil, table, 1, []int32{200, 3}, nil), want, 0, 2e-6)
		testkit.AllNear(t, kernels.GatherMean(nil, table, 1, []uint64{200, 3}, nil), want, 0, 2e-6)
	})
}

func TestCombinedVariance(t *testing.T) {
	onBothPackages(t, testCombinedVariance, testCombinedVariance)
}

func testCombinedVariance[F generic.Float](t *testing.T, api *poolAPI[F]) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range [][3]float64{{1, 4, 0.8}, {0, 4, 0}, {inf, 4, 4}, {inf, inf, inf}, {inf, math.MaxFloat32, math.MaxFloat32}, {-1, 4, nan}, {2e-33, 8e-33, 1.6e-33}} {
		for _, at := range placements {
			b, shared := place[F](column{x: []float64{nan, 1}, side: c[:2]}, at)
			each, _ := place[F](column{x: c[:2]}, at)
			for _, variances := range [][]F{shared, each.Data} {
				variance := make([]F, b.Count*b.Dim)
				api.inverseVariance(nil, variance, b, variances)
				testkit.AllNear(t, variance, slices.Repeat([]float64{c[2] / float64(at.repeat)}, len(variance)), 0, 2e-6)
			}
		}
	}
}
