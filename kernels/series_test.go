package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// seriesKernel is a function of a whole batch, beside its definition on the kept steps of one channel.
type seriesKernel struct {
	name    string
	run     func(dst []float32, b kernels.Batch) []float32
	run64   func(dst []float64, b generic.Batch[float64]) []float64
	defined func(x []float64) (want, scale []float64)
}

func windowKernel(weighted bool, window int) seriesKernel {
	name, run, run64 := "SMA", kernels.SMA, generic.SMA[float64]
	if weighted {
		name, run, run64 = "WMA", kernels.WMA, generic.WMA[float64]
	}
	return seriesKernel{
		fmt.Sprint(name, window),
		func(dst []float32, b kernels.Batch) []float32 { return run(dst, b, window) },
		func(dst []float64, b generic.Batch[float64]) []float64 { return run64(dst, b, window) },
		func(x []float64) (want, scale []float64) {
			for t := range x {
				var sum, size, total float64
				weight := 1.0
				for _, v := range x[max(0, t+1-window) : t+1] {
					sum, size, total = sum+weight*v, size+weight*math.Abs(v), total+weight
					if weighted {
						weight++
					}
				}
				want, scale = append(want, sum/total), append(scale, size/total)
			}
			return want, scale
		},
	}
}

func cumulativeKernel() seriesKernel {
	return seriesKernel{"CumulativeMean", kernels.CumulativeMean, generic.CumulativeMean[float64], windowKernel(false, math.MaxInt).defined}
}

func emaKernel(decay float64, start kernels.Start) seriesKernel {
	return seriesKernel{
		fmt.Sprint("EMA", decay, start),
		func(dst []float32, b kernels.Batch) []float32 { return kernels.EMA(dst, b, decay, start) },
		func(dst []float64, b generic.Batch[float64]) []float64 { return generic.EMA(dst, b, decay, start) },
		func(x []float64) (want, scale []float64) {
			var sum, total, largest float64
			for t, v := range x {
				sum, total = decay*sum+(1-decay)*v, decay*total+(1-decay)
				if decay == 0 || t == 0 && start == kernels.FromFirst {
					sum = v
				}
				if start != kernels.Debiased {
					total = 1
				}
				if math.Abs(v) <= math.MaxFloat32 {
					largest = max(largest, math.Abs(v))
				}
				want, scale = append(want, sum/total), append(scale, largest)
			}
			return want, scale
		},
	}
}

func seriesKernels() []seriesKernel {
	all := []seriesKernel{cumulativeKernel(), emaKernel(0, kernels.FromZero), emaKernel(1e-300, kernels.Debiased)}
	for _, start := range []kernels.Start{kernels.FromFirst, kernels.FromZero, kernels.Debiased} {
		all = append(all, emaKernel(0.6, start), emaKernel(0.99999, start))
	}
	for _, window := range []int{1, 2, 3, 7, 20, 33, 4, 64, 131, math.MaxInt} {
		all = append(all, windowKernel(false, window), windowKernel(true, window))
	}
	return all
}

// expect applies the definition to every channel of every item. keep is Count×Len.
func (k seriesKernel) expect(b kernels.Batch, keep []bool) (want, scale []float64) {
	want, scale = make([]float64, len(b.Data)), make([]float64, len(b.Data))
	for lane := range b.Count * b.Dim {
		item, c := lane/b.Dim, lane%b.Dim
		var x []float64
		for t := item * b.Len; t < (item+1)*b.Len; t++ {
			if keep[t] {
				x = append(x, float64(b.Data[t*b.Dim+c]))
			}
		}
		y, size := k.defined(x)
		for t, seen := item*b.Len, 0; t < (item+1)*b.Len; t++ {
			if keep[t] {
				seen++
			}
			if seen > 0 {
				want[t*b.Dim+c], scale[t*b.Dim+c] = y[seen-1], size[seen-1]
			}
		}
	}
	return want, scale
}

// check holds the float64 API and every path to the definition, apart and in place, and the SIMD paths to the same bits.
func (k seriesKernel) check(t *testing.T, b kernels.Batch, keep []bool) {
	t.Helper()
	want, scale := k.expect(b, keep)
	compare := func(path string, got []float64, bound float64) {
		t.Helper()
		for i := range want {
			if !testkit.Near(got[i], want[i], bound*scale[i]+0x1p-126) {
				t.Fatalf("%s on %s, %d×%d×%d: value %d is %v, want %v", k.name, path, b.Count, b.Len, b.Dim, i, got[i], want[i])
			}
		}
	}
	wide := generic.Sequences(widened(b.Data), b.Count, b.Len, b.Dim).Masked(b.Mask)
	compare("float64", k.run64(wide.Data, wide), 1e-12)
	onSeriesPaths(t, k.name, b, k.run, func(path string, got []float32) { t.Helper(); compare(path, widened(got), 2e-6) })
}

