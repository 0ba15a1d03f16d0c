package smooth

import (
	"math/bits"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/mask"
)

// A bitmap has a bit for each of some steps, which is set if the step is kept. Those beyond the last step are zero.
type bitmap []uint64

// keptBits makes, in room, the bitmap of n steps of a panel, counted through its rows.
// room has a word to spare, which extent may read.
func (p *panel) keptBits(room []uint64, first, n int) bitmap {
	kept := bitmap(room[:(n+63)/64])
	switch {
	case mask.KeepsAll(p.mask):
		clear(kept)
		kept.keep(0, n)
	case mask.IsLengths(p.mask):
		clear(kept)
		for row, start := first/p.steps, -(first % p.steps); start < n; row, start = row+1, start+p.steps {
			kept.keep(max(start, 0), min(start+int(mask.Length(p.mask, row)), n))
		}
	default:
		read.KeptBits(p.path, room, &p.mask, first, n)
		room[n/64] &= 1<<(n%64) - 1
	}
	return kept
}

// keep sets the bits of steps lo to hi.
func (m bitmap) keep(lo, hi int) {
	for ; lo < hi; lo = (lo | 63) + 1 {
		m[lo>>6] |= ^uint64(0) >> (64 - min(hi-lo, 64)) << (lo & 63)
	}
}

// An extent says that so many of the steps in [first, end) are kept, both ends among them.
type extent struct{ first, end, kept int }

func (e extent) hasHoles() bool { return e.kept < e.end-e.first }

// extent is that of so many steps from one on, which it counts as step 0.
func (m bitmap) extent(from, steps int) (e extent) {
	words, shift := m[from>>6:cap(m)], uint(from)&63
	for i, at := 0, 0; at < steps; i, at = i+1, at+64 {
		word := words[i]>>shift | words[i+1]<<1<<(63-shift)
		if steps-at < 64 {
			word &= 1<<(uint(steps)&63) - 1
		}
		if word != 0 {
			if e.kept == 0 {
				e.first = at + bits.TrailingZeros64(word)
			}
			e.end, e.kept = at+bits.Len64(word), e.kept+bits.OnesCount64(word)
		}
	}
	return e
}

// gaps is about how many times a kept step follows a missing one.
func (m bitmap) gaps() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word &^ (word << 1))
	}
	return n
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
