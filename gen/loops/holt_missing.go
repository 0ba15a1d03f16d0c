package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var MarkMissing = define[loop.Marking]("MarkMissing", "makes the values that are not kept Missing. A kept one that has those bits becomes another NaN.", func(b *simd.Builder) {
	x, kept, lanes := b.Cursor("X").As(simd.U32), b.Cursor("Kept").As(simd.U32), b.Lanes(simd.U32)
	missing, otherNaN := b.U32(loop.Missing).Var(), b.U32(loop.Missing-1).Var()
	b.Repeat(b.Arg("Groups"), func() {
		flags, own := kept.Splat(), b.Table(simd.U32, func(lane int) float64 { return float64(int(1) << lane) }).Var()
		b.Repeat(b.Int(loop.MarkGroup/lanes), func() {
			x.Store(flags.And(own).Eq(b.U32(0)).Select(missing, x.Load().Min(otherNaN)))
			own.Set(own.Shl(lanes))
			x.Step(lanes)
		})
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
