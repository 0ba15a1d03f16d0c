package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that measure the spread of each position over its own channels.
var (
	RowDistances    = define[loop.RowDistances]("RowDistances", "adds up the distance from its first value, and the square of that, along each row, in float64.", rowDistances)
	ColumnDistances = define[loop.ColumnDistances]("ColumnDistances", "is RowDistances for rows that are laid side by side.", columnDistances)
)

func rowDistances(b *simd.Builder) {
	x, dim := b.Cursor("X"), b.Arg("Dim")
	sumsOut, squaresOut := b.Cursor("Sums"), b.Cursor("Squares")
	one := b.F64(1).Var()
	w := skeleton.NewRowWalk(b, dim, simd.WideLanes, false)
	b.Repeat(b.Arg("Rows"), func() {
		origin, _ := x.Splat().Widen()
		sums, squares := w.Sums(b.F64(0)), w.Sums(b.F64(0))
		w.Along(1, []simd.Ptr{x}, func(p []simd.Ptr, at skeleton.Step, _ int) {
			for i, s := range at.F64 {
				d := s.Part.Keep(at.Widened(p[0], i).Sub(origin))
				sums[i].Set(d.MulAdd(one, sums[i])) // the adders are busy widening and subtracting
				squares[i].Set(d.MulAdd(d, squares[i]))
			}
		})
		sumsOut.StoreFirst(w.Total(sums))
		squaresOut.StoreFirst(w.Total(squares))
		sumsOut.Step(1)
		squaresOut.Step(1)
		x.Advance(dim)
	})
}

func columnDistances(b *simd.Builder) {
	lanes, row := b.Lanes(simd.F64), b.Int(0).Var()
	b.DoWhile(func() {
		x := b.Pointer("X").Add(row).Var()
		origin, sum, squares := x.LoadWidened(), b.F64(0).Var(), b.F64(0).Var()
		b.Repeat(b.Arg("Dim").Plus(-1), func() {
			x.Advance(b.Arg("Stride"))
			d := x.LoadWidened().Sub(origin)
			sum.Set(sum.Add(d))
			squares.Set(d.MulAdd(d, squares))
		})
		store := func(part simd.Part) {
			part.Store(b.Pointer("Sums").Add(row), sum)
			part.Store(b.Pointer("Squares").Add(row), squares)
		}
		left := b.Arg("Rows").Sub(row)
		b.IfElse(left.AtLeast(lanes), func() { store(simd.Part{}) }, func() { store(b.Part(simd.F64, left, 0)) })
		row.Step(lanes)
	}, row.Less(b.Arg("Rows")))
}
