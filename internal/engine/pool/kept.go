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
	b, runs, totals := &t.b, t.runs[:t.items], t.totals[:t.items]
	switch {
	case t.layout == sideBySide: // the items are read whole
		for i := range runs {
			runs[i], totals[i] = loop.ItemRun{First: i * b.Len, Len: b.Len}, float64(t.bitmap.count(i*b.Len, (i+1)*b.Len))
		}
		t.holes = true
		return
	case mask.IsLengths(b.Mask):
		lengths := mask.Integers(b.Mask)
		for i := range runs {
			runs[i] = loop.ItemRun{First: i * b.Len, Len: int(lengths.At(t.item + i))}
		}
	default:
		for i := range runs {
			lo, hi := b.Span(t.item + i)
			runs[i] = loop.ItemRun{First: lo - t.origin, Len: hi - lo}
		}
	}
	if flagged {
		t.holes = t.bitmap.trim(runs, totals, t.layout != acrossColumns || b.Dim >= minLanes) // or the item could have been side by side
	} else {
		for i, run := range runs {
			totals[i] = float64(run.Len)
		}
	}
	if t.items == 1 {
		t.first, t.length = t.origin+runs[0].First, runs[0].Len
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

// trim ends each run at its last bit that is set and, with starts, begins it at the first. It counts those bits,
// and reports whether any run still has others.
func (m bitmap) trim(runs []loop.ItemRun, counts []float64, starts bool) (holes bool) {
	for i, run := range runs {
		first, end, n := run.First, run.First, 0
		for lo, hi := run.First, run.First+run.Len; lo < hi; lo += 64 {
			if w := m.word(lo, hi); w != 0 {
				if n == 0 && starts {
					first = lo + bits.TrailingZeros64(w)
				}
				end, n = lo+bits.Len64(w), n+bits.OnesCount64(w)
			}
		}
		runs[i], counts[i], holes = loop.ItemRun{First: first, Len: end - first}, float64(n), holes || n < end-first
	}
	return holes
}

func (m bitmap) set(lo, hi int) {
	for ; lo < hi; lo = lo&^63 + 64 {
		m[lo>>6] |= (1<<uint(hi-lo) - 1) << (lo & 63)
	}
}
