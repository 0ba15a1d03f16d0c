package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"math"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// eventually retries until done, which the scheduler or the profiler may delay.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func TestProfileAndTraceSeeThroughKernels(t *testing.T) {
	x := kernels.Vector(filled[float32](1<<16, 2))
	eventually(t, "a sample inside PowerMean", func() bool {
		var profile, events bytes.Buffer
		if pprof.StartCPUProfile(&profile) != nil {
			t.Skip("already profiling")
		}
		defer pprof.StopCPUProfile()
		if trace.Start(&events) != nil {
			t.Skip("already tracing")
		}
		for start := time.Now(); time.Since(start) < 50*time.Millisecond; {
			testkit.AllNear(t, kernels.PowerMean(nil, x, 2.5), []float32{2}, 0, averaged)
		}
		pprof.StopCPUProfile()
		trace.Stop()
		unzipped, err := gzip.NewReader(&profile)
		if err != nil {
			t.Fatal(err)
		}
		samples, err := io.ReadAll(unzipped)
		if err != nil {
			t.Fatal(err)
		}
		// Where assembly runs, the stacks must lead from it back to the caller.
		inLoop := kernels.Path() == "generic" || bytes.Contains(samples, []byte("kernels_"+runtime.GOARCH+".s"))
		caller := []byte("kernels.PowerMean")
		return inLoop && bytes.Contains(samples, caller) && bytes.Contains(events.Bytes(), caller)
	})
}

func TestNoGoroutineOutlivesItsCall(t *testing.T) {
	before := runtime.NumGoroutine()
	eachKernel(t, func(t *testing.T, k *kernel) {
		p := k.problem(recipe{count: 8, length: 40, dim: 20})
		if _, err := k.on(kernels.Path(), 7, p, onHeap(0)); err != nil {
			t.Fatal(err)
		}
	})
	eventually(t, "the workers to end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestConcurrentCallsAgree(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *kernel) {
		r := recipe{count: 3, length: 70, dim: 20, values: positive, masking: holes}
		for _, p := range k.problems(append(k.onViews([]recipe{r}, 1), r)) {
			run := func() (results, error) { return k.call(p, onHeap(0)) }
			want, err := run()
			if err != nil {
				t.Fatal(err)
			}
			var callers sync.WaitGroup
			for range 4 {
				callers.Add(1)
				go func() {
					defer callers.Done()
					got, err := run()
					if err == nil {
						err = sameBits(got, want)
					}
					if err != nil {
						t.Error(err)
					}
				}()
			}
			callers.Wait()
		}
	})
}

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

// longCalls run over all of x, in place where they write as much as they read.
var longCalls = []struct {
	name string
	call func(x []float32)
}{
	{"Mean", func(x []float32) { kernels.Mean(nil, kernels.Vector(x)) }},
	{"MeanOfRows", func(x []float32) { kernels.Mean(nil, kernels.Rows(x, 64)) }},
	{"MeanOfChannels", func(x []float32) { kernels.Mean(nil, tokens(x)) }},
	{"MeanOf", func(x []float32) { kernels.MeanOf(x[:len(x)/2], [][]float32{x[:len(x)/2], x[len(x)/2:]}, nil) }},
	{"InverseVariancePool", func(x []float32) { kernels.InverseVariancePool(nil, nil, tokens(x)) }},
	{"MinErrorPool", func(x []float32) { kernels.MinErrorPool(nil, nil, tokens(x)) }},
	{"Attention", func(x []float32) { kernels.NewAttention(x[:128*512], nil, x[:128]).Pool(nil, nil, tokens(x)) }},
	{"MinErrorPoolOfWideRows", func(x []float32) { kernels.MinErrorPool(nil, nil, wideTokens(x[:1<<22])) }},
	{"AttentionOfWideRows", func(x []float32) { kernels.NewAttention(x[:1<<21], nil, x[:1]).Pool(nil, nil, wideTokens(x[:1<<24])) }},
	{"MeanOfOneBag", func(x []float32) { kernels.Mean(nil, kernels.Lookup(kernels.Float32(x), 512, make([]uint8, 1<<20))) }},
	{"MeanVariance", func(x []float32) { kernels.MeanVariance(nil, make([]float32, 512), tokens(x), nil, 1) }},
	{"ClipNorm", func(x []float32) { kernels.ClipNorm([][]float32{x}, inf) }},
	{"WeightedMeanBackward", func(x []float32) { kernels.WeightedMeanBackward(x, nil, tokens(x), nil, filled[float32](512, 1<<18)) }},
	{"GeMBackward", func(x []float32) { kernels.GeMBackward(nil, tokens(x), 3, 1e-6, filled[float32](512, 1)) }},
	{"PowerMean", func(x []float32) { kernels.PowerMean(nil, kernels.Vector(x), 2.5) }},
	{"Softmax", func(x []float32) { kernels.Softmax(x, kernels.Vector(x), 1) }},
	{"Normalize", func(x []float32) { kernels.Normalize(x, x, len(x)) }},
	{"EMAUpdate", func(x []float32) { kernels.EMAUpdate(x[:len(x)/2], x[len(x)/2:], 0.9) }},
	{"EMA", func(x []float32) { kernels.EMA(x, kernels.Vector(x), 0.9, kernels.FromFirst) }},
	{"EMAOfPadding", func(x []float32) {
		kernels.EMA(x, kernels.Vector(x).Masked(kernels.Lengths([]int{1000})), 0.9, kernels.FromFirst)
	}},
	{"TimedEMA", func(x []float32) { kernels.TimedEMA(x, kernels.Vector(x), nil, 10, kernels.Debiased) }},
	{"SMA", func(x []float32) { kernels.SMA(x, kernels.Vector(x), 20) }},
	{"WMA", func(x []float32) { kernels.WMA(x, tokens(x), 5000) }},
	{"Holt", func(x []float32) { (&kernels.Holt{Alpha: 0.5}).Smooth(x, tokens(x)) }},
}

func tokens(x []float32) kernels.Batch { return kernels.Sequences(x, 1, len(x)/512, 512) }

func wideTokens(x []float32) kernels.Batch { return kernels.Sequences(x, 1, len(x)>>21, 1<<21) }

// BenchmarkGC times runtime.GC while another goroutine makes calls on 512 MiB.
func BenchmarkGC(b *testing.B) {
	defer kernels.SetThreads(kernels.SetThreads(1))
	x := filled[float32](1<<27, 1.5)
	for _, long := range longCalls {
		b.Run(long.name, func(b *testing.B) {
			var stop atomic.Bool
			stopped := make(chan struct{})
			go func() {
				defer close(stopped)
				for !stop.Load() {
					long.call(x)
				}
			}()
			var worst time.Duration
			for b.Loop() {
				start := time.Now()
				runtime.GC()
				worst = max(worst, time.Since(start))
			}
			stop.Store(true)
			<-stopped
			b.ReportMetric(worst.Seconds()*1e3, "worst-ms")
		})
	}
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
