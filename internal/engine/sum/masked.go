package sum

import (
	"math/bits"

	"github.com/wavg/wavg/internal/engine/read"
)

// keptSpan is the positions of an item from its first kept one to its last.
func (w *worker) keptSpan(item int) (lo, hi int) {
	if lo, hi = span(w.b, item); !w.flagged {
		return lo, hi
	}
	var flags read.Flags
	flags.Start(w.path, &w.b.Mask, false)
	hi = flags.End(lo, hi)
	return flags.First(lo, hi), hi
}

// dropMasked cuts each run down to the positions that its flags keep. Padding only shortens a run; a hole makes the group listed.
func (w *worker) dropMasked(g group) group {
	spanned, runs := g.slots, w.runs[:g.runs]
	trimmed := 0
	if g.slots = 0; g.adjacent {
		if read.KeptBits(w.path, w.kept[:], &w.b.Mask, runs[0].First, spanned); w.kept.isFull(spanned) {
			g.slots = spanned
			return g
		}
		trimmed, g.slots = w.kept.trimShort(runs)
	}
	for i := trimmed; i < len(runs); i++ {
		r := &runs[i]
		var kept read.Bitmap
		if g.adjacent {
			kept = w.kept.part(int(r.Slot), int(r.Len))
		} else {
			kept = read.ShortKept(w.path, &w.b.Mask, r.First, int(r.Len))
		}
		first := r.First
		if !keepOnly(r, kept) && !g.listed {
			w.listPositions(runs[:i])
			g.listed = true
		}
		if g.listed {
			kept.List(w.rows[g.slots:], first)
		}
		r.Slot = int32(g.slots)
		g.slots += int(r.Len)
	}
	g.adjacent = g.adjacent && g.slots == spanned
	return g
}

// keepOnly starts a run at its first kept position, and counts those. It reports whether they have no holes.
func keepOnly(r *run, kept read.Bitmap) bool {
	first, n := kept.First()%read.BitmapLen, kept.Count() // an empty run stays where it is
	r.First, r.Len = r.First+first, int32(n)
	return kept.End()-first == n
}

// A groupBitmap has a bit for each position that a group spans, and words to spare.
type groupBitmap [groupSlots/64 + 3]uint64

// isFull reports whether the first n bits are all set.
func (m *groupBitmap) isFull(n int) bool {
	for _, word := range m[:n/64] {
		if word != ^uint64(0) {
			return false
		}
	}
	return bits.TrailingZeros64(^m[n/64]) >= n%64
}

// trimShort is keepOnly for the first runs, as long as each fits a word and has no holes. It counts them, and their slots.
func (m *groupBitmap) trimShort(runs []run) (trimmed, slots int) {
	for i := range runs {
		r := &runs[i]
		kept := read.Word(m[:], int(r.Slot), int(r.Len&63))
		first := bits.TrailingZeros64(kept) & 63
		if kept >>= first; r.Len >= 64 || kept&(kept+1) != 0 {
			return i, slots
		}
		n := bits.TrailingZeros64(kept + 1)
		r.First, r.Slot, r.Len = r.First+first, int32(slots), int32(n)
		slots += n
	}
	return len(runs), slots
}

// part is n bits from lo on.
func (m *groupBitmap) part(lo, n int) read.Bitmap {
	return read.Bitmap{Low: read.Word(m[:], lo, n), High: read.Word(m[:], lo+64, max(n-64, 0))}
}
