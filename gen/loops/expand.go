package loops

import (
	"unsafe"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

var Expand = define[loop.Expansion]("Expand", "moves the kept positions from Packed to their places in Spread. A masked one repeats the one before it.", func(b *simd.Builder) {
	// Both point past what is left to move.
	packed, spread := b.Pointer("Packed").As(simd.F32).At(1).Var(), b.Pointer("Spread").As(simd.F32).At(1).Var()
	// On AVX-512 a move would fill only a part of a register, and overlapping parts stall.
	if b.Lanes(simd.F32) <= moveWords {
		for _, words := range []int{1, 2, 4} {
			b.If(b.Arg("Words").Eq(b.Int(words)), func() {
				expandByTable(b, packed, spread, words)
				b.Return()
			})
		}
	}
	expandOneByOne(b, packed, spread)
})

const moveWords, moveSize = len(loop.Move{}.From), int(unsafe.Sizeof(loop.Move{}))

func expandByTable(b *simd.Builder, packed, spread simd.Ptr, words int) {
	kept, table := b.Cursor("Kept"), b.Pointer("Moves").As(simd.U8)
	b.Repeat(b.Arg("Bytes"), func() {
		moves := table.Add(kept.LoadInt().Times(words * moveSize))
		for i := range words {
			field := func(name string) simd.Ptr { return simd.FieldOf[loop.Move](moves.At(i*moveSize), name) }
			spread.Step(-moveWords)
			pick := simd.Part{}.Lookup(packed.Add(b.Int(0).Sub(field("Reach").LoadInt())))
			for lane := 0; lane < moveWords; lane += b.Lanes(simd.F32) {
				spread.At(lane).Store(pick(field("From").At(lane).Load()))
			}
			packed.Advance(b.Int(0).Sub(field("Kept").LoadInt()))
		}
		kept.Step(-1)
	})
}

// expandOneByOne copies the last packed position to each place, and goes on to the one before it if that place is kept.
// A branch on the mask would often be mispredicted.
func expandOneByOne(b *simd.Builder, packed, spread simd.Ptr) {
	lanes, words, kept := b.Lanes(simd.F32), b.Arg("Words"), b.Cursor("Kept")
	last, back, narrow := words.Plus(-lanes), words.Times(-1), b.Part(simd.F32, words, 0)
	// The last Vec overlaps the one before it, since some CPUs are slow to store a part. Two positions are the same or lie apart.
	copyPosition := func() {
		b.IfElse(last.AtLeast(0), func() {
			at := b.Int(0).Var()
			b.While(at.Less(last), func() {
				spread.Add(at).Store(packed.Add(at).Load())
				at.Step(lanes)
			})
			spread.Add(last).Store(packed.Add(last).Load())
		}, func() { narrow.Store(spread, narrow.Load(packed)) })
	}
	packed.Advance(back)
	b.Repeat(b.Arg("Bytes"), func() {
		flags := kept.LoadInt().Var()
		b.Repeat(b.Int(8), func() {
			spread.Advance(back)
			copyPosition()
			packed.Advance(flags.Shr(7).And(b.Int(1)).Mul(back))
			flags.Set(flags.Times(2))
		})
		kept.Step(-1)
	})
}
