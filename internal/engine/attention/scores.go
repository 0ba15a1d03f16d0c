package attention

import (
	"math"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A queue is the kept positions that wait for a block to fill. It is borrowed, because clearing it on the stack would slow short calls.
type queue struct {
	positions, places [blockPositions]int // in the batch, and in dst
	scores            [blockPositions]float64
}

var (
	queues         scratch.Pool[queue]
	widenedBuffers scratch.Pool[float32]
)

// Scores is kernels.Attention.Scores on a SIMD path.
func (n *Network) Scores(path isa.Path, dst []float32, b *view.Batch[float32]) {
	if len(dst) > 0 {
		n.scoreItems(path, n.threads(len(dst), 1), dst, b, 0, b.Count, false)
		b.ClearGaps(dst, 1)
	}
}

// scoreItems writes the scores of items first to end, with −Inf at masked positions.
// In dst the items lie end to end if it is compact, and otherwise where their spans are.
func (n *Network) scoreItems(path isa.Path, threads int, dst []float32, b *view.Batch[float32], first, end int, compact bool) {
	if threads > 1 {
		b := *b // only this copy escapes
		parallel.Do(threads, len(dst), func(lo, hi int) { n.scoreRange(path, dst, lo, hi, &b, first, end, compact) })
		return
	}
	n.scoreRange(path, dst, 0, len(dst), b, first, end, compact)
}

// scoreRange is scoreItems for dst[lo:hi]. A block takes kept positions from any items.
func (n *Network) scoreRange(path isa.Path, dst []float32, lo, hi int, b *view.Batch[float32], first, end int, compact bool) {
	buffer := queues.Get(1)
	defer queues.Put(buffer)
	q, queued, place := &buffer.Values[0], 0, 0
	if lo > 0 && !b.IsSplit() {
		first, place = first+lo/b.Len, lo/b.Len*b.Len
	}
	for item := first; item < end && place < hi; item++ {
		start, stop := b.Span(item)
		if !compact {
			place = start
		}
		keeps, all := b.Keeps(item), mask.KeepsAll(b.Mask)
		for i := max(lo-place, 0); i < min(hi-place, stop-start); i++ {
			if !all && !keeps.Keeps(i) {
				dst[place+i] = float32(math.Inf(-1))
				continue
			}
			q.positions[queued], q.places[queued] = start+i, place+i
			if queued++; queued == blockPositions {
				n.scoreBlock(path, dst, b, q, queued)
				queued = 0
			}
		}
		place += stop - start
	}
	if queued > 0 {
		n.scoreBlock(path, dst, b, q, queued)
	}
}

// scoreBlock writes the scores of the first count positions of a queue to their places in dst.
func (n *Network) scoreBlock(path isa.Path, dst []float32, b *view.Batch[float32], q *queue, count int) {
	positions := q.positions[:count]
	var x rows
	if data, contiguous := b.Floats(); contiguous {
		for i := range positions {
			positions[i] *= n.Dim
		}
		x = rowsAt(data, positions)
	} else {
		widened := widenedBuffers.Get(len(positions) * n.Dim)
		defer widenedBuffers.Put(widened)
		widen(path, widened.Values, b, positions)
		x = rowsApart(widened.Values, len(positions), n.Dim, positions)
	}
	n.score(path, q.scores[:count], matrix{}, x)
	for i, place := range q.places[:count] {
		dst[place] = float32(q.scores[i])
	}
}
