package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var (
	SumSquares    = define[loop.Normalize]("SumSquares", "sets Squares to Σx² of each row of X, in float32: keep Dim to 2,048.", sumSquares)
	AnyNonzero    = define[loop.AnyNonzero]("AnyNonzero", "sets Found if one of X is not ±0.", anyNonzero)
	DivideByNorms = define[loop.Normalize]("DivideByNorms", "sets each row of Dst to that of X over the root of its Squares.", divideByNorms)
)

func sumSquares(b *simd.Builder) {
	const ahead = 1024
	x, squares, dim, distant := b.Cursor("X"), b.Cursor("Squares"), b.Arg("Dim"), b.Arg("Distant").Var()
	eachRow := func(w skeleton.RowWalk, unroll int) {
		b.Repeat(b.Arg("Rows"), func() {
			ways := make([][]simd.Vec, unroll)
			for i := range ways {
				ways[i] = w.Sums(b.F32(0x1p-126)) // from 0, tiny squares would make slow subnormal sums
			}
			w.Along(unroll, []simd.Ptr{x}, func(p []simd.Ptr, at skeleton.Step, way int) {
				if way == 1 { // only the unrolled steps have this way
					b.If(distant.IsZero().Not(), func() { skeleton.Prefetch(p[0].At(ahead), unroll*simd.WideLanes) })
				}
				for i, sum := range ways[way] {
					v := at.F32[i].Load(p[0])
					sum.Set(v.MulAdd(v, sum))
				}
			})
			for ; len(ways) > 1; ways = ways[2:] {
				ways = append(ways, skeleton.AddEach(ways[0], ways[1]))
			}
			squares.StoreFirst(w.Total(ways[0]))
			squares.Step(1)
			x.Advance(dim)
		})
	}
	b.IfElse(dim.AtLeast(128),
		func() { eachRow(skeleton.NewRowWalk(b, dim, simd.WideLanes, false), 4) },
		func() { skeleton.ByRowLength(b, dim, func(w skeleton.RowWalk) { eachRow(w, 1) }) })
}

func anyNonzero(b *simd.Builder) {
	x := b.Cursor("X")
	skeleton.ElementwiseGroups(b, b.Len("X"), 8, []simd.Ptr{x}, func(group []skeleton.Slot) {
		bits := group[0].Load(x)
		for _, at := range group[1:] {
			bits = bits.Or(at.Load(x))
		}
		b.Rarely(nonzero(bits).Any(), func() {
			b.SetFlag("Found")
			b.Return()
		})
	})
}

func divideByNorms(b *simd.Builder) {
	squares, factors, rare := b.Cursor("Squares"), b.Cursor("Factors"), b.Int(0).Var()
	skeleton.ElementwiseGroups(b, b.Arg("Rows"), 1, []simd.Ptr{squares, factors}, func(group []skeleton.Slot) {
		one := b.F32(1)
		sum := group[0].Part.Select(squares.Load(), one)
		safe := sum.GreaterEq(sum.Const(loop.LeastSquares)).And(sum.LessEq(sum.Const(loop.MostSquares)))
		b.Rarely(safe.Not().Any(), func() { rare.Set(b.Int(1)) })
		factors.Store(safe.Keep(one.Div(safe.Select(sum, one).Sqrt())))
	})

	dst, x, factor, dim := b.Cursor("Dst"), b.Cursor("X"), b.Cursor("Factors"), b.Arg("Dim")
	eachRow := func(w skeleton.RowWalk, unroll int, divided func(x, by simd.Vec) simd.Vec) {
		b.Repeat(b.Arg("Rows"), func() {
			by := factor.Splat()
			w.Along(unroll, []simd.Ptr{dst, x}, func(p []simd.Ptr, at skeleton.Step, _ int) {
				for _, s := range at.F32 {
					s.Store(p[0], divided(s.Load(p[1]), by))
				}
			})
			factor.Step(1)
			dst.Advance(dim)
			x.Advance(dim)
		})
	}
	b.IfElse(rare.IsZero(), func() {
		skeleton.ByRowLength(b, dim, func(w skeleton.RowWalk) { eachRow(w, 4, simd.Vec.Mul) })
	}, func() {
		// A row whose factor is 0 is copied, with no arithmetic that its values could slow. If it is all zeros, that is its result.
		copied := b.F32(0).Var()
		skeleton.ByRowLength(b, dim, func(w skeleton.RowWalk) {
			eachRow(w, 2, func(x, by simd.Vec) simd.Vec {
				skipped := by.Eq(b.F32(0)).Keep(x)
				copied.Set(copied.Or(skipped))
				return x.Xor(skipped).Mul(by).Or(skipped)
			})
		})
		b.If(nonzero(copied).Any(), func() { b.SetFlag("Skipped") })
	})
}
