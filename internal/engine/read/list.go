package read

import (
	"slices"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// AppendKept appends the positions from lo to hi that a batch keeps.
func AppendKept[F view.Float](path isa.Path, positions []int, b *view.Batch[F], lo, hi int) []int {
	var words [scanLen/64 + 2]uint64
	for ; lo < hi; lo += scanLen {
		end := min(lo+scanLen, hi)
		kept := Kept(path, words[:], b, lo, end)
		n := len(positions)
		positions = slices.Grow(positions, kept.Count(lo, end))
		positions = positions[:n+len(kept.List(positions[n:cap(positions)], lo, end))]
	}
	return positions
}

// Listed is Positions for those of a list.
func Listed[T, F view.Float](path isa.Path, dst []T, b *view.Batch[F], positions []int, channel, channels int) {
	for len(positions) > 0 {
		first, n := Adjacent(positions)
		Positions(path, dst, b, first, first+n, channel, channels)
		dst, positions = dst[n*channels:], positions[n:]
	}
}

// Adjacent finds how many of a list of positions, which is not empty, follow on from the first.
func Adjacent(positions []int) (first, n int) {
	for n = 1; n < len(positions) && positions[n] == positions[0]+n; {
		n++
	}
	return positions[0], n
}

// Longest is the length of the longest span among items first to end.
func Longest(b *view.Batch[float32], first, end int) (longest int) {
	if !b.IsSplit() {
		return b.Len
	}
	for item := first; item < end; item++ {
		lo, hi := b.Span(item)
		longest = max(longest, hi-lo)
	}
	return longest
}
