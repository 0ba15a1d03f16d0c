package read

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A Run is an item's positions from its first kept one to its last, and how many of them are kept.
type Run = mask.Run

// scanLen is how many flags are turned into bits at a time.
const scanLen = 4096

// RunOf finds the run of an item.
func RunOf[F view.Float](path isa.Path, b *view.Batch[F], item int) Run {
	lo, hi := b.Span(item)
	switch {
	case mask.IsFlags(b.Mask) && hi-lo <= loop.FlagGroup: // too few to pay for a call of the loop
		return mask.RunInWord(mask.Word(&b.Mask, lo, hi-lo), lo)
	case mask.IsFlags(b.Mask):
		return runOfFlags(path, &b.Mask, lo, hi)
	case mask.IsLengths(b.Mask):
		hi = lo + int(mask.Length(b.Mask, item))
	}
	return Run{Lo: lo, Hi: hi, Kept: hi - lo}
}

func runOfFlags(path isa.Path, m *mask.Mask, lo, hi int) Run {
	if n := hi - lo; n <= 64 {
		var word [1]uint64
		scanFlags(path, word[:], m, lo, n)
		return mask.RunInWord(word[0]&(1<<uint(n)-1), lo)
	}
	var words [scanLen/64 + 2]uint64
	run := Run{Lo: lo, Hi: lo}
	for ; lo < hi; lo += scanLen {
		end := min(lo+scanLen, hi)
		scanFlags(path, words[:], m, lo, end-lo)
		run = run.Join(mask.Bitmap{Words: words[:], First: lo}.Run(lo, end))
	}
	return run
}

// Runs is RunOf for the items from first on, one for each of runs. It is much quicker for short items.
func Runs[F view.Float](path isa.Path, runs []Run, b *view.Batch[F], first int) {
	if len(runs) == 1 {
		runs[0] = RunOf(path, b, first)
		return
	}
	for done := 0; done < len(runs); done += listedItems {
		unflaggedRuns(runs[done:min(done+listedItems, len(runs))], b, first+done)
	}
	if len(runs) > 0 && mask.IsFlags(b.Mask) {
		trimRuns(path, runs, &b.Mask, !b.Spans().IsRanges())
	}
}

// listedItems is how many offsets or lengths are converted to int at a time.
const listedItems = 64

// unflaggedRuns is Runs for a few items, as if there were no flags.
func unflaggedRuns[F view.Float](runs []Run, b *view.Batch[F], first int) {
	var starts, ends [listedItems]int
	switch step := b.Len; {
	case mask.IsLengths(b.Mask):
		mask.Integers(b.Mask).CopyTo(ends[:len(runs)], first)
		for i, n := range ends[:len(runs)] {
			runs[i] = Run{Lo: (first + i) * step, Hi: (first+i)*step + n, Kept: n}
		}
	case b.IsSplit() && b.Spans().Every() == 0:
		allStarts, allEnds := b.Spans().Bounds()
		allStarts.CopyTo(starts[:len(runs)], first)
		allEnds.CopyTo(ends[:len(runs)], first)
		for i, lo := range starts[:len(runs)] {
			runs[i] = Run{Lo: lo, Hi: ends[i], Kept: ends[i] - lo}
		}
	default:
		if b.IsSplit() {
			step = b.Spans().Every()
		}
		lo, end := first*step, b.Positions()
		for i := range runs {
			n := min(step, end-lo)
			runs[i], lo = Run{Lo: lo, Hi: lo + n, Kept: n}, lo+n
		}
	}
}

// trimRuns narrows spans to the runs that their flags make. It scans the flags of short spans together, if they are in order.
func trimRuns(path isa.Path, runs []Run, m *mask.Mask, inOrder bool) {
	var words [scanLen/64 + 2]uint64
	scanned, scannedEnd, end := mask.Bitmap{Words: words[:]}, -1, runs[len(runs)-1].Hi
	for i := range runs {
		lo, hi := runs[i].Lo, runs[i].Hi
		if hi-lo > scanLen/2 || !inOrder {
			runs[i] = runOfFlags(path, m, lo, hi)
			continue
		}
		if hi > scannedEnd {
			scanned.First, scannedEnd = lo, min(lo+scanLen, end)
			scanFlags(path, words[:], m, lo, scannedEnd-lo)
		}
		if hi-lo <= 64 {
			runs[i] = mask.RunInWord(scanned.Word(lo, hi), lo)
		} else {
			runs[i] = scanned.Run(lo, hi)
		}
	}
}

// IsMasked reports whether a batch has a mask, and so may skip positions.
func IsMasked[F view.Float](b *view.Batch[F]) bool { return !mask.KeepsAll(b.Mask) }
