package pool

import (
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
	runRoom    [loop.MaxOutputs]read.Run
	tables     powerTables
	momentRoom buffer[running.Moment]
	powerRoom  buffer[running.Power]
}

// planes is the memory of those that loop.Fold describes.
type planes struct {
	sum, weight, squares, wholes, total, totalSquares loop.Plane[float64]
	largest, least, seen                              loop.Plane[uint32]
	peak, trough, check                               loop.Plane[float32]

	divisor, bessel, itemBessel loop.Plane[float64]
	factor, anchor, bottom      loop.Plane[float32]
	result, secondResult        loop.Plane[float32]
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
		Largest: &t.largest, Least: &t.least, Seen: &t.seen, Peak: &t.peak, Trough: &t.trough, Check: &t.check,
	}
	t.args.Result, t.args.SecondResult = &t.result, &t.secondResult
	return t
}}

// start readies the tile for a job.
func (t *tile) start(j *job, b *batch, threads int) {
	t.job, t.b, t.threads = *j, *b, threads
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
	t.items = t.itemsThatFit(min(end-item, fit(loop.MaxOutputs, t.b.Dim)))
	t.args.Outputs, t.args.Rare = t.items*t.channels, false
	t.makeRuns()
	switch {
	case t.layout == loop.SideBySide:
		t.readSideBySide()
	case !t.isLong():
		t.readItems()
	}
}

// isLong reports whether the tile is one item of several blocks.
func (t *tile) isLong() bool { return t.items == 1 && t.end-t.first > t.blockLen }

// itemsThatFit is how many items, from the tile's first on, make one block. It is at least 1.
func (t *tile) itemsThatFit(most int) int {
	switch {
	case most <= 1:
		return 1
	case t.layout == loop.SideBySide:
		return min(most, mostSideBySide(t.b.Len))
	case !t.b.IsSplit():
		return max(1, min(most, fit(t.blockLen, t.b.Len)))
	}
	// What is widened or masked is read from its first position to its last, so the gaps between its spans count too.
	readsGaps := t.inPlace == nil || read.IsMasked(&t.b)
	first, end := t.b.Span(t.item)
	items, positions := 1, end-first
	for ; items < most; items++ {
		lo, hi := t.b.Span(t.item + items)
		first, end, positions = min(first, lo), max(end, hi), positions+hi-lo
		if positions > t.blockLen || readsGaps && end-first > t.blockLen {
			break
		}
	}
	return items
}

// makeRuns trims the padding off each item. Rows that lie side by side keep their length, so all their masked positions are holes.
func (t *tile) makeRuns() {
	masked := read.IsMasked(&t.b)
	if t.layout == loop.SideBySide || !masked && !t.b.IsSplit() {
		t.first, t.end, t.runs, t.holes = t.item*t.b.Len, (t.item+t.items)*t.b.Len, nil, masked
		return
	}
	t.runs = t.runRoom[:t.items]
	read.Runs(t.path, t.runs, &t.b, t.item)
	first, end, holes := t.runs[0].Lo, t.runs[0].Hi, 0
	for _, run := range t.runs {
		first, end, holes = min(first, run.Lo), max(end, run.Hi), holes|(run.Hi-run.Lo-run.Kept)
	}
	t.first, t.end, t.holes = first, end, holes != 0
}

// bounds is the positions of the tile's i-th item that are folded.
func (t *tile) bounds(i int) (lo, hi int) {
	if t.runs != nil {
		return t.runs[i].Lo, t.runs[i].Hi
	}
	return t.b.Span(t.item + i)
}
