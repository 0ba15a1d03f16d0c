package main

import (
	"flag"
	"math"
	"runtime"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestOverflowingShapeIsRefused(t *testing.T) {
	const half = 1 << (math.MaxInt>>62*16 + 16) // its square wraps to 0
	for _, b := range []kernels.Batch{{Count: half, Len: half, Dim: 1}, {Count: 1, Len: half, Dim: half}, {Count: half, Dim: half}} {
		testkit.Panics(t, "overflows", func() { kernels.Mean(nil, b) })
		testkit.Panics(t, "overflows", func() { kernels.Softmax(nil, b, 1) })
		testkit.Panics(t, "overflows", func() { kernels.SMA(nil, b, 2) })
	}
}

func TestHugeWindowAllocatesLittle(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, b := range []kernels.Batch{kernels.Vector(filled[float32](90, 3)), kernels.Sequences(filled[float32](90, 3), 1, 5, 18)} {
			for _, window := range []int{1 << 28, math.MaxInt} {
				testkit.AllNear(t, kernels.SMA(nil, b, window), b.Data, 0, averaged)
				testkit.AllNear(t, kernels.WMA(nil, b, window), b.Data, 0, averaged)
			}
		}
		runtime.ReadMemStats(&after)
		if n := after.TotalAlloc - before.TotalAlloc; n > 1<<20 {
			t.Errorf("allocated %d bytes", n)
		}
	})
}

var giant = flag.Bool("giant", false, "test a slice of more than 2³¹ values, which takes 8 GiB")

func TestGiantSlice(t *testing.T) {
	if !*giant || math.MaxInt == math.MaxInt32 {
		t.Skip("needs -giant and a 64-bit machine")
	}
	n := min(1<<31+1<<12, math.MaxInt)
	x := make([]float32, n)
	for _, path := range kernels.Paths()[:max(1, len(simdPaths()))] {
		t.Run(path, func(t *testing.T) {
			testkit.UsePath(t, path)
			expect := func(got []float32, want ...float64) {
				t.Helper()
				testkit.AllNear(t, got[len(got)-len(want):], want, 0, averaged)
			}
			// All ones but the last value, which a 32-bit index would miss.
			reset := func(last float32) kernels.Batch {
				fill(x, 1)
				x[n-1] = last
				return kernels.Vector(x)
			}
			size, vector := float64(n), reset(1<<31)
			total := size - 1 + 1<<31
			expect(kernels.Mean(nil, vector), total/size)
			expect(kernels.Mean(nil, kernels.Rows(x, 1024)), 1, (1023+1<<31)/1024.0)
			expect(kernels.Mean(nil, kernels.Sequences(x, 1, n/64, 64)), 1, (size/64-1+1<<31)/(size/64))
			expect(kernels.Mean(nil, vector.Masked(kernels.Lengths([]int{n - 1}))), 1)
			expect(kernels.Max(nil, vector), 1<<31)
			expect(kernels.PowerMean(nil, vector, 2.5), math.Pow((size-1+math.Pow(1<<31, 2.5))/size, 0.4))
			expect(kernels.SoftArgmax(nil, vector, 1), size-1)
			expect(kernels.GatherMean(nil, x, 2, []int{0, n/2 - 1}, nil), 1, 1<<30)
			expect(kernels.CumulativeMean(x, vector), 1, total/size)
			expect(kernels.SMA(x, reset(21), 20), 1, 2)
			expect(kernels.EMA(x, reset(3), 0.5, kernels.FromFirst), 1, 2)
			expect(kernels.Debias(x, x, 0.5, 1), 2, 4)
		})
	}
}
