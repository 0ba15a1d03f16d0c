package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var MarkMissing = define[loop.Marking]("MarkMissing", "copies X, with Missing for the values that are not kept. A kept one that has those bits becomes another NaN.", func(b *simd.Builder) {
	dst, x, kept := b.Cursor("Dst").As(simd.U32), b.Cursor("X").As(simd.U32), b.Cursor("Kept").As(simd.U32)
	missing, otherNaN := b.U32(loop.Missing).Var(), b.U32(loop.Missing-1).Var()
	b.Repeat(b.Arg("Groups"), func() {
		flags := kept.Splat()
		for first := 0; first < loop.MarkGroup; first += b.Lanes(simd.U32) {
			own := b.Table(simd.U32, func(lane int) float64 { return float64(uint32(1) << (first + lane)) })
			dst.At(first).Store(flags.And(own).Eq(b.U32(0)).Select(missing, x.At(first).Load().Min(otherNaN)))
		}
		dst.Step(loop.MarkGroup)
		x.Step(loop.MarkGroup)
		kept.Step(1)
	})
})

// areMissing finds the lanes that were loop.Missing before they were widened.
func areMissing(x skeleton.Doubles) []simd.Cond {
	const addedBits = 52 - 23
	lanes := make([]simd.Cond, len(x))
	for i, v := range x {
		lanes[i] = v.As(simd.I64).Eq(v.Builder().I64(-1 << addedBits))
	}
	return lanes
}
