package mask

import "math/bits"

// A Bitmap has a bit for each of some positions, which is set if the position is kept. Its methods number
// positions as the batch does, and take a range [lo, hi) of them. The bits past the last position are arbitrary.
type Bitmap struct {
	Words []uint64 // as many as WordsFor says
	First int      // the position of the lowest bit
}

// WordsFor is the size of a Bitmap of n positions. It has a word to spare, so that 64 bits can be read from anywhere.
func WordsFor(n int) int { return n/64 + 2 }

// A Run is the positions [Lo, Hi) from the first kept one to the last. Kept counts those among them that are kept.
// If there are none, it is empty, and lies where the positions that were searched start.
type Run struct{ Lo, Hi, Kept int }

// HasHoles reports whether a position inside the run is masked.
func (r Run) HasHoles() bool { return r.Kept < r.Hi-r.Lo }

// Join is the run of r's positions and some later ones.
func (r Run) Join(later Run) Run {
	switch {
	case later.Kept == 0:
		return r
	case r.Kept == 0:
		return later
	}
	return Run{r.Lo, later.Hi, r.Kept + later.Kept}
}

// RunInWord is the run of up to 64 positions, from lo on, that have the bits of a word.
func RunInWord(word uint64, lo int) Run {
	return Run{lo + bits.TrailingZeros64(word)&63, lo + bits.Len64(word), bits.OnesCount64(word)}
}

// Word is the bits of positions lo to hi, or of the first 64 of them.
func (m Bitmap) Word(lo, hi int) uint64 {
	at := uint(lo - m.First)
	return (m.Words[at/64]>>(at%64) | m.Words[at/64+1]<<1<<(^at%64)) & ones(hi-lo)
}

// Run finds the run among positions lo to hi.
func (m Bitmap) Run(lo, hi int) Run {
	run := RunInWord(m.Word(lo, hi), lo)
	for lo += 64; lo < hi; lo += 64 {
		run = run.Join(RunInWord(m.Word(lo, hi), lo))
	}
	return run
}

// Count counts the kept ones among positions lo to hi.
func (m Bitmap) Count(lo, hi int) int {
	from, to := uint(lo-m.First), uint(hi-m.First)
	n := bits.OnesCount64(m.Words[to/64]&(1<<(to%64)-1)) - bits.OnesCount64(m.Words[from/64]&(1<<(from%64)-1))
	for _, word := range m.Words[from/64 : to/64] {
		n += bits.OnesCount64(word)
	}
	return n
}

// NextKept is the first of positions lo to hi that is kept, or hi.
func (m Bitmap) NextKept(lo, hi int) int { return m.next(lo, hi, 0) }

// NextHole is the first of positions lo to hi that is masked, or hi.
func (m Bitmap) NextHole(lo, hi int) int { return m.next(lo, hi, ^uint64(0)) }

func (m Bitmap) next(lo, hi int, flip uint64) int {
	for ; lo < hi; lo += 64 {
		if word := m.Word(lo, hi) ^ flip; word != 0 {
			return lo + bits.TrailingZeros64(word)
		}
	}
	return hi
}

// List writes the kept ones among positions lo to hi to the start of dst, and returns that part of it.
func (m Bitmap) List(dst []int, lo, hi int) []int {
	n := 0
	for ; lo < hi; lo += 64 {
		for word := m.Word(lo, hi); word != 0; word &= word - 1 {
			dst[n] = lo + bits.TrailingZeros64(word)
			n++
		}
	}
	return dst[:n]
}

// Keep sets the bits of positions lo to hi.
func (m Bitmap) Keep(lo, hi int) {
	for at, end := lo-m.First, hi-m.First; at < end; at = at | 63 + 1 {
		m.Words[at>>6] |= ones(end-at) << (at & 63)
	}
}