// onSeriesPaths runs a kernel on every path. The bits must not change in place, with threads, or between SIMD paths.
func onSeriesPaths(t *testing.T, name string, b kernels.Batch, run func([]float32, kernels.Batch) []float32, check func(path string, got []float32)) {
	t.Helper()
	var first []float32
	for _, path := range kernels.Paths() {
		testkit.UsePath(t, path)
		got := run(slices.Repeat([]float32{-77}, len(b.Data)), b)
		check(path, got)
		inPlace := b
		inPlace.Data = slices.Clone(b.Data)
		withEagerThreads(func() { run(inPlace.Data, inPlace) })
		if !sameBits(got, inPlace.Data) {
			t.Fatalf("%s on %s, %d×%d×%d: other bits in place with threads", name, path, b.Count, b.Len, b.Dim)
		}
		if first == nil {
			first = got
		} else if path != "generic" && !sameBits(got, first) {
			t.Fatalf("%s on %s, %d×%d×%d: other bits than on the best path", name, path, b.Count, b.Len, b.Dim)
		}
	}
}

// seriesShapes reach lone steps, tails, unrolled bodies, later blocks and every way of laying channels on lanes.
var seriesShapes = [][3]int{
	{0, 3, 2}, {2, 0, 3}, {2, 3, 0}, {1, 1, 1}, {1025, 1, 1}, {70, 3, 1}, {5, 16, 1}, {9, 49, 1}, {2, 300, 1}, {3, 1, 5},
	{2, 141, 2}, {2, 141, 3}, {2, 70, 4}, {2, 140, 5}, {1, 37, 8}, {2, 37, 15}, {1, 140, 16}, {2, 45, 37}, {1, 9, 300},
}

// noisySeries is a batch around 10 that is unmasked, has holes, is padded on the left or has Lengths. Missing steps hold NaN.
func noisySeries(rng *rand.Rand, shape [3]int, masking int) (b kernels.Batch, keep []bool) {
	b = kernels.Sequences(make([]float32, shape[0]*shape[1]*shape[2]), shape[0], shape[1], shape[2])
	lengths := make([]int32, b.Count)
	for item := range lengths {
		n := rng.IntN(b.Len + 1)
		lengths[item] = int32(n)
		for t := range b.Len {
			keep = append(keep, [...]bool{true, rng.IntN(3) > 0, t >= n, t < n}[masking])
		}
	}
	for i := range b.Data {
		b.Data[i] = float32(math.NaN())
		if keep[i/b.Dim] {
			b.Data[i] = 8 + 4*rng.Float32()
		}
	}
	return b.Masked([...]kernels.Mask{{}, kernels.MaskOf(keep), kernels.MaskOf(keep), kernels.Lengths(lengths)}[masking]), keep
}

// seriesMaskings are those to try on a shape: all four, or with -short one that varies with the shape.
func seriesMaskings(shape [3]int) []int {
	if testing.Short() {
		return []int{(shape[1] + shape[2]) % 4}
	}
	return []int{0, 1, 2, 3}
}

func TestSeriesMatchTheirDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range seriesShapes {
		for _, masking := range seriesMaskings(shape) {
			b, keep := noisySeries(rng, shape, masking)
			for _, k := range seriesKernels() {
				k.check(t, b, keep)
			}
		}
	}
}

func TestSeriesAcrossManyBlocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, shape := range [][3]int{{1, 40000, 1}, {1, 9000, 3}, {1, 2100, 17}, {1, 40, 1100}, {900, 30, 1}} {
		b, keep := noisySeries(rng, shape, 0)
		for _, k := range []seriesKernel{
			windowKernel(false, 5), windowKernel(true, 20), windowKernel(true, 70),
			emaKernel(0.9, kernels.FromFirst), emaKernel(0.999, kernels.Debiased),
		} {
			k.check(t, b, keep)
		}
	}
}

