package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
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
