package main

import (
	"maps"
	"regexp"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/kernels"
)

// A call of the table allocates its own arguments, so these tests count by the heap profile, which tells who allocated.

// These match a stack of calls, innermost first. A method may set up its state, but its engine may not allocate.
var (
	inFunction  = regexp.MustCompile(`(?m)/kernels(/f64)?\.[A-Z]\w*(\[\.\.\.\])?$`)
	inEngine    = regexp.MustCompile(`/internal/engine/`)
	setsUpState = regexp.MustCompile(`/kernels(/f64)?\.New|/internal/running\.|/internal/series\.(Init|initHolt)\[`)
)

// allocationsSoFar counts those that a kernel should not make, by their stack.
func allocationsSoFar() map[string]int64 {
	runtime.GC() // which brings the profile up to date
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*n+100)
	n, _ = runtime.MemProfile(records, true)
	counts := map[string]int64{}
	for _, record := range records[:n] {
		stack, frames := "", runtime.CallersFrames(record.Stack())
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			stack += "\n\t" + frame.Function
		}
		if (inFunction.MatchString(stack) || inEngine.MatchString(stack)) && !setsUpState.MatchString(stack) {
			counts[stack] += record.AllocObjects
		}
	}
	return counts
}

// allocationsOf makes the calls of each kernel until their scratch is there, and counts what the next round allocates.
func allocationsOf(t *testing.T, all []*kernel, problemsOf func(*kernel) []*problem) map[string]int64 {
	if race.Enabled {
		t.Skip("the race detector empties sync.Pool at random")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // each processor has scratch of its own
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 0
	before := allocationsSoFar()
	for _, k := range all {
		problems := problemsOf(k)
		for _, path := range kernels.Paths() {
			for _, runtime.MemProfileRate = range []int{0, 0, 1} {
				for _, p := range problems {
					if _, err := k.on(path, 1, p, onHeap(0)); err != nil {
						t.Fatalf("%v on %s: %v\n\t%v", k, path, err, p)
					}
				}
			}
			runtime.MemProfileRate = 0
		}
		runtime.GC()
	}
	after := allocationsSoFar()
	maps.DeleteFunc(after, func(place string, n int64) bool { return n == before[place] })
	return after
}

func TestNoKernelAllocates(t *testing.T) {
	places := allocationsOf(t, chosen(t), func(k *kernel) []*problem {
		recipes := []recipe{
			{count: 1, length: 300, dim: 1, values: positive},
			{count: 19, length: 7, dim: 1, values: centred, masking: holes, choice: 1},
			{count: 2, length: 21, dim: 19, values: positive, masking: holes, choice: 2},
			{count: 2, length: 70, dim: 3, values: fewSpecials, choice: 3},
			{count: 2, length: 5, dim: 40, values: draw.Huge, masking: draw.PaddedRight, choice: 4},
		}
		problems := k.problems(append(recipes, k.onViews(recipes, 1)...))
		for _, p := range problems {
			p.nilDst = false
		}
		return problems
	})
	for place := range places {
		t.Errorf("an allocation in%s", place)
	}
}

func TestAnAllocationIsSeen(t *testing.T) {
	places := allocationsOf(t, []*kernel{named("Mean")}, func(k *kernel) []*problem {
		p := k.problem(recipe{count: 1, length: 3, dim: 40})
		p.nilDst = true
		return []*problem{p}
	})
	if len(places) == 0 {
		t.Error("saw no allocation of a nil dst")
	}
}
