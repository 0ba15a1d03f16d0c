package attention

import (
	"math"

	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/sum"
	wts "github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

var (
	scoreBuffers scratch.Pool[float32]
	indexBuffers scratch.Pool[int]
)

// Pool is kernels.Attention.Pool on a SIMD path.
func (n *Network) Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) {
	if b.Positions() == 0 || len(dst)+len(weights) == 0 {
		view.Clear(dst)
		return
	}
	b.ClearGaps(weights, 1)
	threads := n.threads(b.Positions(), 1)
	switch {
	case threads == 1:
		n.poolItems(path, dst, weights, b, 0, b.Count)
	case b.Count >= parallel.SharesPerThread*threads:
		b := *b // only this copy escapes
		parallel.Do(threads, b.Count, func(lo, hi int) { n.poolItems(path, dst, weights, &b, lo, hi) })
	default: // the items are few, so threads share their positions
		_, positions := group(b, 0, b.Count, math.MaxInt)
		n.poolGroup(path, threads, dst, weights, b, 0, b.Count, positions)
	}
}

// poolItems takes items first to last a few at a time, so that they are still in cache once they have their scores.
func (n *Network) poolItems(path isa.Path, dst, weights []float32, b *view.Batch[float32], first, last int) {
	for first < last {
		end, positions := group(b, first, last, 2*blockPositions)
		n.poolGroup(path, 1, dst, weights, b, first, end, positions)
		first = end
	}
}

// group finds the items from first on, at least one, that have no more than most positions together, and counts those.
func group(b *view.Batch[float32], first, last, most int) (end, positions int) {
	for end = first; end < last && end-first < most; end++ {
		lo, hi := b.Span(end)
		if end > first && hi-lo > most-positions {
			break
		}
		positions += hi - lo
	}
	return end, positions
}

// poolGroup takes items first to end, which have so many positions.
func (n *Network) poolGroup(path isa.Path, threads int, dst, weights []float32, b *view.Batch[float32], first, end, positions int) {
	buffer, ids := scoreBuffers.Get(positions), indexBuffers.Get(positions)
	defer scoreBuffers.Put(buffer)
	defer indexBuffers.Put(ids)
	n.scoreItems(path, threads, buffer.Values, b, first, end, true)
	step := end - first
	if b.IsSplit() {
		step = 1
	}
	for item, rest := first, buffer.Values; item < end; item += step {
		part := b.Items(item, item+step, ids.Values)
		scores := view.Batch[float32]{Data: rest[:part.Positions()], Count: part.Count, Len: part.Len, Dim: 1}
		sum.Pool(path, dst[item*b.Dim:][:step*b.Dim], &part, &sum.Formula{Weights: wts.Source[float32]{Kind: wts.Scores, Values: scores.Data, Temperature: 1}, Serial: threads == 1})
		if start, _ := b.Span(item); weights != nil {
			pool.Softmax(path, weights[start:][:len(scores.Data)], &scores, 1)
		}
		rest = rest[len(scores.Data):]
	}
}
