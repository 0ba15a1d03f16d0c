package smooth

import "math/bits"

// A bitmap has a bit for each of some steps, which is set if the step is kept. Those beyond the last step are zero.
type bitmap []uint64

// cut makes, in room, the bitmap of so many steps of words from a bit on. words has one to spare, and may be room.
func cut(room, words []uint64, first, steps int) bitmap {
	room, words = room[:(steps+63)/64], words[first/64:]
	for i, shift := 0, uint(first%64); i < len(room); i++ {
		room[i] = words[i]>>shift | words[i+1]<<1<<(63-shift)
	}
	if rest := uint(steps) % 64; rest > 0 {
		room[len(room)-1] &= 1<<rest - 1
	}
	return room
}

// count is how many steps are kept, from one on.
func (m bitmap) count(from int) (n int) {
	for ; from < 64*len(m); from = (from | 63) + 1 {
		n += bits.OnesCount64(m[from>>6] >> (from & 63))
	}
	return n
}

// The bits with which next and after look for a kept step, and for a missing one.
const keptStep, missingStep = 0, ^uint64(0)

// next is the first step of a kind from one on, or else at least the number of steps.
func (m bitmap) next(kind uint64, from int) int {
	for ; from < 64*len(m); from = (from | 63) + 1 {
		if word := (m[from>>6] ^ kind) >> (from & 63); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
	return from
}

// after is one past the last step of a kind that comes before end, or 0.
func (m bitmap) after(kind uint64, end int) int {
	for ; end > 0; end = (end - 1) &^ 63 {
		if word := (m[(end-1)>>6] ^ kind) << (-end & 63); word != 0 {
			return end - bits.LeadingZeros64(word)
		}
	}
	return 0
}
