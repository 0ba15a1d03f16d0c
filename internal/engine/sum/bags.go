package sum

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// A bag is an item of a few narrow rows that are looked up in a table. Making its run costs as much as adding it up,
// so bags have a loop that reads the caller's ids and weights as they lie. What it leaves unfinished is done as runs, to the same bits.

const (
	bagChannels = 64 // the most for which the loop for bags is the quicker
	bagsAhead   = 16 // how many rows ahead it prefetches
)

// hasBags reports whether the loop for bags can read the batch.
func (w *worker) hasBags() bool {
	b := &w.b
	if b.Source() != view.InTable || !b.IsSplit() || b.Spans().IsRanges() || read.IsMasked(b) || b.Dim > bagChannels {
		return false
	}
	_, values, _ := b.Memory()
	readable := b.IDs().Size >= 4 && uint64(values/b.Stride()) <= math.MaxUint32 && w.form.forStrip(b.Dim) <= ofInt8
	return readable && (w.Weights.Kind == weights.Uniform || w.Undivided)
}

// bags finishes some of the items from lo to hi, and says how many. They may be none.
func (w *worker) bags(dst []float32, stride, lo, hi int) int {
	b := &w.b
	if first, end := b.Span(lo); end-first > loop.SumBlock {
		return 0
	}
	bounds := read.Bounds(w.bounds[:min(hi-lo, groupRuns)+1], b, lo)
	first, end := bounds[0], bounds[len(bounds)-1]
	if first == end {
		return 0
	}
	args := loop.Bags{Bounds: &bounds[0], Count: len(bounds) - 1, Divisors: &w.countDivisors()[0]}
	args.Channels, args.Dst, args.DstStride = b.Dim, &dst[0], stride
	w.form.aim(&args.SumRows, b, 0)
	args.List, args.ListStep = ownList(b, first)
	args.Ahead = min(bagsAhead, b.Positions()-end) * args.ListStep
	if w.Weights.Kind == weights.Given {
		args.Weights = &w.Weights.Values[first]
	}
	switch w.form {
	case ofFloat32:
		wavg.On(w.path).SumBagsFloat32(&args)
	case ofFloat16:
		wavg.On(w.path).SumBagsFloat16(&args)
	case ofBFloat16:
		wavg.On(w.path).SumBagsBFloat16(&args)
	case ofInt8:
		wavg.On(w.path).SumBagsInt8(&args)
	}
	if args.Unfinished {
		return 0
	}
	return args.Count
}
