package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// foldRanked is fold for a loop that takes each position's index for its rank.
func foldRanked[P any, Partial partial[P]](t *tile, p Partial) {
	usual := t.filler
	if t.holes && !t.ragged && t.keepsPrefixes() {
		t.filler = zeroValue
	}
	fold(t, p)
	t.filler = usual
}

// keepsPrefixes reports whether short items have no holes but at their ends, and so nothing to close up.
func (t *tile) keepsPrefixes() bool {
	if mask.IsLengths(t.b.Mask) {
		return true
	}
	prefixes := bitmaps.Get(len(t.bitmap))
	defer bitmaps.Put(prefixes)
	read.SetPrefixes(prefixes.Values, t.lengths[:t.items], t.b.Len)
	return t.bitmap.equal(prefixes.Values, t.length)
}

// closeUp points a block of the positions from first on at a copy without their holes.
func (t *tile) closeUp(k *loop.Block, first int) {
	dim := t.b.Dim
	switch {
	case !t.ragged: // short items keep their length, and end in zeros
		dst := t.filled.room(k.Len * dim)
		clear(dst)
		t.moveKept(&dst[0], k.X, first-t.origin, t.b.Len, fit(k.Len, t.b.Len))
		k.X = &dst[0]
	case t.items == 1:
		dst := &t.filled.room(k.Len * dim)[0]
		k.X, k.Len, k.Origin = dst, t.moveKept(dst, k.X, first-t.origin, k.Len, 1), float32(t.keptBefore(first-t.origin))
	default: // the items may overlap, so each gets a place of its own
		runs, closed, end := t.runs[:t.items], partialOf[[loop.MaxOutputs]loop.ItemRun](t), 0
		for i, run := range runs {
			closed[i], end = loop.ItemRun{First: end}, end+run.Len
		}
		dst := &t.filled.room(end * dim)[0]
		for i, run := range runs {
			if run.Len > 0 {
				closed[i].Len = t.moveKept(after(dst, closed[i].First*dim), after(k.X, run.First*dim), run.First, run.Len, 1)
			}
		}
		k.X, k.Runs = dst, &closed[0]
	}
}

// moveKept copies what some items of one length keep, from a bit on. It counts the positions of the last.
func (t *tile) moveKept(dst, values *float32, bit, length, items int) int {
	var args loop.CloseUp
	t.bitmap.aim(&args.Masked, values, bit, length, t.b.Dim)
	args.Dst, args.Items = dst, items
	wavg.On(t.path).CloseUp(&args)
	return fit(args.Moved, t.b.Dim)
}

// keptBefore counts the set bits before one. A fold asks for them in order, so it goes on from the last answer.
func (t *tile) keptBefore(bit int) int {
	if bit < t.rankedTo {
		t.rankedTo, t.ranked = 0, 0
	}
	t.rankedTo, t.ranked = bit, t.ranked+t.bitmap.count(t.rankedTo, bit)
	return t.ranked
}
