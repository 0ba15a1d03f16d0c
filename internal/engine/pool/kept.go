package pool

import (
	"math/bits"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

// keeps says which positions of a tile count. Each item is trimmed to a run, from its first kept position to its last.
// Padding so costs no more than finding it, and only holes must become weights of 0.
type keeps struct {
	bitmap bitmap // of the positions from origin on, if there are holes
	origin int
	holes  bool
	ragged bool // the items have runs of their own, and totals holds how many positions each keeps
}

var bitmaps scratch.Pool[uint64]

// findKept finds the runs of the tile's items.
func (t *tile) findKept() {
	t.origin, t.holes, t.ragged = t.first, false, false
	b, flagged := &t.b, false
	switch {
	case mask.IsLengths(b.Mask) && t.layout == sideBySide:
		t.newBitmap()
		clear(t.bitmap)
		for i := range t.items {
			t.bitmap.set(i*b.Len, i*b.Len+int(mask.Length(b.Mask, t.item+i)))
		}
		flagged = t.bitmap.count(0, t.length) < t.length
	case !mask.KeepsAll(b.Mask) && !mask.IsLengths(b.Mask):
		t.newBitmap()
		read.KeptBits(t.path, t.bitmap, &b.Mask, t.first, t.length)
		flagged = !t.bitmap.isFull(t.length)
	}
	if t.filler != noFiller && t.layout == sideBySide { // such a kernel counts nothing, so it needs no runs
		t.holes = flagged
		return
	}
	if t.ragged = flagged || b.IsSplit() || mask.IsLengths(b.Mask) && t.layout != sideBySide; t.ragged {
		t.findRuns(flagged)
	}
}

func (t *tile) findRuns(flagged bool) {
	b := &t.b
	trimsStart := t.layout != acrossColumns || b.Dim >= minLanes // or the item could have been side by side
	for i := range t.items {
		lo, hi := b.Span(t.item + i)
		if lo, hi = lo-t.origin, hi-t.origin; mask.IsLengths(b.Mask) {
			hi = lo + int(mask.Length(b.Mask, t.item+i))
		}
		kept := hi - lo
		if flagged {
			var first int
			if first, hi, kept = t.bitmap.trim(lo, hi); trimsStart {
				lo = first
			}
			t.holes = t.holes || kept < hi-lo
		}
		t.runs[i], t.totals[i] = loop.ItemRun{First: lo, Len: hi - lo}, float64(kept)
	}
	if t.layout == sideBySide {
		t.holes = true
	} else if t.items == 1 {
		t.first, t.length = t.origin+t.runs[0].First, t.runs[0].Len
	}
}

// lead is how many positions of the tile's i-th item come before the first that its folds count.
func (t *tile) lead(i int) int {
	if !t.ragged || t.layout == sideBySide {
		return 0
	}
	lo, _ := t.b.Span(t.item + i)
	return t.origin + t.runs[i].First - lo
}

func (t *tile) newBitmap() {
	t.releaseKept()
	t.lent = bitmaps.Get(t.length/64 + 2)
	t.bitmap = t.lent.Values
}

func (t *tile) releaseKept() {
	if t.bitmap = nil; t.lent != nil {
		bitmaps.Put(t.lent)
		t.lent = nil
	}
}

// A bitmap has a bit for each position, and a word to spare.
type bitmap []uint64

// word is up to 64 of the bits lo to hi, from lo on.
func (m bitmap) word(lo, hi int) uint64 {
	pair, shift := m[lo>>6:][:2], uint(lo)&63
	w := pair[0]>>shift | pair[1]<<1<<(63-shift)
	if n := hi - lo; n < 64 {
		w &= 1<<(uint(n)&63) - 1
	}
	return w
}

func (m bitmap) isFull(n int) bool {
	all := ^uint64(0)
	for _, w := range m[:n>>6] {
		all &= w
	}
	return all == ^uint64(0) && bits.OnesCount64(m.word(n&^63, n)) == n&63
}

func (m bitmap) count(lo, hi int) (n int) {
	for ; lo < hi; lo += 64 {
		n += bits.OnesCount64(m.word(lo, hi))
	}
	return n
}

// trim narrows bits lo to hi down to the first and the last that are set, and counts those that are.
func (m bitmap) trim(lo, hi int) (first, end, n int) {
	first, end = lo, lo
	for ; lo < hi; lo += 64 {
		if w := m.word(lo, hi); w != 0 {
			if n == 0 {
				first = lo + bits.TrailingZeros64(w)
			}
			end, n = lo+bits.Len64(w), n+bits.OnesCount64(w)
		}
	}
	return first, end, n
}

func (m bitmap) set(lo, hi int) {
	for ; lo < hi; lo = lo&^63 + 64 {
		m[lo>>6] |= (1<<uint(hi-lo) - 1) << (lo & 63)
	}
}
