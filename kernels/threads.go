package kernels

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/share"
)

var threadLimit atomic.Int64

// SetThreads sets the most goroutines that one call may use, and returns the previous limit.
// The default, 0, means GOMAXPROCS. Only calls long enough to gain use more than one,
// and no result depends on how many they use.
func SetThreads(n int) (previous int) {
	check.Func("kernels.SetThreads").AtLeast("n", n, 0)
	return int(threadLimit.Swap(int64(n)))
}

// cost is a rough time for one element on one core, in picoseconds.
type cost int64

// threadsFor says how many goroutines n elements deserve.
func threadsFor(n int, each cost) int {
	work := int64(n) * int64(each)
	if work < 2*share.Least {
		return 1
	}
	return limitThreads(work / share.Least)
}

func limitThreads(wanted int64) int {
	limit := threadLimit.Load()
	if limit == 0 {
		limit = int64(runtime.GOMAXPROCS(0))
	}
	return int(min(wanted, limit))
}

// inParallel covers [0, n) with calls of work(lo, hi) on several goroutines, the caller's among them.
// The ranges vary with the thread count, so results must not depend on them.
// A panic in work is raised again on the caller's goroutine, once all the others have ended.
//
// Its closure allocates: call it only when threads > 1.
func inParallel(threads, n int, work func(lo, hi int)) {
	const rangesPerThread = 8 // lets a thread that starts late take less
	step := max(1, n/(threads*rangesPerThread))
	var (
		next    atomic.Int64
		running sync.WaitGroup
		failure atomic.Pointer[any]
	)
	drain := func() {
		defer running.Done()
		defer func() {
			if r := recover(); r != nil {
				failure.CompareAndSwap(nil, &r)
			}
		}()
		for failure.Load() == nil {
			lo := next.Add(int64(step)) - int64(step)
			if lo >= int64(n) {
				return
			}
			work(int(lo), int(min(lo+int64(step), int64(n))))
		}
	}
	threads = max(1, min(threads, n))
	running.Add(threads)
	for range threads - 1 {
		go drain()
	}
	drain()
	running.Wait()
	if r := failure.Load(); r != nil {
		panic(*r)
	}
}
