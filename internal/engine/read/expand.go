package read

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Expand undoes Compress in place: it moves the kept ones of positions lo to hi from the start of s to their places.
// A masked position repeats the one before it, so position lo must be kept.
func Expand[T view.Float](path isa.Path, s []T, dim int, kept mask.Bitmap, lo, hi int) {
	e := expansion[T]{s[:(hi-lo)*dim], dim, kept, lo, hi, kept.Count(lo, hi)}
	if wordsIn[T](dim) <= loopWords {
		// The loop takes the positions whose bits fill whole bytes.
		firstByte := lo + (kept.First-lo)&7
		e.byStretches(max(lo, hi-(hi-kept.First)&7))
		for e.end > firstByte && e.hasHoles() {
			e.byLoop(path, max(firstByte, e.end-scanLen))
		}
	}
	e.byStretches(lo)
}

// loopWords is the size of the largest position that is not worth a copy of its own.
const loopWords = 2 * lineWords

// An expansion goes from the last position to the first. Positions lo to end are still to do, and the first packed of s are their kept ones.
type expansion[T view.Float] struct {
	s               []T
	dim             int
	kept            mask.Bitmap
	lo, end, packed int
}

func (e *expansion[T]) hasHoles() bool { return e.packed < e.end-e.lo }

// byStretches goes back to a position by one copy for each hole, and one for each stretch between holes.
func (e *expansion[T]) byStretches(to int) {
	for e.end > to && e.hasHoles() {
		n := min(64, e.end-to)
		word := e.kept.Word(e.end-n, e.end) << (64 - n)
		for n > 0 {
			stretch := bits.LeadingZeros64(^word)
			moved := max(stretch, 1)
			e.end, n, word = e.end-moved, n-moved, word<<moved
			view.Copy(e.s[(e.end-e.lo)*e.dim:][:moved*e.dim], e.s[(e.packed-moved)*e.dim:][:moved*e.dim])
			e.packed -= stretch
		}
	}
}

// byLoop goes back to a position by a loop that does not branch on the mask.
func (e *expansion[T]) byLoop(path isa.Path, to int) {
	words := wordsIn[T](e.dim)
	lastWord := func(positions int) unsafe.Pointer { return unsafe.Pointer(&view.Cast[float32](e.s)[positions*words-1]) }
	wavg.On(path.Narrowed()).Expand(&loop.Expansion{
		Packed: lastWord(e.packed), Spread: lastWord(e.end - e.lo), Moves: unsafe.SliceData(moves()[words]),
		Kept: (*uint8)(unsafe.Add(unsafe.Pointer(&e.kept.Words[0]), (e.end-e.kept.First)/8-1)), Bytes: (e.end - to) / 8, Words: words,
	})
	e.packed, e.end = e.packed-e.kept.Count(to, e.end), to
}

// moves is loop.Expansion.Moves for each size of position.
var moves = sync.OnceValue(func() *[loopWords + 1][]loop.Move {
	var tables [loopWords + 1][]loop.Move
	for _, words := range []int{1, 2, 4} {
		for kept := range 256 {
			for first := 8 - 8/words; first >= 0; first -= 8 / words {
				tables[words] = append(tables[words], moveFor(kept>>first, words))
			}
		}
	}
	return &tables
})

// moveFor makes the Move of eight words whose positions have the low bits of kept.
func moveFor(kept, words int) (move loop.Move) {
	borrowed := words * (^kept & 1) // a first position that is masked repeats one from before the eight words
	n := 0
	for position := range len(move.From) / words {
		n += words * (kept >> position & 1)
		for word := range words {
			move.From[position*words+word] = uint8(borrowed + n - words + word)
		}
	}
	move.Kept, move.Reach = uint8(n), uint8(n+borrowed)
	return move
}
