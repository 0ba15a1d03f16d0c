package sum

import (
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A bag is an item of a few narrow rows that are listed. Making its run costs as much as adding it up,
// so bags have a loop that needs only their bounds. What that loop leaves unfinished is done as runs, to the same bits.

// bagChannels is the most channels for which the loop for bags is the faster.
const bagChannels = 64

// hasPlainBags reports whether the caller's ids, offsets and weights are all that the loop needs.
func (w *worker) hasPlainBags() bool {
	b := w.b
	return b.Source() == view.InTable && b.IsSplit() && b.Dim <= bagChannels && !b.Spans().IsRanges() && mask.KeepsAll(b.Mask) &&
		!w.widens && (w.Weighting == Uniform || w.Weighting == ByWeights && w.Undivided && !w.scaled)
}

// plainBags finishes some of the items from lo to hi, and says how many. They may be none.
// It takes as many as a group holds, and halves them until their rows fit its slots.
func (w *worker) plainBags(dst []float32, stride, lo, hi int) int {
	if first, end := w.b.Span(lo); end-first > loop.SumBlock {
		return 0
	}
	bounds := read.Bounds(w.bounds[:min(hi-lo, groupRuns)+1], w.b, lo)
	first, slots := bounds[0], bounds[len(bounds)-1]-bounds[0]
	for ; slots > groupSlots && len(bounds) > groupSlots/loop.SumBlock+1; slots = bounds[len(bounds)-1] - first {
		bounds = bounds[:len(bounds)/2+1]
	}
	if slots == 0 || slots > groupSlots {
		return 0
	}
	args := loop.Bags{Bounds: &bounds[0], Count: len(bounds) - 1, Channels: w.channels, Dst: &dst[0], DstStride: stride, Divisors: &counts[0]}
	args.Data, args.Stride = origin(w.b, w.channel)
	args.Rows = w.locateAdjacent(first, slots)
	if w.scaled {
		args.Weights = &w.weights[0]
	} else if w.Weighting == ByWeights {
		args.Weights = &w.Side[first]
	}
	if !w.Undivided {
		args.LenMask = -1 // so that a bag of n rows is divided by counts[n], and not by counts[0]
	}
	if sumBags(w.path, w.stored, &args); args.Unfinished {
		return 0
	}
	return args.Count
}

// mayBeBags reports whether a group has several runs, and they are as short and as narrow as bags on the whole.
func (w *worker) mayBeBags(g group) bool {
	return g.runs > 1 && g.slots <= g.runs*loop.SumBlock && w.channels <= bagChannels
}

// foldAsBags does the work of a weighted sum of listed rows if all its runs are bags, and reports whether it has.
func (w *worker) foldAsBags(sum *loop.WeightedSum) bool {
	if sum.Partial != nil {
		return false
	}
	bounds := w.bounds[:len(sum.Runs)+1]
	bounds[0] = 0
	for i := range sum.Runs {
		r := &sum.Runs[i]
		if bounds[i+1] = int(r.Slot + r.Len); r.Len > loop.SumBlock {
			return false
		}
	}
	args := loop.Bags{
		Bounds: &bounds[0], Count: len(sum.Runs), Data: sum.Data, Rows: sum.Rows, Weights: sum.Weights, Dst: sum.Dst,
		Stride: sum.Stride, Channels: sum.Channels, DstStride: sum.DstStride,
		Divisors: &sum.Runs[0].SumDivisor, DivisorStride: int(unsafe.Sizeof(run{}) / unsafe.Sizeof(loop.SumDivisor{})),
	}
	sumBags(w.path, w.stored, &args)
	return !args.Unfinished
}
