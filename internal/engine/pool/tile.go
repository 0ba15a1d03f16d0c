package pool

import (
	"sync"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
)

// A tile is up to loop.MaxOutputs neighbouring outputs of a job: a few whole items, or a strip of one.
// Unless it is one long item it is a single block, which stays in cache from one fold to the next.
type tile struct {
	planes // first, to lie on cache lines
	plan
	args    loop.Fold
	own     loop.Planes // points to planes
	threads int         // that may share the parts of a long item

	reader
	found      []read.Run // the runs of the items from foundFrom on
	foundFrom  int
	tables     powerTables
	momentRoom []running.Moment
	powerRoom  []running.Power
}

// planes is the memory that the planes of a loop.Fold point to.
type planes struct {
	sum, weight, squares, wholes, total, totalSquares, terms loop.Plane[float64]
	largest, least, seen                                     loop.Plane[uint32]
	peak, trough, check                                      loop.Plane[float32]

	divisor, count, bessel, itemBessel loop.Plane[float64]
	factor, anchor, bottom             loop.Plane[float32]
	result, secondResult               loop.Plane[float32]
}

// A plan is all that it takes to read a tile. The tiles that help with the parts of a long item have copies.
type plan struct {
	job
	b        batch
	layout   loop.Layout
	inPlace  []float32 // the batch's values, if they are read where they lie
	stride   int       // from one position to the next in those
	blockLen int       // the most positions of a block

	item, items, channel, channels int
	first, end                     int        // the positions that are read
	runs                           []read.Run // of each item, or nil if all have Len positions and none is trimmed
	holes                          bool       // a masked position may be among those that are folded
}

var idleTiles = sync.Pool{New: func() any {
	t := new(tile)
	t.own = loop.Planes{
		Sum: &t.sum, Weight: &t.weight, Squares: &t.squares, Wholes: &t.wholes,
		Total: &t.total, TotalSquares: &t.totalSquares, Terms: &t.terms,
		Largest: &t.largest, Least: &t.least, Seen: &t.seen, Peak: &t.peak, Trough: &t.trough, Check: &t.check,
	}
	t.args.Result, t.args.SecondResult = &t.result, &t.secondResult
	return t
}}

// start readies the tile for a job.
func (t *tile) start(j *job, b *batch, threads int) {
	t.job, t.b, t.threads = *j, *b, threads
	t.found, t.foundFrom = t.found[:0], 0
	t.args.Planes, t.args.Part = t.own, nil
	t.layout = layoutOf(b, j.cost, j.Side != nil)
	x, stride, ok := read.InPlace[float32](b)
	if ok && (t.layout == loop.AcrossChannels || stride == 1) {
		t.inPlace, t.stride = x, stride
	}
	lanes := blockLanes(b, j.cost, t.inPlace != nil)
	t.blockLen = max(arith.TimesIn(lanes, lanesPerPosition(b.Dim))&-loop.Height, loop.Height)
}

// release lets go of the caller's memory.
func (t *tile) release() {
	t.job, t.b, t.inPlace, t.args.Block = job{}, batch{}, nil, loop.Block{}
	idleTiles.Put(t)
}

// layoutOf asks nothing of Count, since an item's bits depend on its layout. hasSide says that weights or variances go with the values.
func layoutOf(b *batch, cost parallel.Cost, hasSide bool) loop.Layout {
	// Rows shorter than this are laid side by side. The copy pays only for the shortest if the fold is light or has
	// a second array to copy, unless the rows are masked: then it also saves trimming each to its run.
	short := 64
	if !read.IsMasked(b) && (hasSide || cost <= lightCost) {
		short = loop.Height + 1
	}
	switch {
	case b.Dim > 1:
		return loop.AcrossChannels
	case 0 < b.Len && b.Len < short && !b.IsSplit():
		return loop.SideBySide
	}
	return loop.AlongRow
}

// blockLanes is how many lanes' worth of values make some microseconds of work, or stay in the first cache if they must be widened.
func blockLanes(b *batch, cost parallel.Cost, inPlace bool) int {
	switch {
	case !inPlace:
		return 4 << 10
	case cost <= lightCost && b.Dim == 1 && !read.IsMasked(b):
		return 128 << 10
	}
	return 32 << 10
}

// lanesPerPosition counts the idle lanes of a few channels too.
func lanesPerPosition(dim int) int {
	if dim == 1 {
		return 1
	}
	return min(max(dim, 16), loop.MaxOutputs)
}
