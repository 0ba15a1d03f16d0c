package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestThreads(t *testing.T) {
	defer SetLimit(SetLimit(3))
	if small, large := Threads(1000, 100), Threads(1<<30, 1000); small != 1 || large != 3 {
		t.Errorf("a small call gets %d threads and a large one %d, want 1 and 3", small, large)
	}
	if previous := SetLimit(0); previous != 3 {
		t.Errorf("the previous limit is %d, want 3", previous)
	}
	if got := Threads(1<<30, 1000); got != runtime.GOMAXPROCS(0) {
		t.Errorf("by default a large call gets %d threads, want GOMAXPROCS", got)
	}
}

func TestDoCoversEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 5, 1000} {
		for _, threads := range []int{2, 7} {
			visits := make([]atomic.Int32, n)
			Do(threads, n, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					visits[i].Add(1)
				}
			})
			for i := range visits {
				if got := visits[i].Load(); got != 1 {
					t.Fatalf("%d threads visit index %d of %d %d times", threads, i, n, got)
				}
			}
		}
	}
}

func TestDoPanicsOnTheCaller(t *testing.T) {
	var working atomic.Int32
	defer func() {
		if got := recover(); got != "broken" || working.Load() != 0 {
			t.Errorf("panic %v with %d ranges in progress, want broken and none", got, working.Load())
		}
	}()
	Do(4, 100, func(lo, hi int) {
		working.Add(1)
		defer working.Add(-1)
		runtime.Gosched()
		if lo <= 50 && 50 < hi {
			panic("broken")
		}
	})
}
