package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// These loops read float32 and work in float64, in which no product of the data overflows or underflows.
var (
	PreciseSums      = define[loop.PreciseSums]("PreciseSums", "writes x·x and x·y for each row, in float64.", preciseSums)
	NormalizeColumns = define[loop.NormalizeColumns]("NormalizeColumns", "normalises the vectors of X, or replaces them by the gradient of that, in float64.", normalizeColumns)
	PreciseMix       = define[loop.PreciseMix]("PreciseMix", "sets each row of Dst to (a·x + b·y)·c, in float64.", preciseMix)
)

func preciseSums(b *simd.Builder) {
	x, y, sums, dim := b.Cursor("X"), b.Cursor("Y"), b.Cursor("Sums"), b.Arg("Dim")
	w := skeleton.NewRowWalk(b, dim, simd.WideLanes, false)
	b.Repeat(b.Arg("Rows"), func() {
		squares, products := w.Sums(b.F64(0)), w.Sums(b.F64(0))
		w.Along(1, []simd.Ptr{x, y}, func(p []simd.Ptr, at skeleton.Step, _ int) {
			for i := range at.F64 {
				v := at.Widened(p[0], i)
				squares[i].Set(v.MulAdd(v, squares[i]))
				products[i].Set(v.MulAdd(at.Widened(p[1], i), products[i]))
			}
		})
		sums.StoreFirst(w.Total(squares))
		sums.At(1).StoreFirst(w.Total(products))
		sums.Step(2)
		x.Advance(dim)
		y.Advance(dim)
	})
}

// preciseMix rounds both products, so that equal and opposite ones leave exactly 0.
func preciseMix(b *simd.Builder) {
	dst, x, y, factors, dim := b.Cursor("Dst"), b.Cursor("X"), b.Cursor("Y"), b.Cursor("Factors"), b.Arg("Dim")
	w := skeleton.NewRowWalk(b, dim, b.Lanes(simd.F32), false)
	b.Repeat(b.Arg("Rows"), func() {
		ofX, ofY, ofSum := factors.Splat(), factors.At(1).Splat(), factors.At(2).Splat()
		w.Along(1, []simd.Ptr{dst, x, y}, func(p []simd.Ptr, at skeleton.Step, _ int) {
			half := func(i int) simd.Vec { return at.Widened(p[1], i).Mul(ofX).Add(at.Widened(p[2], i).Mul(ofY)).Mul(ofSum) }
			at.F32[0].Store(p[0], simd.Narrow(half(0), half(1)))
		})
		factors.Step(3)
		for _, p := range []simd.Ptr{dst, x, y} {
			p.Advance(dim)
		}
	})
}

// normalizeColumns has a vector in each lane. The gradient is (|x|²·dy − (x·dy)·x)/|x|³, with both products rounded as in preciseMix.
func normalizeColumns(b *simd.Builder) {
	first := b.Int(0).Var()
	eachChannel := func(body func(at func(name string) simd.Ptr)) {
		offset := first.Var()
		b.Repeat(b.Arg("Dim"), func() {
			body(func(name string) simd.Ptr { return b.Pointer(name).Add(offset) })
			offset.Set(offset.Add(b.Arg("Stride")))
		})
	}
	dot := func(x, y string) simd.Vec {
		sum := b.F64(0).Var()
		eachChannel(func(at func(string) simd.Ptr) { sum.Set(at(x).LoadWidened().MulAdd(at(y).LoadWidened(), sum)) })
		return sum
	}
	b.DoWhile(func() {
		squares := dot("X", "X")
		inverse := nonzero(squares).Keep(b.F64(1).Div(squares.Sqrt()))
		b.IfElse(b.IsNil("Dy"), func() {
			ordinary := squares.Greater(b.F64(loop.LeastSquares / 2)).And(squares.Less(b.F64(loop.MostSquares * 2)))
			b.Rarely(ordinary.Any(), func() { b.SetFlag("Ordinary") })
			eachChannel(func(at func(string) simd.Ptr) { simd.Part{}.StoreNarrowed(at("X"), at("X").LoadWidened().Mul(inverse)) })
		}, func() {
			along, cube := dot("X", "Dy"), inverse.Mul(inverse).Mul(inverse)
			eachChannel(func(at func(string) simd.Ptr) {
				simd.Part{}.StoreNarrowed(at("X"), at("Dy").LoadWidened().Mul(squares).Sub(at("X").LoadWidened().Mul(along)).Mul(cube))
			})
		})
		first.Step(b.Lanes(simd.F64))
	}, first.Less(b.Arg("Vectors")))
}
