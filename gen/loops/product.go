package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// The matrix products of Attention and of its gradients.
var (
	Product        = define[loop.Product]("Product", "sets C = Start + A·B.", product)
	PreciseProduct = define[loop.PreciseProduct]("PreciseProduct", "adds A·B to Sums, in float64.", preciseProduct)
)

func product(b *simd.Builder) {
	row := b.Int(0).Var()
	b.Repeat(b.Arg("Tiles"), func() {
		first := b.Int(0).Var()
		passes := func(strips int) {
			b.While(first.Less(b.Arg("Strips").Plus(1-strips).Var()), func() {
				productTile(b, row, first, strips)
				first.Step(strips)
			})
		}
		if b.Vecs(simd.F32) == 1 { // elsewhere one strip fills the registers
			passes(loop.ProductPass)
			passes(2)
		}
		passes(1)
		row.Step(loop.ProductTile)
	})
}

// productTile keeps one tile of rows by some strips of columns in registers.
// Each sum takes its products in order, so the bits do not depend on the shape of the block.
func productTile(b *simd.Builder, row, firstStrip simd.Int, strips int) {
	const tile, strip = loop.ProductTile, loop.ProductStrip
	lanes, vecs := b.Lanes(simd.F32), b.Vecs(simd.F32)
	eachSum := func(matrix string, visit func(r, register int, p simd.Ptr)) {
		stride := b.Arg(matrix + "Stride")
		p := b.Pointer(matrix).Add(row.Mul(stride).Add(firstStrip.Times(strip)))
		for r := range tile {
			for register := range strips * vecs {
				visit(r, register, p.At(register*lanes))
			}
			p = p.Add(stride)
		}
	}
	var sums [tile][]simd.Vec
	eachSum("Start", func(r, _ int, p simd.Ptr) { sums[r] = append(sums[r], p.Load().Var()) })

	rows := tileRows(b, b.Pointer("Offsets").Add(row))
	cursors := []simd.Ptr{b.Pointer("B").Add(firstStrip.Mul(b.Arg("Stride"))).Var()}
	for s := 1; s < strips; s++ {
		cursors = append(cursors, cursors[s-1].Add(b.Arg("Stride")).Var())
	}
	columns := func(register, step int) simd.Vec {
		return cursors[register/vecs].At(step*strip + register%vecs*lanes).Load()
	}
	left := b.Arg("Depth").Var()
	byLanes, most := lanes == 4, 4
	if fillsRegisters := vecs > 1 || strips == loop.ProductPass; fillsRegisters && !byLanes {
		most = 8 // on x86, stepping the cursors takes the turns of FMAs
	}
	for _, unroll := range []int{most, 1} {
		b.While(left.AtLeast(unroll), func() {
			if byLanes && unroll == lanes {
				addByLanes(sums[:], rows, columns, unroll)
			} else {
				addBySplats(sums[:], rows, columns, unroll)
			}
			for _, p := range rows {
				p.Step(unroll)
			}
			for _, p := range cursors {
				p.Step(unroll * strip)
			}
			left.Step(-unroll)
		})
	}
	eachSum("C", func(r, register int, p simd.Ptr) { p.Store(sums[r][register]) })
}

// tileRows makes a cursor for each row of A that a tile of offsets names.
func tileRows(b *simd.Builder, offsets simd.Ptr) (rows []simd.Ptr) {
	for r := range loop.ProductTile {
		rows = append(rows, b.Pointer("A").Add(offsets.At(r).LoadInt()).Var())
	}
	return rows
}

// addBySplats adds the products of some steps of the depth to the sums of each row.
func addBySplats(sums [][]simd.Vec, rows []simd.Ptr, columns func(register, step int) simd.Vec, steps int) {
	for step := range steps {
		w := make([]simd.Vec, len(sums[0]))
		for register := range w {
			w[register] = columns(register, step)
		}
		for r, row := range rows {
			x := row.At(step).Splat()
			for register, h := range sums[r] {
				h.Set(x.MulAdd(w[register], h))
			}
		}
	}
}

// addByLanes is addBySplats for one Vec of steps. It suits NEON, whose splats take the turns of its FMAs.
func addByLanes(sums [][]simd.Vec, rows []simd.Ptr, columns func(register, step int) simd.Vec, steps int) {
	x := make([]simd.Vec, len(rows))
	for r, row := range rows {
		x[r] = row.Load()
	}
	for step := range steps {
		for register := range sums[0] {
			w := columns(register, step)
			for r, h := range sums {
				h[register].Set(w.MulAddLane(x[r], step, h[register]))
			}
		}
	}
}

// preciseProduct takes as many columns at a time as two registers of float64 hold.
func preciseProduct(b *simd.Builder) {
	const strip = loop.ProductStrip
	half, column := b.Lanes(simd.F64), b.Int(0).Var()
	b.DoWhile(func() {
		rows, columns, memory := tileRows(b, b.Pointer("Offsets")), b.Pointer("B").Add(column).Var(), b.Field("Sums").Add(column)
		sums := make([]simd.Vec, 2*len(rows))
		for i := range sums {
			sums[i] = memory.At(i/2*strip + i%2*half).Load().Var()
		}
		b.Repeat(b.Arg("Depth"), func() {
			w := []simd.Vec{columns.LoadWidened(), columns.At(half).LoadWidened()}
			for r, row := range rows {
				x, _ := row.Splat().Widen()
				for i, sum := range sums[2*r:][:2] {
					sum.Set(x.MulAdd(w[i], sum))
				}
				row.Step(1)
			}
			columns.Step(strip)
		})
		for i, sum := range sums {
			memory.At(i/2*strip + i%2*half).Store(sum)
		}
		column.Step(2 * half)
	}, column.Less(b.Int(strip)))
}
