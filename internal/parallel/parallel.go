// Package parallel decides how many goroutines a call deserves, and shares its work among them.
package parallel

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var limit atomic.Int64

// SetLimit sets the most goroutines that one call may use, 0 for GOMAXPROCS, and returns the previous limit.
func SetLimit(n int) (previous int) { return int(limit.Swap(int64(n))) }

// Cost is a rough time for one element on one core, in picoseconds.
type Cost int64

// SharesPerThread is how many equal shares it takes to keep threads evenly busy.
const SharesPerThread = 4

// LeastWork is the least work, in picoseconds, that pays for waking another thread.
// Only tests change it, to send small calls through the threaded code.
var LeastWork int64 = 150e6

// Threads says how many goroutines n elements deserve.
func Threads(n int, each Cost) int {
	work := int64(n) * int64(each)
	if work < 2*LeastWork {
		return 1
	}
	return limited(work / LeastWork)
}

// WorthSharing is the number of elements from which they deserve two goroutines.
func WorthSharing(each Cost) int { return int(2*LeastWork/int64(max(each, 1))) + 1 }

func limited(wanted int64) int {
	most := limit.Load()
	if most == 0 {
		most = int64(runtime.GOMAXPROCS(0))
	}
	return int(min(wanted, most))
}

// Do covers [0, n) with calls of work(lo, hi) on several goroutines, the caller's among them.
// The ranges vary with the thread count, so results must not depend on them.
//
// A panic in work is raised again on the caller's goroutine, once all the others have ended.
// So is a memory fault, if the caller has asked for that with debug.SetPanicOnFault.
//
// Its closure allocates: call it only when threads > 1.
func Do(threads, n int, work func(lo, hi int)) {
	const rangesPerThread = 8 // lets a thread that starts late take less
	step := max(1, n/(threads*rangesPerThread))
	var (
		next    atomic.Int64
		running sync.WaitGroup
		failure atomic.Pointer[any]
	)
	panicOnFault := debug.SetPanicOnFault(false) // the only way to read it; drain puts it back
	drain := func() {
		debug.SetPanicOnFault(panicOnFault)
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
