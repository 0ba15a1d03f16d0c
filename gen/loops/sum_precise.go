package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The float64 side of the weighted sum, where no product or sum of float32 can overflow or underflow.
var (
	PreciseSum  = define[loop.PreciseSum]("PreciseSum", "adds each row, times its weight, to Partial.", preciseSum)
	SumQuotient = define[loop.SumQuotient]("SumQuotient", "writes Partial×Reciprocal to Dst.", sumQuotient)
)

func preciseSum(b *simd.Builder) {
	half, column, partial, stride := b.Lanes(simd.F64), b.Cursor("X"), b.Cursor("Partial"), b.Arg("Stride")
	skeleton.ElementwiseGroups(b, b.Arg("Channels"), 4, []simd.Ptr{column, partial}, func(strip []skeleton.Slot) {
		sums := make([]simd.Vec, 2*len(strip))
		for i := range sums {
			sums[i] = partial.At(i * half).Load().Var()
		}
		row, weights := column.Var(), b.Cursor("Weights")
		add := func(weight simd.Vec) {
			for i, sum := range sums {
				sum.Set(widenedHalf(strip[i/2], row, i%2, half).MulAdd(weight, sum))
			}
		}
		b.Repeat(b.Arg("Rows"), func() {
			b.IfElse(b.IsNil("Weights"), func() { add(b.F64(1)) }, func() {
				unlessWeightless(b, weights, func(weight simd.Vec) {
					wide, _ := weight.Widen()
					add(wide.Eq(b.F64(0)).Select(b.F64(0x1p-500), wide)) // 0×Inf would be NaN
				})
				weights.Step(1)
			})
			row.Advance(stride)
		})
		for i, sum := range sums {
			partial.At(i * half).Store(sum)
		}
	})
}

// widenedHalf reads the first or the second half of a slot as float64.
func widenedHalf(at skeleton.Slot, p simd.Ptr, which, lanes int) simd.Vec {
	if at.Part.Whole() {
		return p.At(at.Offset + which*lanes).LoadWidened()
	}
	lo, hi := at.Load(p).Widen()
	return []simd.Vec{lo, hi}[which]
}

func sumQuotient(b *simd.Builder) {
	dst, partial, reciprocal := b.Cursor("Dst"), b.Cursor("Partial"), b.Field("Reciprocal").Splat()
	keeps, seen := b.Arg("KeepFinite").Splat(simd.I32).Greater(b.I32(0)), b.F32(0).Var()
	skeleton.Elementwise(b, b.Len("Dst"), 1, []simd.Ptr{dst, partial}, func(at skeleton.Slot) {
		x := simd.Narrow(partial.Load().Mul(reciprocal), partial.At(b.Lanes(simd.F64)).Load().Mul(reciprocal))
		x = at.Part.Keep(x.IsNaN().Select(b.F32(float32(math.NaN())), x)) // the targets make different NaNs
		seen.Set(seen.Or(x.Sub(x)))
		old := at.Load(dst)
		at.Store(dst, keeps.AndNot(vmath.NotFinite(old)).Select(old, x))
	})
	b.Rarely(seen.IsNaN().Any(), func() { b.Field("Rare").StoreInt(b.Int(1)) })
}
