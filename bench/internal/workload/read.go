package workload

import (
	"slices"
	"unsafe"

	"github.com/wavg/wavg/bench/internal/limit"
	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

const (
	bytesPerCall = 256 << 10 // assembly cannot be preempted
	bytesAhead   = 2048      // how far a prefetch leads the reading
)

// fastestRead times the reading of some ranges. Which way is fastest depends on the machine and on where
// the data lies, so it tries each loop on each SIMD path.
func fastestRead(ranges []byteRange) timing.Timer {
	calls := readCalls(ranges)
	var timers []timing.Timer
	for _, path := range slices.DeleteFunc(slices.Clone(isa.Supported()), func(p isa.Path) bool { return !p.SIMD() }) {
		loops := limit.On(path)
		for _, read := range []func(*loop.ReadRuns){loops.ReadInOrder, loops.ReadAhead, loops.ReadQuarters} {
			timers = append(timers, timing.Of(func() {}, func() {
				for i := range calls {
					read(&calls[i])
				}
			}))
		}
	}
	return timing.Fastest(timers)
}

// byteRange is memory that a job keeps alive, and that the garbage collector does not move.
type byteRange struct{ start, end int }

func rangeOf[E any](s []E) byteRange {
	start := int(uintptr(unsafe.Pointer(unsafe.SliceData(s))))
	return byteRange{start, start + len(s)*int(unsafe.Sizeof(s[0]))}
}

// inputRanges lists what a kernel must read: the mask, weights and ids, and the kept positions.
func inputRanges[F Float](d *Data[F]) []byteRange {
	ranges := []byteRange{rangeOf(d.Weights), rangeOf(d.Variances), rangeOf(d.IDs), d.maskMemory}
	values := rangeOf(d.Stored.Floats)
	switch {
	case d.Kernel.is(withTable):
		values = rangeOf(d.Table)
	case d.Type == Int8:
		values = rangeOf(d.Stored.Quants)
	case !d.Type.isFloat():
		values = rangeOf(d.Stored.Halves)
	}
	if d.Table == nil {
		ranges = append(ranges, rangeOf(d.Stored.Scales))
	}
	rowBytes, strideBytes := d.Dim*d.Type.Size(), d.width()*d.Type.Size()
	for position := range len(d.X) / d.width() {
		if d.Keep != nil && d.Keep[position] == 0 {
			continue
		}
		row := position
		if d.IDs != nil {
			row = int(d.IDs[position])
		}
		start, last := values.start+row*strideBytes, &ranges[len(ranges)-1]
		if start >= last.end && start-last.end < loop.LineBytes {
			last.end = start + rowBytes
		} else {
			ranges = append(ranges, byteRange{start, start + rowBytes})
		}
	}
	return ranges
}

// readCalls covers the ranges with runs of whole cache lines, which cannot reach into another page.
func readCalls(ranges []byteRange) (calls []loop.ReadRuns) {
	var runs []loop.Run
	for _, r := range ranges {
		for start := r.start &^ (loop.LineBytes - 1); start < r.end && r.start < r.end; start += bytesPerCall {
			lines := arith.DivideUp(min(r.end-start, bytesPerCall), loop.LineBytes)
			runs = append(runs, loop.Run{start, start + bytesAhead, lines / 4, lines % 4})
		}
	}
	pending := bytesPerCall
	for i, run := range runs {
		bytes := (4*run[2] + run[3]) * loop.LineBytes
		if bytes <= 2*bytesAhead { // a short run prefetches a later one
			runs[i][1] = runs[min(len(runs)-1, i+max(1, 2*bytesAhead/bytes))][0]
		}
		if pending >= bytesPerCall {
			calls, pending = append(calls, loop.ReadRuns{Runs: &runs[i][0]}), 0
		}
		calls[len(calls)-1].N++
		pending += bytes
	}
	return calls
}
