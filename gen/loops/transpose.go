package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that lay short rows side by side, and back.
var (
	RowsToColumns = define[loop.Transposition]("RowsToColumns", "copies Rows into Columns.", func(b *simd.Builder) {
		eachSquare(b, func(s square) {
			rows, stride := make([]simd.Vec, b.Lanes(simd.F32)), b.Arg("Stride")
			for i := range rows {
				rows[i] = b.F32(0).Var()
			}
			s.eachRow(func(i int, row simd.Ptr) { rows[i].Set(s.part.Load(row)) })
			for _, column := range simd.Transpose(rows)[:s.positions] {
				s.columns.Store(column)
				s.columns = s.columns.Add(stride)
			}
		})
	})

	ColumnsToRows = define[loop.Transposition]("ColumnsToRows", "copies Columns back into Rows.", func(b *simd.Builder) {
		eachSquare(b, func(s square) {
			columns, stride := make([]simd.Vec, b.Lanes(simd.F32)), b.Arg("Stride")
			for i := range columns {
				if columns[i] = columns[0]; i < s.positions {
					columns[i], s.columns = s.columns.Load(), s.columns.Add(stride)
				}
			}
			rows := simd.Transpose(columns)
			s.eachRow(func(i int, row simd.Ptr) { s.part.Store(row, rows[i]) })
		})
	})
)

// A square is a Vec's worth of rows and of positions.
type square struct {
	eachRow   func(visit func(i int, row simd.Ptr)) // of those that there are
	part      simd.Part                             // of each row
	columns   simd.Ptr
	positions int // at most
}

// A last square of no more than sliver positions is written apart, which spares it the work on the others.
const sliver = 4

func eachSquare(b *simd.Builder, body func(square)) {
	lanes, stride, first := b.Lanes(simd.F32), b.Arg("RowStride"), b.Int(0).Var()
	b.DoWhile(func() {
		corner, columns := b.Pointer("Rows").Add(first.Mul(stride)).Var(), b.Pointer("Columns").Add(first).Var()
		rows, left := b.Arg("Count").Sub(first), b.Arg("Len").Var()
		ahead := corner.Add(stride.Times(2 * lanes)).Var()
		next := func(part simd.Part, positions int, full bool) {
			body(square{part: part, columns: columns, positions: positions, eachRow: func(visit func(int, simd.Ptr)) {
				for i, row := 0, corner; i < lanes; i, row = i+1, row.Add(stride) {
					if full {
						visit(i, row)
					} else {
						b.If(rows.AtLeast(i+1), func() { visit(i, row) })
					}
				}
			}})
			if full { // short rows are contiguous, so this prefetches the rows after the next square's
				for i := 0; i < lanes*positions; i += simd.WideLanes {
					ahead.At(i).Prefetch()
				}
				ahead.Step(lanes * positions)
			}
			corner.Step(lanes)
			columns.Advance(b.Arg("Stride").Times(lanes))
			left.Step(-lanes)
		}
		b.IfElse(rows.AtLeast(lanes), func() {
			b.While(left.AtLeast(lanes), func() { next(simd.Part{}, lanes, true) })
			if lanes > sliver {
				b.If(left.AtLeast(sliver+1), func() { next(b.Part(simd.F32, left, 0), lanes, true) })
			}
			b.If(left.AtLeast(1), func() { next(b.Part(simd.F32, left, 0), sliver, true) })
		}, func() {
			b.DoWhile(func() { next(b.Part(simd.F32, left, 0), lanes, false) }, left.AtLeast(1))
		})
		first.Step(lanes)
	}, first.Less(b.Arg("Count")))
}
