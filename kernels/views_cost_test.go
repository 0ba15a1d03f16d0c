package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func countAllocations(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector empties sync.Pool at random")
	}
	threads := kernels.SetThreads(1)
	t.Cleanup(func() { kernels.SetThreads(threads) })
}

func TestMakingAViewAllocatesNothing(t *testing.T) {
	x, bits, q, ids, stack := make([]float32, 8), make([]uint16, 8), make([]byte, 8), []int{1, 0}, make([]kernels.Values, 2)
	items := 0
	allocations := testing.AllocsPerRun(3, func() {
		stack[0], stack[1] = kernels.Float32(x), kernels.Int8(q, x[:2])
		items = kernels.Stack(stack).Split(kernels.Every(1)).Count +
			kernels.Lookup(kernels.Float16(bits), 4, ids).Split(kernels.Offsets(ids)).Count +
			kernels.BFloat16(q).Sequences(1, 2, 2).Masked(kernels.MaskOf(ids)).Split(kernels.Ranges(ids, ids)).Count
	})
	if allocations != 0 || items != 5 {
		t.Errorf("%v allocations and %d items, want 0 and 5", allocations, items)
	}
}

func TestNoKernelAllocatesOnAnyView(t *testing.T) {
	countAllocations(t)
	const positions = 48
	keep := make([]int32, positions)
	for i := range keep {
		keep[i] = int32((i + 1) % 7)
	}
	var batches []kernels.Batch
	for _, dim := range []int{2, 40} {
		_, views := viewsOf(rand.New(rand.NewPCG(1, 2)), positions, dim)
		for _, b := range views {
			masked := b.Masked(kernels.MaskOf(keep))
			batches = append(batches, b, masked.Split(kernels.Every(12)), b.Split(kernels.Offsets([]int32{4, 26, 48})), masked.Split(kernels.Ranges([]int{1, 30}, []int{17, 46})))
		}
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		eachBatchKernel(t, func(t *testing.T, _ string, call func(*batchCall)) {
			for i, b := range batches {
				c := newBatchCall(b, positions)
				if n := testing.AllocsPerRun(2, func() { call(c) }); n != 0 {
					t.Fatalf("view %d, of %d×%d×%d, allocates %v times", i, b.Count, b.Len, b.Dim, n)
				}
			}
		}, ".Fit", ".Init") // a search is too slow to repeat so often, and Init makes a state
	})
}

func TestScratchDoesNotGrowWithCount(t *testing.T) {
	countAllocations(t)
	const length, dim = 2, 2
	scratchOf := func(count int, call func(*batchCall), hasState bool) int {
		ids := make([]uint8, count*length)
		for i := range ids {
			ids[i] = uint8(i % 3)
		}
		table := kernels.Float16(kernels.ToFloat16[uint16](nil, ripple[float32](3*dim)))
		c := newBatchCall(kernels.Lookup(table, dim, ids).Split(kernels.Every(length)), len(ids))
		if hasState {
			call(c)
		}
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		runtime.GC() // twice, to empty the pools
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		call(c)
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	for _, path := range slices.Compact([]string{kernels.Paths()[0], "generic"}) {
		testkit.UsePath(t, path)
		eachBatchKernel(t, func(t *testing.T, name string, call func(*batchCall)) {
			hasState := strings.Contains(name, ".") && !strings.HasPrefix(name, "Attention")
			// Scratch may grow until a batch fills the blocks that a kernel works in.
			for count, few := 1<<12, scratchOf(1<<12, call, hasState); ; count *= 4 {
				many := scratchOf(4*count, call, hasState)
				if many <= few+count {
					return
				} else if count >= 1<<18 {
					t.Fatalf("on %s, %d items take %d bytes, and four times as many take %d", path, count, few, many)
				}
				few = many
			}
		}, ".Fit", ".Init")
	}
}

// TestEmptyJobsReturnAtOnce gives sizes that no loop could count up to before the test times out.
func TestEmptyBatchCannotExhaustMemory(t *testing.T) {
	const limit = "Count×Dim is 2000000000, above the limit of 268435456 values"
	for _, b := range []kernels.Batch{{Count: 2e9, Dim: 1}, {Count: 1, Dim: 2e9}} {
		testkit.Panics(t, limit+"; pass a dst", func() { kernels.Mean(nil, b) })
		testkit.Panics(t, limit+"; pass a dst", func() { kernels.MeanVariance(nil, nil, b, nil, 0) })
		a := kernels.NewPowerAccumulator(0)
		testkit.Panics(t, limit, func() { a.Add(b, nil) })
		a.Add(vectorOf(3), nil)
		testkit.AllNear(t, a.Mean(nil), []float32{3}, 0, 0)
	}
}

func TestEmptyJobsReturnAtOnce(t *testing.T) {
	const huge = min(1<<50, math.MaxInt)
	testkit.OnEveryPath(t, func(t *testing.T) {
		eachBatchKernel(t, func(t *testing.T, _ string, call func(*batchCall)) {
			for _, b := range []kernels.Batch{{Count: huge}, {Len: huge}, {Len: huge, Dim: 2}, kernels.Float16([]uint16{}).Sequences(huge, 0, 0)} {
				done := make(chan any)
				go func() {
					defer func() { done <- recover() }()
					call(newBatchCall(b, 0))
				}()
				select {
				case refusal := <-done:
					if refusal != nil && !strings.Contains(fmt.Sprint(refusal), "want at least two periods") {
						t.Errorf("%d×%d×%d: %v", b.Count, b.Len, b.Dim, refusal)
					}
				case <-time.After(10 * time.Second):
					panic(fmt.Sprintf("%s of %d×%d×%d is still running", t.Name(), b.Count, b.Len, b.Dim)) // which alone stops it
				}
			}
		})
	})
}

func TestTheGapsBetweenRangesAreNotCopied(t *testing.T) {
	countAllocations(t)
	const positions = 1 << 20
	x := tensorOf(positions, 2)
	b := kernels.Vector(x).Split(kernels.Ranges([]int{0, positions - 8}, []int{8, positions}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	requireSameBits(t, kernels.WeightedPowerMean(nil, b, x, math.Inf(1)), []float32{2, 2})
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > positions {
		t.Errorf("the maxima of 16 values took %d bytes", bytes)
	}
}
