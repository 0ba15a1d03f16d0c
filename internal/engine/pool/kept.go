package pool

import (
	"github.com/wavg/wavg"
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
	counted bool // totals holds how many positions each item keeps, unless the kernel is uncounted
}

var bitmaps scratch.Pool[uint64]

// findKept finds what the tile's items keep.
func (t *tile) findKept() {
	t.keeps = keeps{origin: t.first}
	switch {
	case mask.KeepsAll(t.b.Mask):
		if t.b.IsSplit() {
			t.findRuns()
		}
	case mask.IsLengths(t.b.Mask):
		t.keepLengths()
	case t.items == 1 && !t.isShort() && !t.hasTwoLayouts():
		t.trim()
	default:
		t.keepFlags()
	}
}

// isShort reports whether the items share their lanes, or are rows that it costs less to fill than to trim.
func (t *tile) isShort() bool {
	if t.layout != alongRows {
		return t.layout == sideBySide
	}
	return !t.b.IsSplit() && t.b.Len < shortHeavyRows && (t.weights == nil || t.cost <= lightCost)
}

// keepLengths is findKept for a mask of lengths. Items that all keep their whole span are read as if there were no mask.
// Short rows are filled only to go abreast, which takes many and no weights. Their bits are the same either way.
func (t *tile) keepLengths() {
	const manyRows = 32
	lengths := t.lengths[:t.items]
	mask.Integers(t.b.Mask).CopyTo(lengths, t.item)
	switch {
	case !t.setTotals():
	case t.layout == sideBySide || t.isShort() && t.items >= manyRows && t.weights == nil:
		t.newBitmap()
		read.SetPrefixes(t.bitmap, lengths, t.b.Len)
		t.holes = true
	default:
		for i, n := range lengths {
			t.runs[i] = loop.ItemRun{First: i * t.b.Len, Len: n}
		}
		t.useRuns()
	}
}

// trim is findKept for the flags of one item. Only a run with holes needs a bitmap.
func (t *tile) trim() {
	lo, hi, solid := read.Trim(t.path, &t.b.Mask, t.first, t.first+t.length)
	t.origin, t.runs[0], t.totals[0] = lo, loop.ItemRun{Len: hi - lo}, float64(hi-lo)
	t.useRuns()
	if t.holes = !solid; t.holes {
		t.readBitmap()
	}
	if t.holes && !t.uncounted {
		kept := t.bitmap.count(0, t.length)
		t.totals[0], t.holes = float64(kept), kept < t.length
	}
}

// keepFlags is findKept for the flags of several items, or of one that is not trimmed at both ends.
func (t *tile) keepFlags() {
	if t.holes = !read.AreOnes(t.path, &t.b.Mask, t.first, t.first+t.length); t.holes {
		t.readBitmap()
	}
	switch {
	case t.b.IsSplit() || t.holes && !t.isShort():
		t.findRuns()
	case t.holes && !t.uncounted:
		wavg.On(t.path).Counts(&loop.Counts{Bits: t.bitmap.from(0), Items: t.items, Len: t.b.Len, Counts: &t.lengths[0]})
		t.holes = t.setTotals()
	}
}

// setTotals converts the lengths, and reports whether any is short of Len.
func (t *tile) setTotals() bool {
	args := loop.Totals{Counts: &t.lengths, Items: t.items, Totals: &t.totals}
	wavg.On(t.path).Totals(&args)
	t.counted = args.Sum < float64(t.length)
	return t.counted
}

// findRuns trims the span of each item to what the bitmap keeps, if there is one.
func (t *tile) findRuns() {
	runs, totals, flagged := t.runs[:t.items], t.totals[:t.items], t.holes
	trimsStart := !t.hasTwoLayouts() // or its blocks would not start where they do side by side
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
			} else if hi = t.bitmap.end(hi); trimsStart && kept < hi-lo {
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

func (t *tile) readBitmap() {
	t.newBitmap()
	read.KeptBits(t.path, t.bitmap, &t.b.Mask, t.first, t.length)
}

func (t *tile) newBitmap() {
	words := bitmapWords(t.length)
	if t.lent == nil || len(t.lent.Values) < words {
		t.releaseKept()
		t.lent = bitmaps.Get(words)
	}
	t.bitmap = t.lent.Values[:words]
}

func (t *tile) releaseKept() {
	if t.bitmap = nil; t.lent != nil {
		bitmaps.Put(t.lent)
		t.lent = nil
	}
}
