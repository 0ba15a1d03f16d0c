package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var Scale = define[loop.Scale]("Scale", "sets Dst = Factor·X.", scale)

func scale(b *simd.Builder) {
	dst, x := b.Cursor("Dst"), b.Cursor("X")
	factor := b.Field("Factor").Splat()
	skeleton.Elementwise(b, b.Arg("N"), 4, []simd.Ptr{dst, x}, func(at skeleton.Slot) { at.Store(dst, at.Load(x).Mul(factor)) })
}

var Scale64 = define[loop.Scale64]("Scale64", "sets Dst = Factor·X.", func(b *simd.Builder) {
	dst, x := b.Cursor("Dst"), b.Cursor("X")
	factor := b.Field("Factor").Splat()
	skeleton.EachDouble(b, b.Len("X"), []simd.Ptr{dst, x}, func(at skeleton.DoubleSlot) { at.F64.Store(dst, at.F64.Load(x).Mul(factor)) })
})
