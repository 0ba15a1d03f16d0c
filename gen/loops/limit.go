package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var (
	ReadInOrder   = define[loop.ReadRuns]("ReadInOrder", "reads each run from start to end.", readRuns(1, false))
	ReadAhead     = define[loop.ReadRuns]("ReadAhead", "reads each run, and prefetches as much at its Ahead.", readRuns(1, true))
	ReadQuarters  = define[loop.ReadRuns]("ReadQuarters", "reads the four quarters of each run side by side.", readRuns(4, false))
	StreamCopy    = define[loop.Stream]("StreamCopy", "reads one array and writes another.", streamStore(1, false))
	StreamUpdate  = define[loop.Stream]("StreamUpdate", "reads one array and updates another.", streamStore(1, true))
	StreamUpdate2 = define[loop.Stream]("StreamUpdate2", "reads one array and updates two.", streamStore(2, true))
	StreamUpdate3 = define[loop.Stream]("StreamUpdate3", "reads one array and updates three.", streamStore(3, true))
	Peak          = define[loop.Peak]("Peak", "does nothing but multiply-adds.", peak)
)

// stream calls body for each vector of n arrays, with a pointer into each.
func stream(b *simd.Builder, n int, body func(vector int, at []simd.Ptr)) {
	arrays := make([]simd.Ptr, n)
	for i := range arrays {
		arrays[i] = b.Field("Arrays").At(i).LoadInt().Ptr(simd.F32).Var()
	}
	b.Repeat(b.Arg("Rounds"), func() {
		for vector := range loop.LimitStep / b.Lanes(simd.F32) {
			var at []simd.Ptr
			for _, array := range arrays {
				at = append(at, array.At(vector*b.Lanes(simd.F32)))
			}
			body(vector, at)
		}
		for _, array := range arrays {
			array.Step(loop.LimitStep)
		}
	})
}

// readRuns reads each run at so many places at once, four cache lines in a round.
func readRuns(places int, prefetch bool) func(*simd.Builder) {
	const linesInRound, lineValues = 4, loop.LineFloats
	return func(b *simd.Builder) {
		vectors := lineValues / b.Lanes(simd.F32)
		seen, run := zeroVariables(b, linesInRound*vectors), b.Cursor("Runs")
		b.Repeat(b.Arg("N"), func() {
			field := func(i int) simd.Int { return run.At(i).LoadInt() }
			at, ahead := field(0).Ptr(simd.F32).Var(), field(1).Ptr(simd.F32).Var()
			read := func(line int, from simd.Ptr, offset int) {
				if prefetch {
					ahead.At(offset).Prefetch()
				}
				for v, held := range seen[line*vectors:][:vectors] {
					held.Set(held.Or(from.At(offset + v*b.Lanes(simd.F32)).Load()))
				}
			}
			cursors, stride := []simd.Ptr{at}, linesInRound/places*lineValues
			for i := 1; i < places; i++ {
				cursors = append(cursors, cursors[i-1].Add(field(2).Times(stride)).Var())
			}
			b.Repeat(field(2), func() {
				for line := range linesInRound {
					read(line, cursors[line%places], line/places*lineValues)
				}
				for _, cursor := range cursors {
					cursor.Step(stride)
				}
				ahead.Step(stride)
			})
			rest := cursors[places-1]
			b.Repeat(field(3), func() {
				read(0, rest, 0)
				rest.Step(lineValues)
				ahead.Step(lineValues)
			})
			run.Step(len(loop.Run{}))
		})
		sink(b, seen)
	}
}

func streamStore(n int, update bool) func(*simd.Builder) {
	return func(b *simd.Builder) {
		stream(b, 1+n, func(_ int, at []simd.Ptr) {
			x := at[0].Load()
			for _, p := range at[1:] {
				if update {
					p.Store(x.Xor(p.Load()))
				} else {
					p.Store(x)
				}
			}
		})
	}
}

func peak(b *simd.Builder) {
	// Each chain has a register, and there must be enough to hide the latency of every pipe.
	chains := zeroVariables(b, min(loop.PeakChains*b.Vecs(simd.F32), b.Registers*3/4))
	factor := b.F32(1).Var()
	b.Repeat(b.Arg("Rounds"), func() {
		for i := range loop.PeakChains * b.Vecs(simd.F32) {
			chain := chains[i%len(chains)]
			chain.Set(factor.MulAdd(factor, chain))
		}
	})
	sink(b, chains)
}

func sink(b *simd.Builder, values []simd.Vec) {
	for _, v := range values {
		b.Field("Sink").StoreFirst(v)
	}
}
