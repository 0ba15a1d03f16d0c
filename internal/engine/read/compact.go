package read

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// Compact fills dst with some channels of the positions that an item keeps, one after another, and counts those positions.
func Compact(path isa.Path, dst []float32, b *view.Batch[float32], item, channel, channels int) (kept int) {
	start, _ := b.Span(item)
	keeps := b.Keeps(item)
	for lo, hi := keeps.Run(0); lo < hi; lo, hi = keeps.Run(hi) {
		Positions(path, dst[kept*channels:][:(hi-lo)*channels], b, start+lo, start+hi, channel, channels)
		kept += hi - lo
	}
	return kept
}

// AppendKept appends the positions that an item keeps, as the batch numbers them.
func AppendKept(positions []int, b *view.Batch[float32], item int) []int {
	start, _ := b.Span(item)
	keeps := b.Keeps(item)
	for lo, hi := keeps.Run(0); lo < hi; lo, hi = keeps.Run(hi) {
		for position := start + lo; position < start+hi; position++ {
			positions = append(positions, position)
		}
	}
	return positions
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
