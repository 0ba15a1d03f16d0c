package pool

import (
	"math"
	"sync"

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
	found      buffer[read.Run] // the runs of the items from foundFrom on
	foundFrom  int
	tables     powerTables
	momentRoom buffer[running.Moment]
	powerRoom  buffer[running.Power]
}

// planes is the memory of those that loop.Fold describes.
type planes struct {
	sum, weight, squares, wholes, total, totalSquares, terms loop.Plane[float64]
	largest, least, seen                                     loop.Plane[uint32]
	peak, trough, check                                      loop.Plane[float32]

	divisor, count, bessel, itemBessel loop.Plane[float64]
	factor, anchor, bottom             loop.Plane[float32]
	result, secondResult               loop.Plane[float32]
}

// A plan is all that it takes to read a tile.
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
		Sum: &t.sum, Weight: &t.weight, Squares: &t.squares, Wholes: &t.wholes, Total: &t.total, TotalSquares: &t.totalSquares,
		Terms:   &t.terms,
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
	t.blockLen = max(fit(lanes, lanesPerPosition(b.Dim))&-loop.Height, loop.Height)
}

// release lets go of the caller's memory.
func (t *tile) release() {
	t.job, t.b, t.inPlace, t.args.Block = job{}, batch{}, nil, loop.Block{}
	idleTiles.Put(t)
}

// layoutOf asks nothing of Count, since an item's bits depend on its layout. sided says that weights or variances go with the values.
func layoutOf(b *batch, cost parallel.Cost, sided bool) loop.Layout {
	// Rows are laid side by side below this length. A light fold is soon quicker with a few rows abreast.
	short := 64
	if !read.IsMasked(b) && (sided || cost <= lightCost) {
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

// fit is how many things of some size there is room for. Some CPUs divide 32 bits three times as fast as 64.
func fit(room, size int) int {
	if size <= 1 {
		return room
	}
	return int(uint32(room) / uint32(min(size, room+1)))
}

// take makes the tile as many of the items from item to end as it can hold, from one channel on. It reads them if they are one block.
func (t *tile) take(item, end, channel int) {
	t.item, t.channel, t.channels = item, channel, min(loop.MaxOutputs, t.b.Dim-channel)
	most, masked := max(1, min(end-item, fit(loop.MaxOutputs, t.b.Dim))), read.IsMasked(&t.b)
	switch {
	case t.layout == loop.SideBySide: // its rows keep their length, so all their masked positions are holes
		t.takeWhole(min(most, mostSideBySide(t.b.Len)), masked)
		t.readSideBySide()
		return
	case masked || t.b.IsSplit():
		runs := t.runsFrom(item, end)
		t.takeRuns(runs[:min(most, len(runs))])
	default:
		t.takeWhole(max(1, min(most, fit(t.blockLen, t.b.Len))), false)
	}
	if !t.isLong() {
		t.readItems()
	}
}

// isLong reports whether the tile is one item of several blocks.
func (t *tile) isLong() bool { return t.items == 1 && t.end-t.first > t.blockLen }

func (t *tile) takeWhole(items int, holes bool) {
	t.items, t.first, t.end, t.runs, t.holes = items, t.item*t.b.Len, (t.item+items)*t.b.Len, nil, holes
}

// takeRuns takes as many as make one block, and at least one.
func (t *tile) takeRuns(runs []read.Run) {
	// What is widened or masked is read from its first position to its last, so the gaps between its runs count too.
	reach := math.MaxInt
	if t.inPlace == nil || read.IsMasked(&t.b) {
		reach = t.blockLen
	}
	ranked := t.isRanked()
	items, first, end, positions, kept := 0, runs[0].Lo, runs[0].Hi, 0, 0
	for _, run := range runs {
		lo, hi, n := min(first, run.Lo), max(end, run.Hi), positions+run.Hi-run.Lo
		overlaps := ranked && run.HasHoles() && run.Lo < end // a position has room for one rank
		if items > 0 && (n > t.blockLen || hi-lo > reach || overlaps) {
			break
		}
		items, first, end, positions, kept = items+1, lo, hi, n, kept+run.Kept
	}
	t.items, t.first, t.end, t.runs, t.holes = items, first, end, runs[:items], kept < positions
}

// runsFrom gives those of an item and of some after it, before end. It finds many at a time, for the tiles to come.
func (t *tile) runsFrom(item, end int) []read.Run {
	if item >= t.foundFrom+len(t.found) {
		t.foundFrom, t.found = item, t.found.room(min(end-item, loop.MaxOutputs))
		read.Runs(t.path, t.found, &t.b, item)
	}
	return t.found[item-t.foundFrom:]
}

// bounds is the positions of the tile's i-th item that are folded.
func (t *tile) bounds(i int) (lo, hi int) {
	if t.runs != nil {
		return t.runs[i].Lo, t.runs[i].Hi
	}
	return t.b.Span(t.item + i)
}
