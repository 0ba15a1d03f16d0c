package mask

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// This file reads masks of flags in plain Go. Package read has the same in vector code.

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func elements[W unsigned](m *Mask) []W { return unsafe.Slice((*W)(m.data), m.len) }

// Layout gives the size of a flag in bytes, and which of its bits matter: all but a float's sign. A mask of bits has neither.
func Layout(m Mask) (size int, significant uint64) {
	size = int(m.form.size)
	significant = ^uint64(0) >> (64 - 8*size)
	if m.form.number.float {
		significant >>= 1
	}
	return size, significant
}

// A test keeps a flag whose significant bits, as a number, are from least to least + span.
type test[W unsigned] struct{ significant, least, span W }

func testOf[W unsigned](m *Mask) test[W] {
	_, significant := Layout(*m)
	if m.form.kind == Numbers {
		return test[W]{W(significant), 0, W(infinity(m))}
	}
	return test[W]{W(significant), 1, W(significant - 1)}
}

func (t test[W]) keeps(flag W) bool { return flag&t.significant-t.least <= t.span }

// infinity is the bits of +Inf in a mask of floats.
func infinity(m *Mask) uint64 {
	if m.form.size == 4 {
		return 0xff << 23
	}
	return 0x7ff << 52
}

// Word has bit i set if a mask of flags keeps position lo+i, for i below n. n is at most 64.
func Word(m *Mask, lo, n int) uint64 {
	switch m.form.size {
	case 1:
		return wordOf[uint8](m, lo, n)
	case 2:
		return wordOf[uint16](m, lo, n)
	case 4:
		return wordOf[uint32](m, lo, n)
	case 8:
		return wordOf[uint64](m, lo, n)
	}
	bit := uint(lo) + uint(m.form.offset)
	from, shift := Bytes(*m)[bit/8:], bit%8
	if len(from) < 9 {
		var padded [9]byte
		copy(padded[:], from)
		from = padded[:]
	}
	return (binary.LittleEndian.Uint64(from)>>shift | uint64(from[8])<<1<<(63-shift)) & ones(n)
}

// ones has the n lowest bits set, or all if n is more than 64.
func ones(n int) uint64 { return 1<<uint(n) - 1 }

func wordOf[W unsigned](m *Mask, lo, n int) (word uint64) {
	flags := elements[W](m)[lo : lo+n]
	if !m.form.number.float { // the usual mask, in half the time
		for i := len(flags) - 1; i >= 0; i-- {
			if word *= 2; flags[i] != 0 {
				word++
			}
		}
		return word
	}
	t := testOf[W](m)
	for i := len(flags) - 1; i >= 0; i-- {
		if word *= 2; t.keeps(flags[i]) {
			word++
		}
	}
	return word
}

// listOf writes every position and moves on only past a kept one, which leaves no branch to predict.
func listOf[W unsigned](m *Mask, room []int) []int {
	t, n := testOf[W](m), 0
	for i, flag := range elements[W](m) {
		room[n] = i
		n += oneIf(t.keeps(flag))
	}
	return room[:n]
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// next is the first of positions lo to hi that a mask of flags keeps, or with kept false the first that it drops. It is hi if there is none.
func next(m *Mask, lo, hi int, kept bool) int {
	switch m.form.size {
	case 1:
		return nextOf[uint8](m, lo, hi, kept)
	case 2:
		return nextOf[uint16](m, lo, hi, kept)
	case 4:
		return nextOf[uint32](m, lo, hi, kept)
	case 8:
		return nextOf[uint64](m, lo, hi, kept)
	}
	for ; lo < hi; lo += 64 {
		word := Word(m, lo, 64)
		if !kept {
			word = ^word
		}
		if word != 0 {
			return min(lo+bits.TrailingZeros64(word), hi)
		}
	}
	return hi
}

// nextOf passes over a long stretch of one value by comparing it with itself, one flag on. The runtime does that with SIMD.
func nextOf[W unsigned](m *Mask, lo, hi int, kept bool) int {
	const leastPiece, mostPiece = 32, 1024
	t, flags := testOf[W](m), elements[W](m)[:hi]
	for lo < hi {
		for end := min(lo+leastPiece, hi); lo < end; lo++ {
			if t.keeps(flags[lo]) == kept {
				return lo
			}
		}
		for n := leastPiece; n <= hi-lo && bytes.Equal(bytesOf(flags[lo-1:][:n]), bytesOf(flags[lo:][:n])); n = min(2*n, mostPiece) {
			lo += n
		}
	}
	return hi
}

func bytesOf[W unsigned](s []W) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

// HasFloatFlags reports whether m keeps the positions at which a float is not 0.
func HasFloatFlags(m Mask) bool { return m.form.number.float && m.form.kind == Nonzero }

// NegativeOrNaN finds the first such flag from lo to hi, in a mask that has float flags. It gives hi if there is none.
func NegativeOrNaN(m Mask, lo, hi int) (position int, flag float64) {
	if m.form.size == 4 {
		return negativeOrNaN(unsafe.Slice((*float32)(m.data), m.len)[:hi], lo)
	}
	return negativeOrNaN(unsafe.Slice((*float64)(m.data), m.len)[:hi], lo)
}

func negativeOrNaN[F float32 | float64](flags []F, lo int) (position int, flag float64) {
	rest := flags[lo:]
	for len(rest) > 4 && rest[0] >= 0 && rest[1] >= 0 && rest[2] >= 0 && rest[3] >= 0 {
		rest = rest[4:]
	}
	for i, flag := range rest {
		if !(flag >= 0) {
			return len(flags) - len(rest) + i, float64(flag)
		}
	}
	return len(flags), 0
}

// SpacedWord is Word for n flags that lie step apart.
func SpacedWord(m *Mask, lo, n, step int) (word uint64) {
	switch m.form.size {
	case 1:
		return spacedWord[uint8](m, lo, n, step)
	case 2:
		return spacedWord[uint16](m, lo, n, step)
	case 4:
		return spacedWord[uint32](m, lo, n, step)
	case 8:
		return spacedWord[uint64](m, lo, n, step)
	}
	for i := range n {
		word |= Word(m, lo+i*step, 1) << i
	}
	return word
}

func spacedWord[W unsigned](m *Mask, lo, n, step int) (word uint64) {
	t, flags := testOf[W](m), elements[W](m)
	for i := n - 1; i >= 0; i-- {
		if word *= 2; t.keeps(flags[lo+i*step]) {
			word++
		}
	}
	return word
}
