package attention

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/gradient"
	"github.com/wavg/wavg/internal/engine/group"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// Gradients has the fields of kernels.AttentionGradients.
type Gradients struct{ X, W, Bias, V []float32 }

// side is how many positions, or how many channels, a thread takes at a time. It is a multiple of both tile and strip.
const side = 48

var (
	chunkBuffers, workerBuffers scratch.Pool[float32]
	totalBuffers, shareBuffers  scratch.Pool[float64]
)

// backward is one call of Backward. It takes a few neighbouring items at a time (a group),
// and as many of their kept positions at a time as stay in cache (a chunk).
//
// Threads share a chunk by its positions, and then by its channels for dW. No sum depends on how they are shared.
type backward struct {
	*Network
	path      isa.Path
	grads     Gradients
	b         view.Batch[float32]
	dy        []float32
	chunkSize int

	dw, dbias, dv []float64 // the totals; dw is transposed, Dim×width
	sample        []float32 // Wx + bias of the first position, from which TanhBackward guesses the units whose tanh stays near ±1

	// The group. Item first+i has the kept positions from starts[i] to starts[i+1].
	first                int
	kept, starts         []int
	scores, dscores      []float32
	shares, dots, totals []float64

	// The chunk, which is kept[lo:hi].
	lo, hi     int
	x          []float32 // positions×Dim, in the batch itself or else in xRoom
	xRoom      []float32
	contiguous bool      // x is in the batch itself
	faint      bool      // its terms of dW may be subnormal, and so go through float64
	hidden     []float32 // positions×width: Wx + bias, and then its gradient
	dhidden    packed    // that gradient again, as the right side of a product
	partials   []float32 // the sums of dbias and of dv, for every side positions
}

// Backward is kernels.Attention.Backward on a SIMD path.
func (n *Network) Backward(path isa.Path, grads Gradients, b *view.Batch[float32], dy []float32) {
	if b.Positions() == 0 || len(grads.X)+len(grads.W)+len(grads.Bias)+len(grads.V) == 0 || n.Dim == 0 {
		view.Clear(grads.W)
		view.Clear(grads.Bias)
		view.Clear(grads.V)
		return
	}
	const cached = 1 << 18 // values of a chunk
	c := backward{Network: n, path: path, grads: grads, b: *b, dy: dy, chunkSize: arith.RoundUp(min(max(cached/(n.Dim+n.width), 1), 4096), 4*side)}
	totals := totalBuffers.Get((2 + min(len(grads.W), 1)*n.Dim) * n.width)
	defer totalBuffers.Put(totals)
	view.Clear(totals.Values)
	c.dbias, c.dv, c.dw = totals.Values[:n.width], totals.Values[n.width:][:n.width], totals.Values[2*n.width:]

	sample := scratch.Float32.Get(n.width)
	defer scratch.Float32.Put(sample)
	c.sample = sample.Values[:0]

	b.ClearGaps(grads.X, n.Dim)
	for c.first < b.Count {
		end, positions := group.Fitting(b, c.first, b.Count, c.chunkSize)
		c.items(end, positions)
		c.first = end
	}
	c.finish()
}

// items takes those from c.first to end, which have so many positions.
func (c *backward) items(end, positions int) {
	count, rows := end-c.first, arith.RoundUp(min(positions, c.chunkSize), side)
	dhiddenSize := c.width / strip * packedStride(rows)
	indexes, wide := scratch.Int.Get(positions+count+1), shareBuffers.Get(2*positions+count)
	narrow := chunkBuffers.Get(strip + rows*(c.width+c.Dim) + dhiddenSize + 2*rows/side*c.width + 2*positions)
	defer scratch.Int.Put(indexes)
	defer shareBuffers.Put(wide)
	defer chunkBuffers.Put(narrow)
	free := aligned(narrow.Values)
	take := func(n int) (s []float32) {
		s, free = free[:n], free[n:]
		return s
	}
	c.hidden, c.dhidden, c.partials = take(rows*c.width), packed{take(dhiddenSize), packedStride(rows)}, take(2*rows/side*c.width)
	c.xRoom, c.scores, c.dscores = take(rows*c.Dim), take(positions), take(positions)
	c.shares, c.dots, c.totals = wide.Values[:positions], wide.Values[positions:][:positions], wide.Values[2*positions:]

	c.starts, c.kept = indexes.Values[:count+1], indexes.Values[count+1:][:0]
	for i := range count {
		lo, hi := c.b.Span(c.first + i)
		c.starts[i], c.kept = len(c.kept), read.AppendKept(c.path, c.kept, &c.b, lo, hi)
		c.clearMasked(c.first+i, c.kept[c.starts[i]:])
	}
	c.starts[count] = len(c.kept)

	for c.lo = 0; c.lo < len(c.kept); c.lo = c.hi {
		c.startChunk()
		c.runOnThreads(c.hi-c.lo, forward)
		if len(c.sample) == 0 {
			c.sample = append(c.sample, c.hidden[:c.width]...)
		}
	}
	for i := range count {
		lo, hi := c.starts[i], c.starts[i+1]
		shares := gradient.SoftmaxShares(c.path, c.shares[lo:hi], c.scores[lo:hi], 1)
		shares.ScoreGradients(c.path, c.dscores[lo:hi], c.dots[lo:hi], 1)
		c.totals[i] = shares.Total
	}
	for c.lo = 0; c.lo < len(c.kept); c.lo = c.hi {
		c.startChunk()
		c.runOnThreads(c.hi-c.lo, byInputs)
		c.addPartials()
		if c.grads.W != nil {
			c.faint = c.isFaint()
			c.runOnThreads(c.Dim, byWeights)
		}
	}
}