func TestWindowsLongerThanAnAssemblyCall(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for _, c := range []struct{ dim, window int }{{1, 9003}, {2, 9003}, {11, 3100}, {1030, 35}} {
		b, _ := noisySeries(rng, [3]int{2, c.window * 5 / 2, c.dim}, 0)
		for _, k := range []seriesKernel{cumulativeKernel(), windowKernel(false, c.window), windowKernel(true, c.window)} {
			want := k.run64(nil, generic.Sequences(widened(b.Data), b.Count, b.Len, b.Dim))
			onSeriesPaths(t, k.name, b, k.run, func(_ string, got []float32) { testkit.AllNear(t, got, want, 0, 2e-7) })
		}
	}
}

func TestEveryShortWindowHoldsTheLargestFloat(t *testing.T) {
	x := slices.Repeat([]float32{math.MaxFloat32}, 200)
	for window := 1; window <= 70; window++ {
		for _, weighted := range []bool{false, true} {
			windowKernel(weighted, window).check(t, kernels.Vector(x), slices.Repeat([]bool{true}, len(x)))
		}
	}
}

func TestSeriesSpecialValues(t *testing.T) {
	inf, most := float32(math.Inf(1)), float32(math.MaxFloat32)
	rng := rand.New(rand.NewPCG(5, 6))
	for _, dim := range []int{1, 3, 18} {
		for _, special := range []float32{float32(math.NaN()), inf, -inf, 1e30} {
			b, keep := noisySeries(rng, [3]int{3, 280, dim}, 0)
			for item := range b.Count {
				b.Data[(item*b.Len+item*item*rng.IntN(70))*dim+rng.IntN(dim)] = special
			}
			for _, k := range seriesKernels() {
				k.check(t, b, keep)
			}
		}
		for _, values := range [][]float32{{most}, {most, -most, -most}, {2e-38, 3e-38}} {
			x := slices.Repeat(values, 150*dim/len(values))
			for _, k := range seriesKernels() {
				k.check(t, kernels.Sequences(x, 1, 150, dim), slices.Repeat([]bool{true}, 150))
			}
		}
	}
}

// laidOut repeats each value of a series over dim channels, after lead steps of 1.
func laidOut(x []float32, lead, dim int) kernels.Batch {
	data := slices.Repeat([]float32{1}, lead*dim)
	for _, v := range x {
		data = append(data, slices.Repeat([]float32{v}, dim)...)
	}
	return kernels.Sequences(data, 1, lead+len(x), dim)
}

func TestWindowsForget(t *testing.T) {
	nan := float32(math.NaN())
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			kernel  seriesKernel
			x, ends []float32
		}{
			{windowKernel(false, 2), []float32{1e30, 1e15, 0.1, 1, 2, 3, 4}, []float32{1.5, 2.5, 3.5}},
			{windowKernel(true, 2), []float32{1e20, 1, 2, 3, 4}, []float32{5. / 3, 8. / 3, 11. / 3}},
			{windowKernel(false, 3), []float32{0.1, 0.7, 1000.3, 0, 0, 0, 0}, []float32{0, 0}},
			{windowKernel(false, 2), []float32{1, 2, nan, 4, 5, 6}, []float32{1, 1.5, nan, nan, 4.5, 5.5}},
		} {
			for _, dim := range []int{1, 2, 19} {
				for _, lead := range []int{0, 5, 13, 62, 127, 4094} {
					got, want := c.kernel.run(nil, laidOut(c.x, lead, dim)), laidOut(c.ends, 0, dim).Data
					testkit.AllNear(t, got[len(got)-len(want):], want, 0, 2e-7)
				}
			}
		}
	})
}

func TestEMAStarts(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for start, want := range map[kernels.Start][]float32{
			kernels.FromFirst: {2, 3, 6, 3.5},
			kernels.FromZero:  {1, 2.5, 5.75, 3.375},
			kernels.Debiased:  {2, 10. / 3, 46. / 7, 3.6},
		} {
			for _, dim := range []int{1, 2, 19} {
				testkit.AllNear(t, kernels.EMA(nil, laidOut([]float32{2, 4, 9, 1}, 0, dim), 0.5, start), laidOut(want, 0, dim).Data, 0, 1e-7)
			}
		}
	})
}

