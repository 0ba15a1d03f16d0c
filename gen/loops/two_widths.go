package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops between an array of float64 and one of float32.
var (
	NarrowFloats = define[loop.TwoWidths]("NarrowFloats", "rounds Wide to Narrow.", narrowFloats)
	Carry        = define[loop.TwoWidths]("Carry", "adds Narrow to Wide.", carry)
)

func narrowFloats(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), b.Lanes(simd.F32), false)
	w.Along(1, []simd.Ptr{b.Pointer("Wide"), b.Pointer("Narrow")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		at.F32[0].Store(p[1], simd.Narrow(at.F64[0].Load(p[0]), at.F64[1].Load(p[0])))
	})
}

func carry(b *simd.Builder) {
	w := skeleton.NewRowWalk(b, b.Arg("N"), b.Lanes(simd.F32), false)
	w.Along(1, []simd.Ptr{b.Pointer("Wide"), b.Pointer("Narrow")}, func(p []simd.Ptr, at skeleton.Step, _ int) {
		for i, s := range at.F64 {
			s.Store(p[0], s.Load(p[0]).Add(at.Widened(p[1], i)))
		}
	})
}
