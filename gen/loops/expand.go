package loops

import (
	"unsafe"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var Expand = define[loop.Expansion]("Expand", "moves the kept steps from Packed to their places in Spread. A missing step repeats the one before it. Call it on AVX2 or NEON.", func(b *simd.Builder) {
	const moveWords, moveSize = len(loop.Move{}.From), int(unsafe.Sizeof(loop.Move{}))
	if b.Lanes(simd.F32) > moveWords {
		return // a move would fill only a part of a register, and overlapping parts stall
	}
	packed, spread := b.Pointer("Packed").As(simd.F32).At(1).Var(), b.Pointer("Spread").As(simd.F32).At(1).Var()
	kept, table := b.Cursor("Kept"), b.Pointer("Moves").As(simd.U8)
	makeMove := func(move simd.Ptr) {
		back := func(field string) simd.Int { return b.Int(0).Sub(simd.FieldOf[loop.Move](move, field).LoadInt()) }
		spread.Step(-moveWords)
		pick := simd.Part{}.Lookup(packed.Add(back("Reach")))
		for lane := 0; lane < moveWords; lane += b.Lanes(simd.F32) {
			spread.At(lane).Store(pick(simd.FieldOf[loop.Move](move, "From").At(lane).Load()))
		}
		packed.Advance(back("Kept"))
	}
	for _, words := range []int{1, 2, 4} {
		b.If(b.Arg("Words").Eq(b.Int(words)), func() {
			b.Repeat(b.Arg("Bytes"), func() {
				moves := table.Add(kept.LoadInt().Times(words * moveSize))
				for i := range words {
					makeMove(moves.At(i * moveSize))
				}
				kept.Step(-1)
			})
		})
	}
})
