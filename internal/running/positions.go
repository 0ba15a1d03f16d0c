package running

import (
	"iter"
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/view"
)

// kept yields the positions that an item keeps, numbered through the batch.
func kept[F view.Float](b *view.Batch[F], item int) iter.Seq[int] {
	return func(yield func(int) bool) {
		start, _ := b.Span(item)
		keeps := b.Keeps(item)
		for i, end := keeps.NextKept(0); i < end; i, end = keeps.NextKept(end) {
			for ; i < end; i++ {
				if !yield(start + i) {
					return
				}
			}
		}
	}
}

// room holds some channels of a position that cannot be read where it lies.
type room[F view.Float] [64]F

// channels is those of a position from first on, as many as fit.
func (r *room[F]) channels(b *view.Batch[F], position, first int) []F {
	return b.Position(r[:min(len(r), b.Dim-first)], position, first)
}

// CheckedWeight is 1 if there are no weights, and NaN for a weight that is negative or not finite.
func CheckedWeight[F view.Float](weights []F, position int) float64 {
	if weights == nil {
		return 1
	}
	if w := float64(weights[position]); w >= 0 && arith.IsFinite(w) {
		return w
	}
	return math.NaN()
}
