package attention

import (
	"math"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A queue is the kept positions that wait for a block to fill. It is borrowed, because clearing it on the stack would slow short calls.
type queue struct {
	positions [2 * blockPositions]int
	offsets   [blockPositions]int
	scores    [blockPositions]float64
}

var (
	queues         scratch.Pool[queue]
	widenedBuffers scratch.Pool[float32]
)

// Scores is kernels.Attention.Scores on a SIMD path.
func (n *Network) Scores(path isa.Path, dst []float32, b *view.Batch[float32]) {
	if len(dst) > 0 {
		n.scoreAll(path, parallel.Threads(len(dst), n.cost(1)), dst, b)
		b.ClearGaps(dst, 1)
	}
}

// scoreAll writes the score of each position of a batch whose items are in order, with −Inf for those that are masked.
func (n *Network) scoreAll(path isa.Path, threads int, dst []float32, b *view.Batch[float32]) {
	if threads > 1 {
		b := *b // only this copy escapes
		parallel.Do(threads, len(dst), func(lo, hi int) { n.scoreRange(path, dst, &b, lo, hi) })
		return
	}
	n.scoreRange(path, dst, b, 0, len(dst))
}

// scoreRange is scoreAll for positions lo to hi. A block takes kept positions from any items.
func (n *Network) scoreRange(path isa.Path, dst []float32, b *view.Batch[float32], lo, hi int) {
	buffer := queues.Get(1)
	defer queues.Put(buffer)
	q := &buffer.Values[0]
	waiting := q.positions[:0]
	for lo < hi || len(waiting) > 0 {
		for lo < hi && len(waiting) < blockPositions {
			end, before := min(lo+blockPositions, hi), len(waiting)
			waiting = read.AppendKept(path, waiting, b, lo, end)
			if len(waiting)-before < end-lo {
				markMasked(dst, lo, end, waiting[before:])
			}
			lo = end
		}
		block := waiting[:min(len(waiting), blockPositions)]
		if len(block) > 0 {
			n.scoreBlock(path, dst, b, q, block)
		}
		waiting = append(waiting[:0], waiting[len(block):]...)
	}
}

// markMasked gives −Inf to the positions from lo to hi that are not among kept. The others may still hold their values, as dst may be Data.
func markMasked(dst []float32, lo, hi int, kept []int) {
	for position := lo; position < hi; position++ {
		if len(kept) > 0 && kept[0] == position {
			kept = kept[1:]
		} else {
			dst[position] = float32(math.Inf(-1))
		}
	}
}

// scoreBlock writes the scores of some positions, at most blockPositions of them.
func (n *Network) scoreBlock(path isa.Path, dst []float32, b *view.Batch[float32], q *queue, positions []int) {
	var x rows
	if data, stride, inPlace := b.Strided(); inPlace {
		for i, position := range positions {
			q.offsets[i] = position * stride
		}
		x = rowsAt(data, q.offsets[:len(positions)])
	} else {
		widened := widenedBuffers.Get(len(positions) * n.Dim)
		defer widenedBuffers.Put(widened)
		read.Listed(path, widened.Values, b, positions, 0, n.Dim)
		x = rowsApart(widened.Values, len(positions), n.Dim, q.offsets[:])
	}
	n.score(path, q.scores[:len(positions)], matrix{}, x)
	for i, position := range positions {
		dst[position] = float32(q.scores[i])
	}
}
