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
})

const moveLanes, moveSize = len(loop.Move{}.From), int(unsafe.Sizeof(loop.Move{}))

// eachMove goes through Kept in a direction, and gives body each move with the function that makes it.
func eachMove(b *simd.Builder, direction int, body func(move simd.Ptr, permute func(to, from simd.Ptr))) {
	var part simd.Part
	if b.Lanes(simd.F32) > moveLanes {
		part = b.Part(simd.F32, b.Int(moveLanes).Var(), 0)
	}
	for _, dim := range []int{1, 2, 4} {
		b.If(b.Arg("Dim").Eq(b.Int(dim)), func() {
			kept, table := b.Cursor("Kept"), b.Pointer("Moves")
			b.Repeat(b.Arg("Bytes"), func() {
				moves := table.Add(kept.LoadInt().Times(dim * moveSize))
				for i := range dim {
					move := moves.At(i * moveSize)
					body(move, func(to, from simd.Ptr) {
						pick := part.Lookup(from)
						for lane := 0; lane < moveLanes; lane += b.Lanes(simd.F32) {
							part.Store(to.At(lane), pick(move.At(lane).Load()))
						}
					})
				}
				kept.Step(direction)
			})
		})
	}
}
