package read

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A Run is an item's positions from its first kept one to its last, and how many of them are kept.
type Run = mask.Run

// windowLen is how many flags are turned into bits at a time.
const windowLen = 4096

// RunOf finds the run of an item.
func RunOf[F view.Float](path isa.Path, b *view.Batch[F], item int) Run {
	lo, hi := b.Span(item)
	switch {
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
	var words [windowLen/64 + 2]uint64
	run := Run{Lo: lo, Hi: lo}
	for ; lo < hi; lo += windowLen {
		end := min(lo+windowLen, hi)
		scanFlags(path, words[:], m, lo, end-lo)
		run = run.Join(mask.Bitmap{Words: words[:], First: lo}.Run(lo, end))
	}
	return run
}

// Runs is RunOf for the items from first on, one for each of runs. It scans the flags of short items together.
func Runs[F view.Float](path isa.Path, runs []Run, b *view.Batch[F], first int) {
	if !IsMasked(b) && !b.IsSplit() {
		lo, length := first*b.Len, b.Len
		for i := range runs {
			runs[i], lo = Run{Lo: lo, Hi: lo + length, Kept: length}, lo+length
		}
		return
	}
	if !mask.IsFlags(b.Mask) || b.Spans().IsRanges() || len(runs) < 2 {
		for i := range runs {
			runs[i] = RunOf(path, b, first+i)
		}
		return
	}
	var words [windowLen/64 + 2]uint64
	window, windowEnd := mask.Bitmap{Words: words[:]}, -1
	_, end := b.Span(first + len(runs) - 1)
	for i := range runs {
		lo, hi := b.Span(first + i)
		if hi-lo > windowLen/2 {
			runs[i] = runOfFlags(path, &b.Mask, lo, hi)
			continue
		}
		if hi > windowEnd {
			window.First, windowEnd = lo, min(lo+windowLen, end)
			scanFlags(path, words[:], &b.Mask, lo, windowEnd-lo)
		}
		if hi-lo <= 64 {
			runs[i] = mask.RunInWord(window.Word(lo, hi), lo)
		} else {
			runs[i] = window.Run(lo, hi)
		}
	}
}

// IsMasked reports whether a batch has a mask, and so may skip positions.
func IsMasked[F view.Float](b *view.Batch[F]) bool { return !mask.KeepsAll(b.Mask) }
