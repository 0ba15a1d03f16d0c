package view

import "math"

// Effort counts the positions that pooling reads, and one for each item that it writes. Ranges may read more than the batch has.
func (b *Batch[F]) Effort() int {
	if !b.spans.IsRanges() {
		return b.Positions() + b.Count
	}
	rows := 0.0
	for i := range b.Count {
		lo, hi := b.Span(i)
		rows += float64(hi - lo + 1)
	}
	return int(min(rows, math.MaxInt32))
}

// Shares cuts the items into about n ranges [lo, hi) of equal effort, for threads to take.
// An item that is longer than such a share, and than long, is left out and listed among the giants.
func (b *Batch[F]) Shares(n, long int) (shares [][2]int, giants []int) {
	size := b.Effort()/max(n, 1) + 1
	for lo := 0; lo < b.Count; {
		hi, effort := b.shareFrom(lo, size)
		if hi == lo+1 && effort > max(size, long) {
			giants = append(giants, lo)
		} else {
			shares = append(shares, [2]int{lo, hi})
		}
		lo = hi
	}
	return shares, giants
}

// shareFrom finds where the share that starts at an item ends: before it would pass the size, but after one item at least.
func (b *Batch[F]) shareFrom(lo, size int) (hi, effort int) {
	if !b.split {
		n := min(max(size/(b.Len+1), 1), b.Count-lo)
		return lo + n, n * (b.Len + 1)
	}
	for hi = lo; hi < b.Count; hi++ {
		start, end := b.Span(hi)
		if hi > lo && effort+end-start >= size {
			break
		}
		effort += end - start + 1
	}
	return hi, effort
}
