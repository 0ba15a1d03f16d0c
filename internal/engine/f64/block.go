package f64

import (
	"sync"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A weighting says where the weights of a pass come from.
type weighting uint8

const (
	unweighted  weighting = iota
	asGiven               // the formula's Side
	ranks                 // 1, 2, 3 and so on
	indices               // of the positions, from the start of their item's span
	softWeights           // SoftWeights64 of the Side
	precisions            // Precisions64 of the Side
)

func (t *tile[F]) givenWeights() weighting {
	if t.formula.Side == nil {
		return unweighted
	}
	return asGiven
}

// A block is some kept positions of a tile as float64, with their weights: all that a fold sees.
type block struct {
	path            isa.Path
	values, weights loop.Rows64
	width           int
	oneChannel      bool // of the batch, whatever the tile's width
	args            loop.Fold64
}

// ofValues is the argument of a loop that folds the values, with their weights.
func (k *block) ofValues() *loop.Fold64 {
	k.args.X, k.args.Weights, k.args.Width, k.args.Along = k.values, k.weights, k.width, k.oneChannel
	return &k.args
}

// ofWritten is the argument of a loop that folds what the last one wrote in place of the values, with their weights.
func (k *block) ofWritten() *loop.Fold64 {
	k.args.X = k.args.Out
	return &k.args
}

// ofWeights is the argument of a loop that folds the weights, as if they were values.
func (k *block) ofWeights() *loop.Fold64 {
	k.args.X, k.args.Weights, k.args.Width, k.args.Along = k.weights, loop.Rows64{}, k.weightWidth(), !k.args.PerValue
	return &k.args
}

func (k *block) weightWidth() int {
	if k.args.PerValue {
		return k.width
	}
	return 1
}

// A reader makes the blocks of a tile, on one goroutine.
type reader[F view.Float] struct {
	block
	source read.Reader[float64, F]

	index      int // of the block that it holds
	lo, hi     int // that block's positions
	keptBefore int // how many the item keeps before them
	hasValues  bool
	x, side    read.Block[float64]

	closed [loop.Outputs64]read.Run // where each item lies among the rows of the block, which has no holes
	made   []float64                // weights that are worked out, or results for each value
	listed []int
}

// noBlock is the index of a reader that holds no block of its tile. No index follows it.
const noBlock = -2

var idleReaders [2]sync.Pool

// borrowReader gives a reader for another goroutine than the tile's own.
func borrowReader[F view.Float]() *reader[F] {
	r := borrow[reader[F], F](&idleReaders)
	r.index = noBlock
	return r
}

func (r *reader[F]) release() {
	r.forget()
	poolFor[F](&idleReaders).Put(r)
}

// forget lets go of the caller's memory.
func (r *reader[F]) forget() { r.block, r.x.X, r.side.X = block{}, nil, nil }

// load reads a block of a tile, unless it is the one at hand. Its values are left out if they are not wanted.
func (r *reader[F]) load(t *tile[F], index int, values bool) {
	if r.index == index && (r.hasValues || !values) {
		return
	}
	lo := t.lo + index*t.blockLen
	r.countBefore(t, index, lo)
	r.index, r.lo, r.hi, r.hasValues = index, lo, min(lo+t.blockLen, t.hi), values
	channels := 0
	if values {
		channels = t.width
	}
	var x read.Block[float64]
	if t.hasHoles {
		x = r.source.Read(t.path, &t.batch, r.lo, r.hi, t.channel, channels)
	} else {
		x = r.source.ReadAll(t.path, &t.batch, r.lo, r.hi, t.channel, channels)
	}
	r.x.X, r.x.Stride, r.x.Len = x.X, x.Stride, x.Len // a copy of the whole would wait for the stores of its fields
	r.values.At, r.values.Stride = unsafe.SliceData(x.X), x.Stride
	r.path, r.width, r.oneChannel = t.path, t.width, t.batch.Dim == 1
	r.args.Given, r.args.PerValue = &t.given, t.hasSidePerValue()
	if r.args.PerValue {
		r.side = r.source.Beside(t.path, t.formula.Side, t.batch.Dim, t.channel, t.width)
	} else if t.formula.Side != nil {
		r.side = r.source.Beside(t.path, t.formula.Side, 1, 0, 1)
	}
	r.locateItems(t)
}

// channelOf gives all the kept values of one output, and their Side, for a rare result that is worked out one value at a time.
func (t *tile[F]) channelOf(o int) (x, side []float64) {
	r, run, channel := &t.reader, t.runs[o/t.width], t.channel+o%t.width
	r.index = noBlock
	x = r.source.Read(t.path, &t.batch, run.Lo, run.Hi, channel, 1).X
	if t.hasSidePerValue() {
		return x, r.source.Beside(t.path, t.formula.Side, t.batch.Dim, channel, 1).X
	}
	return x, r.source.Beside(t.path, t.formula.Side, 1, 0, 1).X
}

// countBefore sets keptBefore for a block that starts at position lo, while the reader still holds the last one.
func (r *reader[F]) countBefore(t *tile[F], index, lo int) {
	switch {
	case index == 0 || !t.hasHoles:
		r.keptBefore = lo - t.lo
	case index == r.index+1:
		r.keptBefore += r.x.Len
	default:
		r.keptBefore = mask.Between(t.batch.Mask, t.lo, lo).Kept()
	}
}

// locateItems finds each item among the block's rows.
func (r *reader[F]) locateItems(t *tile[F]) {
	r.args.Runs, r.args.Origin = r.closed[:len(t.runs)], 0
	if len(t.runs) == 1 {
		r.closed[0] = read.Run{Hi: r.x.Len, Kept: r.x.Len}
		return
	}
	kept, holes := r.source.Kept()
	if !holes {
		r.args.Runs, r.args.Origin = t.runs, r.lo
		return
	}
	position, row, skips := r.lo, 0, t.batch.Spans().IsRanges() // other spans leave no kept position out
	for i, run := range t.runs {
		switch {
		case !skips:
		case run.Lo > position:
			row += kept.Count(position, run.Lo)
		case run.Lo < position:
			row -= kept.Count(run.Lo, position)
		}
		r.closed[i] = read.Run{Lo: row, Hi: row + run.Kept, Kept: run.Kept}
		position, row = run.Hi, row+run.Kept
	}
}

// rowsOfItem is where one of the tile's items lies in the block at hand.
func (r *reader[F]) rowsOfItem(i int) (first, n int) {
	return r.args.Runs[i].Lo - r.args.Origin, r.args.Runs[i].Kept
}

// weigh gives the block at hand its weights.
func (r *reader[F]) weigh(t *tile[F], w weighting) {
	if w == unweighted {
		r.weights = loop.Rows64{}
		return
	}
	if r.weights = (loop.Rows64{At: unsafe.SliceData(r.side.X), Stride: r.side.Stride}); w == asGiven {
		return
	}
	made := r.roomFor(r.weightWidth())
	r.args.Out = made
	switch w {
	case ranks:
		r.makeRanks()
	case indices:
		r.makeIndices(t)
	case softWeights:
		wavg.On(r.path).SoftWeights64(r.ofWeights())
	case precisions:
		wavg.On(r.path).Precisions64(r.ofWeights())
	}
	r.weights = made
}

// roomFor gives the reader's room, made, as rows of a width.
func (r *reader[F]) roomFor(width int) loop.Rows64 {
	if r.made == nil {
		r.made = make([]float64, blockValues)
	}
	return loop.Rows64{At: &r.made[0], Stride: width, Packed: true}
}

func (r *reader[F]) makeRanks() {
	free := r.made
	for _, item := range r.args.Runs {
		countFrom(free[:item.Kept], r.keptBefore+1)
		free = free[item.Kept:]
	}
}

func (r *reader[F]) makeIndices(t *tile[F]) {
	free := r.made
	kept, _ := r.source.Kept()
	for i, item := range r.args.Runs {
		start, _ := t.batch.Span(t.item + i)
		if lo, hi := r.positionsOf(t.runs[i]); item.Kept == hi-lo {
			countFrom(free[:item.Kept], lo-start)
		} else if item.Kept > 0 {
			r.listed = kept.List(scratch.Sized(r.listed, item.Kept), lo, hi)
			for row, position := range r.listed {
				free[row] = float64(position - start)
			}
		}
		free = free[item.Kept:]
	}
}

// positionsOf is the part of a run that lies in the block at hand.
func (r *reader[F]) positionsOf(run read.Run) (lo, hi int) {
	return max(run.Lo, r.lo), min(run.Hi, r.hi)
}

// countFrom fills dst with first, first + 1 and so on.
func countFrom(dst []float64, first int) {
	next := float64(first)
	for ; len(dst) >= 4; dst, next = dst[4:], next+4 {
		dst[0], dst[1], dst[2], dst[3] = next, next+1, next+2, next+3
	}
	for i := range dst {
		dst[i], next = next, next+1
	}
}
