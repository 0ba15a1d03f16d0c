package loops

import (
	"unsafe"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var Compress = define[loop.Packing]("Compress", "moves the kept steps of Spread to Packed. It may overwrite values after them, up to where Spread ends.", func(b *simd.Builder) {
	packed, spread := b.Cursor("Packed"), b.Cursor("Spread")
	eachMove(b, 1, func(move simd.Ptr, permute func(to, from simd.Ptr)) {
		permute(packed, spread)
		packed.Advance(move.At(int(unsafe.Offsetof(loop.Move{}.Kept))).LoadInt())
		spread.Step(moveLanes)
	})
	eachStep(b, 1, packed, spread, func(copyStep func(to, from simd.Ptr)) { copyStep(packed, spread) })
})

var Expand = define[loop.Packing]("Expand", "undoes Compress, from the last step back. A missing step repeats the one before it.", func(b *simd.Builder) {
	packed, spread := b.Cursor("Packed"), b.Cursor("Spread")
	packed.Step(1)
	spread.Step(1)
	eachMove(b, -1, func(move simd.Ptr, permute func(to, from simd.Ptr)) {
		back := func(field uintptr) simd.Int { return b.Int(0).Sub(move.At(int(field)).LoadInt()) }
		spread.Step(-moveLanes)
		permute(spread, packed.Add(back(unsafe.Offsetof(loop.Move{}.Reach))))
		packed.Advance(back(unsafe.Offsetof(loop.Move{}.Kept)))
	})
	packed.Advance(b.Arg("Dim").Times(-1))
	spread.Advance(b.Arg("Dim").Times(-1))
	eachStep(b, -1, packed, spread, func(copyStep func(to, from simd.Ptr)) { copyStep(spread, packed) })
})

const moveLanes, moveSize = len(loop.Move{}.From), int(unsafe.Sizeof(loop.Move{}))

// eachMove goes through Kept in a direction, and gives body each move with the function that makes it.
// It leaves the loop if Dim has a table.
func eachMove(b *simd.Builder, direction int, body func(move simd.Ptr, permute func(to, from simd.Ptr))) {
	if b.Lanes(simd.F32) > moveLanes {
		return // a move would fill only a part of a register, and overlapping parts stall
	}
	for _, dim := range []int{1, 2, 4} {
		b.If(b.Arg("Dim").Eq(b.Int(dim)), func() {
			kept, table := b.Cursor("Kept"), b.Pointer("Moves")
			b.Repeat(b.Arg("Bytes"), func() {
				moves := table.Add(kept.LoadInt().Times(dim * moveSize))
				for i := range dim {
					move := moves.At(i * moveSize)
					body(move, func(to, from simd.Ptr) {
						pick := simd.Part{}.Lookup(from)
						for lane := 0; lane < moveLanes; lane += b.Lanes(simd.F32) {
							to.At(lane).Store(pick(move.At(lane).Load()))
						}
					})
				}
				kept.Step(direction)
			})
			b.Return()
		})
	}
}

// eachStep goes through the steps in a direction, and gives body the function that copies one.
// Missing steps are copied too, since a branch on their flags would often be mispredicted. Only a kept one moves packed on.
func eachStep(b *simd.Builder, direction int, packed, spread simd.Ptr, body func(copyStep func(to, from simd.Ptr))) {
	lanes, dim, kept := b.Lanes(simd.F32), b.Arg("Dim"), b.Cursor("Kept")
	last, stride, narrow := dim.Plus(-lanes), dim.Times(direction), b.Part(simd.F32, dim, 0)
	// The last Vec overlaps the one before it, since some CPUs are slow to store a part. Two steps are the same or lie apart.
	copyStep := func(to, from simd.Ptr) {
		b.IfElse(last.AtLeast(0), func() {
			at := b.Int(0).Var()
			b.While(at.Less(last), func() {
				to.Add(at).Store(from.Add(at).Load())
				at.Step(lanes)
			})
			to.Add(last).Store(from.Add(last).Load())
		}, func() { narrow.Store(to, narrow.Load(from)) })
	}
	b.Repeat(b.Arg("Bytes"), func() {
		flags, bit := kept.LoadInt().Var(), b.Int(1).Var()
		// Going forward the bit moves up through the flags. Going back, they move up through it.
		moving := bit
		if direction < 0 {
			bit.Set(b.Int(1 << 7))
			moving = flags
		}
		b.Repeat(b.Int(8), func() {
			body(copyStep)
			packed.Advance(flags.And(bit).Min(b.Int(1)).Mul(stride))
			spread.Advance(stride)
			moving.Set(moving.Times(2))
		})
		kept.Step(direction)
	})
}
