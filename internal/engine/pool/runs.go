package pool

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// take makes the tile as many of the items from item to end as it can hold, from one channel on. It reads them if they are one block.
func (t *tile) take(item, end, channel int) {
	t.item, t.channel, t.channels = item, channel, min(loop.MaxOutputs, t.b.Dim-channel)
	most, masked := min(end-item, arith.TimesIn(loop.MaxOutputs, t.b.Dim)), read.IsMasked(&t.b)
	switch {
	case t.layout == loop.SideBySide: // its rows keep their length, so all their masked positions are holes
		t.takeWhole(min(most, mostSideBySide(t.b.Len)), masked)
		t.readSideBySide()
		return
	case masked || t.b.IsSplit():
		runs := t.runsFrom(item, end)
		t.takeRuns(runs[:min(most, len(runs))])
	default:
		t.takeWhole(min(most, arith.TimesIn(t.blockLen, t.b.Len)), false)
	}
	if !t.isLong() {
		t.readItems()
	}
}

// isLong reports whether the tile is one item of several blocks.
func (t *tile) isLong() bool { return t.items == 1 && t.end-t.first > t.blockLen }

// takeWhole takes items of Len positions, untrimmed.
func (t *tile) takeWhole(items int, holes bool) {
	t.items, t.first, t.end, t.runs, t.holes = items, t.item*t.b.Len, (t.item+items)*t.b.Len, nil, holes
}

// takeRuns takes as many runs as make one block, and at least one.
func (t *tile) takeRuns(runs []read.Run) {
	// What is widened or masked is read from its first position to its last, so the gaps between its runs count too.
	reach := math.MaxInt
	if t.inPlace == nil || read.IsMasked(&t.b) {
		reach = t.blockLen
	}
	ranked := t.isRanked()
	items, first, end, positions, kept := 0, runs[0].Lo, runs[0].Hi, 0, 0
	for _, run := range runs {
		lo, hi, n := min(first, run.Lo), max(end, run.Hi), positions+run.Hi-run.Lo
		overlaps := ranked && run.HasHoles() && run.Lo < end // ranks are stored by position, so two items cannot share one
		if items > 0 && (n > t.blockLen || hi-lo > reach || overlaps) {
			break
		}
		items, first, end, positions, kept = items+1, lo, hi, n, kept+run.Kept
	}
	t.items, t.first, t.end, t.runs, t.holes = items, first, end, runs[:items], kept < positions
}

// runsFrom gives the runs of an item and of some after it, before end. It finds many at a time, for the tiles to come.
func (t *tile) runsFrom(item, end int) []read.Run {
	if item >= t.foundFrom+len(t.found) {
		t.foundFrom, t.found = item, scratch.Sized(t.found, min(end-item, loop.MaxOutputs))
		read.Runs(t.path, t.found, &t.b, item)
	}
	return t.found[item-t.foundFrom:]
}

// bounds is the positions of the tile's i-th item that are folded.
func (t *tile) bounds(i int) (lo, hi int) {
	if t.runs != nil {
		return t.runs[i].Lo, t.runs[i].Hi
	}
	return t.b.Span(t.item + i)
}
