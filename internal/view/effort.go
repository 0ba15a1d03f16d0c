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
