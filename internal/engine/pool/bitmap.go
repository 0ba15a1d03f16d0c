package pool

import (
	"math/bits"
	"unsafe"

	"github.com/wavg/wavg/internal/loop"
)

// A bitmap has a bit for each position, and a word to spare.
type bitmap []uint64

func bitmapWords(positions int) int { return positions/64 + 2 }

// wordBits is how many bits one load of a bitmap is sure to get.
const wordBits = 56

// at points to the byte that holds a bit. Every SIMD path is little-endian.
func (m bitmap) at(bit int) *uint8 {
	return (*uint8)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(m)), bit>>3))
}

// from is the bits from one on, for a loop.
func (m bitmap) from(bit int) loop.Bits { return loop.Bits{Kept: m.at(bit), First: 1 << (bit & 7)} }

// word is n bits from lo on, where n is at most wordBits.
func (m bitmap) word(lo, n int) uint64 {
	return *(*uint64)(unsafe.Pointer(m.at(lo))) >> (lo & 7) & (1<<(n&63) - 1)
}

// isFull reports whether the first n bits are all set.
func (m bitmap) isFull(n int) bool {
	for _, w := range m[:n>>6] {
		if w != ^uint64(0) {
			return false
		}
	}
	return bits.TrailingZeros64(^m[n>>6]) >= n&63
}

// count is how many of bits lo to hi are set.
func (m bitmap) count(lo, hi int) int {
	n := -bits.OnesCount64(m[lo>>6]&(1<<(lo&63)-1)) + bits.OnesCount64(m[hi>>6]&(1<<(hi&63)-1))
	for _, w := range m[lo>>6 : hi>>6] {
		n += bits.OnesCount64(w)
	}
	return n
}

// countEach counts the bits of each of some items of one length.
func (m bitmap) countEach(counts []float64, length int) {
	if length > wordBits {
		for i := range counts {
			counts[i] = float64(m.count(i*length, (i+1)*length))
		}
		return
	}
	for i := range counts {
		counts[i] = float64(bits.OnesCount64(m.word(i*length, length)))
	}
}

// next is the first bit from lo on that is set. There must be one.
func (m bitmap) next(lo int) int {
	w := m[lo>>6] >> (lo & 63)
	for ; w == 0; w = m[lo>>6] {
		lo = (lo | 63) + 1
	}
	return lo + bits.TrailingZeros64(w)
}

// end is one past the last bit before hi that is set. There must be one.
func (m bitmap) end(hi int) int {
	w := m[hi>>6] & (1<<(hi&63) - 1)
	for ; w == 0; w = m[hi>>6] {
		hi -= 64
	}
	return hi&^63 + bits.Len64(w)
}

// setPrefixes sets the first few bits of each of some items of one length, and clears the others.
func (m bitmap) setPrefixes(kept []int, length int) {
	clear(m)
	for i, n := range kept {
		lo := i * length
		for ; n > wordBits; lo, n = lo+wordBits, n-wordBits {
			m.set(lo, wordBits)
		}
		m.set(lo, n)
	}
}

// set sets n bits from lo on, where n is at most wordBits.
func (m bitmap) set(lo, n int) {
	ones, pair := uint64(1)<<(n&63)-1, m[lo>>6:][:2]
	pair[0] |= ones << (lo & 63)
	pair[1] |= ones >> 1 >> (^lo & 63) // a shift by 64 − lo%64, in two steps that each stay below 64
}