// startChunk begins the chunk at c.lo. Its values are read where they lie if they follow each other and dx will not overwrite them.
func (c *backward) startChunk() {
	c.hi = min(c.lo+c.chunkSize, len(c.kept))
	first, n := read.Adjacent(c.kept[c.lo:c.hi])
	data, ok := c.b.Floats()
	c.x, c.contiguous = c.xRoom, ok && n == c.hi-c.lo && (c.grads.X == nil || &c.grads.X[0] != &data[0])
	if c.contiguous {
		c.x = data[first*c.Dim:][:n*c.Dim]
	}
}

// clearMasked zeroes the gradients of those positions of an item that are not among kept.
func (c *backward) clearMasked(item int, kept []int) {
	if c.grads.X == nil {
		return
	}
	next, stop := c.b.Span(item)
	for len(kept) > 0 {
		first, n := read.Adjacent(kept)
		view.Clear(c.grads.X[next*c.Dim : first*c.Dim])
		next, kept = first+n, kept[n:]
	}
	view.Clear(c.grads.X[next*c.Dim : stop*c.Dim])
}

// A stage is work on a chunk that threads can share.
type stage int

const (
	forward   stage = iota // the scores, and each x·dy
	byInputs               // the gradients by the hidden layer, bias, v and x
	byWeights              // the gradient by W
)

// runOnThreads runs a stage over n positions or channels of the chunk.
func (c *backward) runOnThreads(n int, s stage) {
	sides := arith.DivideUp(n, side)
	const stagesAwake = 2 // a thread that one stage has woken is still awake for the next
	if threads := min(parallel.Threads(c.hi-c.lo, c.cost(stagesAwake)), sides); threads > 1 {
		c := *c // only this copy escapes
		parallel.Do(threads, sides, func(lo, hi int) { c.run(s, lo*side, min(hi*side, n)) })
		return
	}
	c.run(s, 0, n)
}

func (c *backward) run(s stage, lo, hi int) {
	for ; lo < hi; lo += side {
		switch n := min(side, hi-lo); s {
		case forward:
			c.forward(lo, n)
		case byInputs:
			c.byInputs(lo, n)
		case byWeights:
			c.byWeights(lo, n)
		}
	}
}

// finish rounds the totals into the gradients.
func (c *backward) finish() {
	for unit := range c.grads.Bias {
		c.grads.Bias[unit] = float32(c.dbias[unit])
	}
	for unit := range c.grads.V {
		c.grads.V[unit] = float32(c.dv[unit])
	}
	if len(c.grads.W) == 0 {
		return
	}
	const most = 64 * strip // units in one call of a loop
	buffer := workerBuffers.Get(strip * most)
	defer workerBuffers.Put(buffer)
	for first := 0; first < c.Dim; first += strip {
		for unit := 0; unit < c.Units; unit += most {
			channels, units := min(strip, c.Dim-first), min(most, c.width-unit)
			for i := range channels {
				wavg.On(c.path).NarrowFloats(&loop.TwoWidths{Wide: &c.dw[(first+i)*c.width+unit], Narrow: &buffer.Values[i*units], N: units})
			}
			wavg.On(c.path).ColumnsToRows(&loop.Transposition{
				Rows: &c.grads.W[unit*c.Dim+first], Columns: &buffer.Values[0], Count: min(most, c.Units-unit), Len: channels, RowStride: c.Dim, Stride: units,
			})
		}
	}
}
