package read

import (
	"unsafe"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// The bitmaps in this file have a word to spare.

// ItemBits is KeptBits for a mask of either kind, and whole items of one length from first on. It takes as many as room has entries.
func ItemBits(path isa.Path, words []uint64, m *mask.Mask, first, length int, room []int) {
	if !mask.IsLengths(*m) {
		KeptBits(path, words, m, first*length, len(room)*length)
		return
	}
	mask.Integers(*m).CopyTo(room, first)
	SetPrefixes(words, room, length)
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

// Word is n bits of a bitmap from lo on, where n is at most loop.WordBits.
func Word(words []uint64, lo, n int) uint64 {
	return *wordAt(words, lo>>3) >> (lo & 7) & (1<<(n&63) - 1)
}

// wordAt points to the word that starts at a byte. Every SIMD path is little-endian.
func wordAt(words []uint64, offset int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(words)), offset))
}
