package read

import (
	"unsafe"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// The bitmaps in this file have a word to spare.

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

// SetPrefixes sets the first few bits of each of some items of one length, and clears the others.
// It takes every eighth item in one go: those start at the same bit of a byte, and none waits for the store before it.
func SetPrefixes(words []uint64, kept []int, length int) {
	clear(words[:len(kept)*length/64+2])
	for item := range min(len(kept), 8) {
		at, first := item*length>>3, uint64(1)<<(item*length&7)
		for i := uint(item); i < uint(len(kept)); i, at = i+8, at+length {
			n, offset := kept[i], at
			for ; n > loop.WordBits; n, offset = n-loop.WordBits, offset+loop.WordBits/8 {
				*wordAt(words, offset) |= (1<<loop.WordBits - 1) * first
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
