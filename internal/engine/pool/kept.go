package pool

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

// keeps says which positions of a tile count. Each item is trimmed to a run, from its first kept position to its last.
// Padding then costs no more than finding it, and only holes must be filled or get weights of 0.
// Trimming a short item would cost more than it saves, so all that it does not keep is a hole.
type keeps struct {
	bitmap  bitmap // of the positions from origin on, if there are holes
	origin  int
	holes   bool
	ragged  bool // the items have runs of their own
	counted bool // totals holds how many positions each item keeps
}

var bitmaps scratch.Pool[uint64]

// findKept finds what the tile's items keep.
func (t *tile) findKept() {
	t.origin, t.holes, t.ragged, t.counted = t.first, false, false, false
	b := &t.b
	short := t.layout == sideBySide || t.layout == alongRows && t.filler != noFiller && !b.IsSplit() && b.Len < shortHeavyRows
	switch {
	case mask.IsLengths(b.Mask):
		t.keepLengths(short)
		return
	case !mask.KeepsAll(b.Mask):
		if t.keepOneRun(short) {
			return
		}
		t.newBitmap()
		read.KeptBits(t.path, t.bitmap, &b.Mask, t.first, t.length)
		t.holes = !t.bitmap.isFull(t.length)
	}
	if !short && (t.holes || b.IsSplit()) {
		t.findRuns()
	} else if t.counted = t.holes && !t.uncounted; t.counted {
		t.bitmap.countEach(t.totals[:t.items], b.Len)
	}
}

// keepOneRun reports whether the flags are ones but for the padding of a single item, and so need no bitmap.
func (t *tile) keepOneRun(short bool) bool {
	var flags read.Flags
	flags.Start(t.path, &t.b.Mask, false)
	lo, hi := t.first, t.first+t.length
	if t.items > 1 || short {
		return !t.b.IsSplit() && flags.AreOnes(lo, hi)
	}
	if hi = flags.End(lo, hi); t.trimsStart() {
		lo = flags.First(lo, hi)
	}
	if !flags.AreOnes(lo, hi) {
		return false
	}
	t.runs[0], t.totals[0] = loop.ItemRun{First: lo - t.origin, Len: hi - lo}, float64(hi-lo)
	t.useRuns()
	return true
}

// trimsStart is false for an item of a few channels that, among others, could have been side by side.
// Its blocks must start where they would there.
func (t *tile) trimsStart() bool { return t.layout != acrossColumns || t.b.Dim >= minLanes }

// keepLengths is findKept for a mask of lengths. Items that all keep their whole span are read as if there were no mask.
func (t *tile) keepLengths(short bool) {
	lengths, length, kept := t.lengths[:t.items], t.b.Len, 0
	mask.Integers(t.b.Mask).CopyTo(lengths, t.item)
	for i, n := range lengths {
		t.runs[i], t.totals[i], kept = loop.ItemRun{First: i * length, Len: n}, float64(n), kept+n
	}
	if t.counted = kept < t.length; t.counted && short {
		t.newBitmap()
		t.bitmap.setPrefixes(lengths, length)
		t.holes = true
	} else if t.counted {
		t.useRuns()
	}
}

// findRuns trims the span of each item to what its flags keep, if it has any.
func (t *tile) findRuns() {
	runs, totals, flagged := t.runs[:t.items], t.totals[:t.items], t.holes
	t.holes = false
	for i := range runs {
		lo, hi := i*t.b.Len, (i+1)*t.b.Len
		if t.b.IsSplit() {
			lo, hi = t.b.Span(t.item + i)
			lo, hi = lo-t.origin, hi-t.origin
		}
		kept := hi - lo
		if flagged {
			if kept = t.bitmap.count(lo, hi); kept == 0 {
				hi = lo
			} else if hi = t.bitmap.end(hi); t.trimsStart() && kept < hi-lo {
				lo = t.bitmap.next(lo)
			}
			t.holes = t.holes || kept < hi-lo
		}
		runs[i], totals[i] = loop.ItemRun{First: lo, Len: hi - lo}, float64(kept)
	}
	t.useRuns()
}

// useRuns has the folds read the runs. A tile of one item just shrinks to its run.
func (t *tile) useRuns() {
	if t.ragged, t.counted = true, true; t.items == 1 {
		t.first, t.length = t.origin+t.runs[0].First, t.runs[0].Len
	}
}

// lead is how many positions of the tile's i-th item come before the first that its folds count.
func (t *tile) lead(i int) int {
	if !t.ragged {
		return 0
	}
	lo, _ := t.b.Span(t.item + i)
	return t.origin + t.runs[i].First - lo
}

func (t *tile) newBitmap() {
	t.releaseKept()
	t.lent = bitmaps.Get(bitmapWords(t.length))
	t.bitmap = t.lent.Values
}

func (t *tile) releaseKept() {
	if t.bitmap = nil; t.lent != nil {
		bitmaps.Put(t.lent)
		t.lent = nil
	}
}