func TestLongSeriesDoNotDrift(t *testing.T) {
	x := slices.Repeat([]float32{0.1}, 1<<18)
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 8} {
			for _, k := range []seriesKernel{
				cumulativeKernel(), windowKernel(false, 20001), windowKernel(true, 20001),
				emaKernel(0.99999, kernels.FromFirst), emaKernel(0.99999, kernels.Debiased), emaKernel(0.9, kernels.FromFirst),
			} {
				if got := k.run(nil, kernels.Sequences(x, 1, len(x)/dim, dim)); !slices.Equal(got, x) {
					t.Errorf("%s with Dim %d moves a constant", k.name, dim)
				}
			}
		}
	})
}

func TestFloat64SeriesKeepTheirRange(t *testing.T) {
	for _, dim := range []int{1, 2} {
		x := slices.Repeat([]float64{1.7e308}, 30*dim)
		for _, k := range []seriesKernel{cumulativeKernel(), windowKernel(false, 7), windowKernel(true, 7), emaKernel(0.9, kernels.Debiased)} {
			testkit.AllNear(t, k.run64(nil, generic.Sequences(x, 1, 30, dim)), x, 0, 1e-15)
		}
		frozen := slices.Repeat([]float64{3}, 30*dim)
		testkit.AllNear(t, generic.EMA(nil, generic.Sequences(frozen, 1, 30, dim), 0.9, generic.FromFirst), frozen, 0, 0)
	}
	opposed := generic.EMA(nil, generic.Vector([]float64{1.6e308, -1.6e308}), 0.75, generic.FromFirst)
	testkit.AllNear(t, opposed, []float64{1.6e308, 0.8e308}, 0, 1e-15)
}

func TestSeriesItemsAreIndependent(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, shape := range [][3]int{{70, 1, 1}, {50, 5, 1}, {20, 49, 1}, {17, 600, 1}, {6, 30, 3}} {
			b, _ := noisySeries(rng, shape, 0)
			for _, k := range slices.Concat(seriesKernels(), smootherKernels()) {
				var alone []float32
				for x := range slices.Chunk(b.Data, b.Len*b.Dim) {
					alone = append(alone, k.run(nil, kernels.Sequences(x, 1, b.Len, b.Dim))...)
				}
				if !sameBits(k.run(nil, b), alone) {
					t.Errorf("%s, %v: an item's bits depend on its batch", k.name, shape)
				}
			}
		}
	})
}

func TestSeriesDoNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("sync.Pool drops buffers under the race detector")
	}
	rng := rand.New(rand.NewPCG(9, 10))
	testkit.OnEveryPath(t, func(t *testing.T) {
		for i, shape := range [][3]int{{20, 300, 1}, {2, 300, 1}, {2, 40, 70}, {2, 40, 70}} {
			b, _ := noisySeries(rng, shape, i%2)
			dst := make([]float32, len(b.Data))
			all := seriesKernels()
			for name, fresh := range smoothers() {
				all = append(all, seriesKernel{name: name, run: fresh().Smooth})
			}
			for _, k := range all {
				if n := testing.AllocsPerRun(3, func() { k.run(dst, b) }); n != 0 {
					t.Errorf("%s, %v: %v allocations", k.name, shape, n)
				}
			}
		}
	})
}

func TestSeriesRefuseBadArguments(t *testing.T) {
	x, dst := []float32{1, 2, 3, 4}, make([]float32, 4)
	b := kernels.Vector(x)
	for want, call := range map[string]func(){
		"kernels.SMA: window is 0, want at least 1":                     func() { kernels.SMA(dst, b, 0) },
		"kernels.WMA: window is -1, want at least 1":                    func() { kernels.WMA(dst, b, -1) },
		"generic.WMA: window is 0":                                      func() { generic.WMA(dst, b, 0) },
		"kernels.EMA: decay is 1, want it in [0, 1)":                    func() { kernels.EMA(dst, b, 1, kernels.FromFirst) },
		"kernels.EMA: decay is NaN":                                     func() { kernels.EMA(dst, b, math.NaN(), kernels.FromFirst) },
		"kernels.EMA: start is 3":                                       func() { kernels.EMA(dst, b, 0.5, 3) },
		"kernels.CumulativeMean: len(dst) is 3, want Count×Len×Dim = 4": func() { kernels.CumulativeMean(dst[:3], b) },
		"kernels.SMA: dst overlaps Data":                                func() { kernels.SMA(x[1:], kernels.Vector(x[:3]), 2) },
	} {
		testkit.Panics(t, want, call)
		testkit.AllNear(t, slices.Concat(x, dst), []float32{1, 2, 3, 4, 0, 0, 0, 0}, 0, 0)
	}
}
