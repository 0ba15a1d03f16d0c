package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var (
	StreamRead    = define[loop.Stream]("StreamRead", "reads one array.", streamRead(1))
	StreamRead2   = define[loop.Stream]("StreamRead2", "reads two arrays.", streamRead(2))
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

func streamRead(n int) func(*simd.Builder) {
	return func(b *simd.Builder) {
		seen := zeroVariables(b, loop.LimitStep/b.Lanes(simd.F32))
		stream(b, n, func(vector int, at []simd.Ptr) {
			for _, p := range at {
				seen[vector].Set(seen[vector].Or(p.Load()))
			}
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
	chains := zeroVariables(b, min(loop.PeakChains*b.Parts(simd.F32), b.Registers*3/4))
	factor := b.F32(1).Var()
	b.Repeat(b.Arg("Rounds"), func() {
		for i := range loop.PeakChains * b.Parts(simd.F32) {
			chain := chains[i%len(chains)]
			chain.Set(factor.MulAdd(factor, chain))
		}
	})
	sink(b, chains)
}

func zeroVariables(b *simd.Builder, n int) []simd.Vec {
	variables := make([]simd.Vec, n)
	for i := range variables {
		variables[i] = b.F32(0).Var()
	}
	return variables
}

func sink(b *simd.Builder, values []simd.Vec) {
	for _, v := range values {
		b.Field("Sink").StoreFirst(v)
	}
}
