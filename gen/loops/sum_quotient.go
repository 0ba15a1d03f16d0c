package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// SumQuotient finishes the weighted sum of a long item.
var SumQuotient = define[loop.SumQuotient]("SumQuotient", "writes Partial×Reciprocal to Dst.", sumQuotient)

func sumQuotient(b *simd.Builder) {
	dst, partial, reciprocal, least := b.Cursor("Dst"), b.Cursor("Partial"), b.Field("Reciprocal").Splat(), b.Field("Least").Splat()
	quotient := func(sum simd.Vec) simd.Vec {
		return sum.Abs().Less(least).Select(b.F64(math.NaN()), sum.Mul(reciprocal))
	}
	seen := b.F32(0).Var()
	skeleton.Elementwise(b, b.Len("Dst"), 1, []simd.Ptr{dst, partial}, func(at skeleton.Slot) {
		x := at.Part.Keep(simd.Narrow(quotient(partial.Load()), quotient(partial.At(b.Lanes(simd.F64)).Load())))
		seen.Set(seen.Or(x.Sub(x)))
		at.Store(dst, x)
	})
	b.Rarely(seen.IsNaN().Any(), func() { b.SetFlag("Rare") })
}
