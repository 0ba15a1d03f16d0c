package f64

import (
	"slices"
	"sync"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

// A tile is the outputs that are worked on together: a strip of the channels of one item, or of several that fit in one block.
// Its planes have an entry for each output, item after item, unless they say otherwise.
type tile[F view.Float] struct {
	// The planes come first, where they start at cache lines.
	partial                loop.Partial64
	results, secondResults loop.Plane64
	pivots                 loop.Plane64      // of the powers
	faults                 loop.Plane64      // of the moments
	given                  loop.Parameters64 // the parameters of the folds

	path     isa.Path
	batch    view.Batch[F]
	formula  Formula[F]
	task     parallel.Task
	blockLen int
	mapped   []F // the output of Softmax, which has a number for each value

	item, channel, width int
	runs                 []read.Run // of its items
	lo, hi               int        // the positions that the runs cover
	hasHoles             bool
	waiting              []read.Run // of the items that follow

	reader   reader[F]
	rareRoom [loop.Outputs64]rareSum
	runRoom  [loop.Outputs64]read.Run
	weights  [loop.Outputs64]running.Weights // of each item, times its WeightScale
	faint    [loop.Outputs64]bool            // for each item, whether a weight is so far below the heaviest that it may have underflowed
}

// blockValues is the most values in a block that is copied or given weights, which must stay in the cache.
const blockValues = 8192

// blockLen is the most positions in a block. It does not depend on the other items, so that an output is always added up in the same order.
func blockLen(dim int) int {
	const mostRows = 512 // one lane takes them all, and its error grows with their number
	if dim == 1 {
		return blockValues
	}
	return min(blockValues/min(dim, loop.Outputs64), mostRows) &^ 3
}

var idleTiles [2]sync.Pool

// borrow takes a T from the pool that is for F.
func borrow[T any, F view.Float](pools *[2]sync.Pool) *T {
	if idle, ok := poolFor[F](pools).Get().(*T); ok {
		return idle
	}
	return new(T)
}

func poolFor[F view.Float](pools *[2]sync.Pool) *sync.Pool {
	if arith.Is64[F]() {
		return &pools[1]
	}
	return &pools[0]
}

// borrowTile gives a tile that lies just before the first of a task.
func borrowTile[F view.Float](path isa.Path, b *view.Batch[F], f *Formula[F], task parallel.Task) *tile[F] {
	t := borrow[tile[F], F](&idleTiles)
	t.path, t.batch, t.formula, t.task = path, *b, *f, task
	t.item, t.channel, t.width, t.runs, t.waiting = task.Item, task.Channel, task.Channels, nil, nil
	return t
}

// release ends the loan of a tile, which lets go of the caller's memory.
func (t *tile[F]) release() {
	t.batch, t.formula.Side, t.mapped = view.Batch[F]{}, nil, nil
	t.reader.forget()
	poolFor[F](&idleTiles).Put(t)
}

// next moves to the next tile of the task, if there is one.
func (t *tile[F]) next() bool {
	end := t.task.Channel + t.task.Channels
	if t.channel += t.width; t.channel == end {
		if t.item += len(t.runs); t.item == t.task.End {
			return false
		}
		t.channel = t.task.Channel
		t.takeItems()
	}
	t.width = min(end-t.channel, loop.Outputs64)
	t.reader.index = noBlock
	return true
}

// takeItems takes the next item, and as many after it as fit in one block with it.
func (t *tile[F]) takeItems() {
	if len(t.waiting) == 0 {
		count := t.task.End - t.item
		if count > 1 {
			count = min(count, max(loop.Outputs64/t.task.Channels, 1))
		}
		t.waiting = t.runRoom[:count]
		read.Runs(t.path, t.waiting, &t.batch, t.item)
	}
	t.blockLen = blockLen(t.batch.Dim)
	lo, n := t.waiting[0].Lo, len(t.waiting)
	hi := t.waiting[n-1].Hi
	if n > 1 && (hi-lo > t.blockLen || t.batch.Spans().IsRanges()) {
		n, hi = fitting(t.waiting, t.blockLen)
	}
	t.lo, t.hi, t.runs, t.waiting = lo, hi, t.waiting[:n], t.waiting[n:]
	t.hasHoles = read.IsMasked(&t.batch) && slices.ContainsFunc(t.runs, read.Run.HasHoles)
	if arith.Is64[F]() && t.batch.Dim == 1 && !t.hasHoles && t.formula.Kind <= Min {
		t.blockLen *= 4 // it is seldom copied, and is read so fast that the cost of a call would show
	}
}

// fitting counts the runs that fit in one block with the first, and finds their end. They may overlap, and come in any order.
func fitting(runs []read.Run, blockLen int) (n, hi int) {
	lo, hi, kept := runs[0].Lo, runs[0].Hi, runs[0].Kept
	for n = 1; n < len(runs); n++ {
		run := runs[n]
		if kept += run.Kept; run.Lo < lo || max(hi, run.Hi)-lo > blockLen || kept > blockLen {
			break
		}
		hi = max(hi, run.Hi)
	}
	return n, hi
}

func (t *tile[F]) outputs() int { return len(t.runs) * t.width }

// blocks counts those of the tile. It has one even if it has no positions.
func (t *tile[F]) blocks() int {
	if t.hi-t.lo <= t.blockLen {
		return 1
	}
	return arith.DivideUp(t.hi-t.lo, t.blockLen)
}

// hasSidePerValue reports whether the formula's Side has an entry for each value, and so more than one for each position.
func (t *tile[F]) hasSidePerValue() bool { return len(t.formula.Side) > t.batch.Positions() }

// sideOutputs counts the outputs of a fold of the weights alone.
func (t *tile[F]) sideOutputs() int {
	if t.hasSidePerValue() {
		return t.outputs()
	}
	return len(t.runs)
}

// toOutputs turns a plane with an entry for each item into one with an entry for each output.
func (t *tile[F]) toOutputs(plane *loop.Plane64) {
	for i := len(t.runs) - 1; i >= 0 && t.width > 1; i-- {
		fill(plane[i*t.width:][:t.width], plane[i])
	}
}

// deliver writes a plane to the tile's places in dst, which is Count×Dim.
func (t *tile[F]) deliver(dst []F, plane *loop.Plane64) {
	narrowRows(dst[t.item*t.batch.Dim+t.channel:], t.batch.Dim, plane[:t.outputs()], t.width)
}

// narrowRows copies rows of width values to dst, where they lie stride apart.
func narrowRows[F view.Float](dst []F, stride int, rows []float64, width int) {
	if stride == width {
		width = len(rows)
	}
	wide, isWide := any(dst).([]float64)
	for at := 0; len(rows) > 0; at, rows = at+stride, rows[width:] {
		if isWide {
			copy(wide[at:], rows[:width])
			continue
		}
		out := dst[at:][:width]
		for c, x := range rows[:width] {
			out[c] = F(x)
		}
	}
}
