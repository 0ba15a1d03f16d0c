package read

import (
	"math/bits"
	"unsafe"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// This file is what the engines used before kept.go and reader.go. It goes with its last caller.

// ItemBits is KeptBits for a mask of either kind, and items of one length that follow each other from first on.
// It takes as many as room has entries.
func ItemBits(path isa.Path, words []uint64, b *view.Batch[float32], first int, room []int) {
	lo, hi := b.Span(first)
	if !mask.IsLengths(b.Mask) {
		KeptBits(path, words, &b.Mask, lo, len(room)*(hi-lo))
		return
	}
	mask.Integers(b.Mask).CopyTo(room, first)
	SetPrefixes(words, room, hi-lo)
}

// wordBits is how many bits one store is sure to reach, wherever they start.
const wordBits = 56

// SetPrefixes sets the first few bits of each of some items of one length, and clears the others.
// It takes every eighth item in one go: those start at the same bit of a byte, and none waits for the store before it.
func SetPrefixes(words []uint64, kept []int, length int) {
	clear(words[:len(kept)*length/64+2])
	for item := range min(len(kept), 8) {
		at, first := item*length>>3, uint64(1)<<(item*length&7)
		for i := uint(item); i < uint(len(kept)); i, at = i+8, at+length {
			n, offset := kept[i], at
			for ; n > wordBits; n, offset = n-wordBits, offset+wordBits/8 {
				*wordAt(words, offset) |= (1<<wordBits - 1) * first
			}
			*wordAt(words, offset) |= (1<<(n&63) - 1) * first
		}
	}
}

// Word is n bits of a bitmap from lo on, or 64 if n is more.
func Word(words []uint64, lo, n int) uint64 {
	at := uint(lo)
	return (words[at/64]>>(at%64) | words[at/64+1]<<1<<(^at%64)) & (1<<uint(n) - 1)
}

// wordAt points to the word that starts at a byte. Every SIMD path is little-endian.
func wordAt(words []uint64, offset int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(words)), offset))
}

// BitmapLen is how many positions a Bitmap covers.
const BitmapLen = 128

// A Bitmap has a bit for each of some positions, the first in the lowest bit of Low.
type Bitmap struct{ Low, High uint64 }

// Count is how many bits are set.
func (m Bitmap) Count() int { return bits.OnesCount64(m.Low) + bits.OnesCount64(m.High) }

// First is the lowest bit that is set, or BitmapLen.
func (m Bitmap) First() int {
	if m.Low == 0 {
		return 64 + bits.TrailingZeros64(m.High)
	}
	return bits.TrailingZeros64(m.Low)
}

// End is one past the highest bit that is set, or 0.
func (m Bitmap) End() int {
	if m.High == 0 {
		return bits.Len64(m.Low)
	}
	return 64 + bits.Len64(m.High)
}

// List writes first + i for each bit i that is set, in order.
func (m Bitmap) List(dst []int, first int) {
	n := 0
	for half, word := range [...]uint64{m.Low, m.High} {
		for ; word != 0; word &= word - 1 {
			dst[n] = first + 64*half + bits.TrailingZeros64(word)
			n++
		}
	}
}

// ShortKept scans n flags of a mask, from flag lo on. n is at most BitmapLen.
func ShortKept(path isa.Path, m *mask.Mask, lo, n int) Bitmap {
	var words [4]uint64
	scanFlags(path, words[:], m, lo, n)
	return Bitmap{words[0] & (1<<uint(n) - 1), words[1] & (1<<uint(max(n-64, 0)) - 1)}
}

// KeptBits is ShortKept for any number of flags.
func KeptBits(path isa.Path, words []uint64, m *mask.Mask, lo, n int) {
	scanFlags(path, words, m, lo, n)
}

// Trim finds the run of positions lo to hi in a mask of flags, and whether it has no holes.
func Trim(path isa.Path, m *mask.Mask, lo, hi int) (first, end int, solid bool) {
	run := runOfFlags(path, m, lo, hi)
	return run.Lo, run.Hi, !run.HasHoles()
}

// AreOnes reports whether a mask of flags keeps all of positions lo to hi.
func AreOnes(path isa.Path, m *mask.Mask, lo, hi int) bool {
	return runOfFlags(path, m, lo, hi).Kept == hi-lo
}

// Flags finds the padding in a mask of flags.
type Flags struct{ mask mask.Mask }

// Start readies f for a mask of flags.
func (f *Flags) Start(_ isa.Path, m *mask.Mask, _ bool) { f.mask = *m }

// First is the first kept position from lo on, or hi.
func (f *Flags) First(lo, hi int) int {
	if first := mask.Between(f.mask, lo, hi).First(); first >= 0 {
		return lo + first
	}
	return hi
}

// End is one past the last kept position before hi, or lo.
func (f *Flags) End(lo, hi int) int { return lo + mask.Between(f.mask, lo, hi).Last() + 1 }
