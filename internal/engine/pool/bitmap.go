package pool

import (
	"math/bits"
	"slices"

	"github.com/wavg/wavg/internal/loop"
)

// A bitmap has a bit for each position, and a word to spare.
type bitmap []uint64

func bitmapWords(positions int) int { return positions/64 + 2 }

// from is the bits from one on, for a loop.
func (m bitmap) from(bit int) loop.Bits { return loop.Bits{Kept: &m[0], First: bit} }

// aim points a loop at the values of n positions of fewer than minLanes channels, and at their bits from one on.
func (m bitmap) aim(at *loop.Masked, values *float32, bit, n, dim int) {
	at.Kept, at.First, at.Values, at.Len, at.Dim, at.LaneBits = &m[0], bit, values, n, dim, &laneBits[dim][0]
}

// count is how many of bits lo to hi are set.
func (m bitmap) count(lo, hi int) int {
	n := -bits.OnesCount64(m[lo>>6]&(1<<(lo&63)-1)) + bits.OnesCount64(m[hi>>6]&(1<<(hi&63)-1))
	for _, w := range m[lo>>6 : hi>>6] {
		n += bits.OnesCount64(w)
	}
	return n
}

// equal compares the first n bits.
func (m bitmap) equal(other bitmap, n int) bool {
	return slices.Equal(m[:n>>6], other[:n>>6]) && bits.TrailingZeros64(m[n>>6]^other[n>>6]) >= n&63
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
