package kernels_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// viewsOf is the same positions, of values that every type holds exactly, in each kind of view.
func viewsOf(rng *rand.Rand, positions, dim int) (x []float32, views []kernels.Batch) {
	q, ids, stack := make([]int8, positions*dim), make([]int32, positions), make([]kernels.Values, positions)
	for i := range q {
		q[i] = int8(40 + rng.IntN(20))
		x = append(x, float32(q[i])/4)
	}
	var reversed []float32
	for i := range positions {
		ids[i], stack[i] = int32(positions-1-i), kernels.Float32(x[i*dim:][:dim])
		reversed = append(reversed, x[int(ids[i])*dim:][:dim]...)
	}
	return x, []kernels.Batch{
		kernels.Sequences(x, 1, positions, dim),
		kernels.Float16(kernels.ToFloat16[uint16](nil, x)).Sequences(1, positions, dim),
		kernels.Int8(q, []float32{0.25}).Sequences(1, positions, dim),
		kernels.Lookup(kernels.BFloat16(kernels.ToBFloat16[uint16](nil, reversed)), dim, ids),
		kernels.Stack(stack),
	}
}

func TestSeriesTakeRaggedViews(t *testing.T) {
	const positions = 700
	ragged := [2][]int{{2, 9, 9, 10, 14, 18, 22, 26, 30, 90}, {9, 9, 10, 14, 18, 22, 26, 30, 60, 690}}
	even := [2][]int{{1, 21, 41, 61, 81, 200, 220}, {21, 41, 61, 81, 101, 220, 240}}
	all := append(smootherKernels(), cumulativeKernel(), windowKernel(false, 3), windowKernel(true, 70), emaKernel(0.9, kernels.Debiased), emaKernel(0, kernels.FromZero))
	testkit.OnEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		for _, dim := range []int{1, 5} {
			x, views := viewsOf(rng, positions, dim)
			keep := make([]bool, positions)
			for i := range keep {
				keep[i] = rng.IntN(4) > 0
			}
			for _, k := range all {
				spans := ragged
				if strings.HasPrefix(k.name, "holtwinters") {
					spans = even
				}
				want := make([]float32, len(x))
				for item, lo := range spans[0] {
					hi := spans[1][item]
					k.run(want[lo*dim:hi*dim], kernels.Sequences(x[lo*dim:hi*dim], 1, hi-lo, dim).Masked(kernels.MaskOf(keep[lo:hi])))
				}
				for _, b := range views {
					b = b.Masked(kernels.MaskOf(keep)).Split(kernels.Ranges(spans[0], spans[1]))
					requireSameBits(t, k.run(tensorOf(len(x), -77), b), want)
					withEagerThreads(func() { requireSameBits(t, k.run(tensorOf(len(x), -77), b), want) })
				}
			}
		}
	})
	uneven := kernels.Vector(make([]float32, 5)).Split(kernels.Every(3))
	testkit.Panics(t, "item 1 has 2 steps and item 0 has 3", func() { (&kernels.HoltWinters{Period: 2}).Smooth(nil, uneven) })
}

func TestInitAndFitTakeViews(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		x, views := viewsOf(rand.New(rand.NewPCG(7, 8)), 30, 2)
		want := kernels.HoltWinters{Period: 3, Multiplicative: true}
		wantError := want.Fit(kernels.Sequences(x, 2, 15, 2))
		for i, b := range views {
			h := kernels.HoltWinters{Period: 3, Multiplicative: true}
			if got := h.Fit(b.Split(kernels.Every(15))); got != wantError || h.Alpha != want.Alpha || !slices.Equal(h.Season, want.Season) {
				t.Errorf("view %d gives %+v with the error %v, want %+v with %v", i, h, got, want, wantError)
			}
		}
	})
}

func TestSeriesDoNotAllocateOnViews(t *testing.T) {
	if race.Enabled {
		t.Skip("sync.Pool drops buffers under the race detector")
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		x, views := viewsOf(rand.New(rand.NewPCG(9, 10)), 60, 1)
		for _, b := range views {
			for _, length := range []int{1, 10} {
				b = b.Split(kernels.Every(length))
				all := []seriesKernel{windowKernel(false, 3), emaKernel(0.9, kernels.Debiased), {name: "TimedEMA", run: func(dst []float32, b kernels.Batch) []float32 {
					return kernels.TimedEMA(dst, b, nil, 3, kernels.Debiased)
				}}}
				for name, fresh := range smoothers() {
					all = append(all, seriesKernel{name: name, run: fresh().Smooth})
				}
				dst := make([]float32, len(x))
				for _, k := range all {
					if n := testing.AllocsPerRun(3, func() { k.run(dst, b) }); n != 0 {
						t.Errorf("%s, items of %d: %v allocations", k.name, length, n)
					}
				}
			}
		}
	})
}
