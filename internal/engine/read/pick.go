package read

import (
	"math/bits"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// First copies the first kept position of each item to dst, or zeros if there is none, and returns dst.
func First[F view.Float](path isa.Path, dst []F, b *view.Batch[F]) []F {
	return pick(path, dst, b, false)
}

// Last is First for the last kept position.
func Last[F view.Float](path isa.Path, dst []F, b *view.Batch[F]) []F {
	return pick(path, dst, b, true)
}

func pick[F view.Float](path isa.Path, dst []F, b *view.Batch[F], last bool) []F {
	var room [listedItems]Run
	for item := 0; item < b.Count && len(dst) > 0; item += len(room) {
		runs := room[:min(len(room), b.Count-item)]
		findEnds(path, runs, b, item, last)
		copyEnds(path, dst[item*b.Dim:], b, runs, last)
	}
	return dst
}

// findEnds is Runs for the first or the last end alone. It does not read all the flags of a long item.
func findEnds[F view.Float](path isa.Path, runs []Run, b *view.Batch[F], first int, last bool) {
	if !mask.IsFlags(b.Mask) || last && b.Positions() <= 64*b.Count && !b.Spans().IsRanges() {
		Runs(path, runs, b, first)
		return
	}
	unflaggedRuns(runs, b, first)
	if last {
		for i := range runs {
			runs[i].Hi = endOfKept(path, &b.Mask, runs[i].Lo, runs[i].Hi)
		}
		return
	}
	for late := mask.LateStarts(&b.Mask, runs); late != 0; late &= late - 1 {
		run := &runs[bits.TrailingZeros64(late)]
		run.Lo = startOfKept(path, &b.Mask, run.Lo, run.Hi)
	}
}

// copyEnds copies the first or the last position of each run to dst, and zeros for one that is empty.
func copyEnds[F view.Float](path isa.Path, dst []F, b *view.Batch[F], runs []Run, last bool) {
	x, stride, inPlace := b.Strided()
	for i, dim := 0, b.Dim; i < len(runs); i++ {
		at := runs[i].Lo
		if last {
			at = runs[i].Hi - 1
		}
		switch out := dst[i*dim:][:dim]; {
		case runs[i].Lo == runs[i].Hi:
			view.Clear(out)
		case !inPlace:
			oneByOne(path, out, b, at, 0, dim)
		case dim == 1:
			out[0] = x[at*stride]
		default:
			view.Copy(out, x[at*stride:][:dim])
		}
	}
}

// searchLen is how many flags the search for an end of a run turns into bits at a time.
const searchLen = 128

// startOfKept is the first of positions lo to hi that some flags keep, or hi.
func startOfKept(path isa.Path, m *mask.Mask, lo, hi int) int {
	var words [searchLen/64 + 2]uint64
	for lo < hi {
		end := lo + min(searchLen, hi-lo)
		scanFlags(path, words[:], m, lo, end-lo)
		if lo = (mask.Bitmap{Words: words[:], First: lo}).NextKept(lo, end); lo < end {
			break
		}
	}
	return lo
}

// endOfKept is the position after the last of lo to hi that some flags keep, or lo.
func endOfKept(path isa.Path, m *mask.Mask, lo, hi int) int {
	var words [searchLen/64 + 2]uint64
	for lo < hi {
		start := max(hi-searchLen, lo)
		scanFlags(path, words[:], m, start, hi-start)
		for hi > start {
			word := uint(hi-1-start) / 64
			base := start + 64*int(word)
			if kept := words[word] & (1<<uint(hi-base) - 1); kept != 0 {
				return base + bits.Len64(kept)
			}
			hi = base
		}
	}
	return lo
}
