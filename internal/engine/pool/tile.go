package pool

import (
	"sync"

	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A tile is up to loop.MaxOutputs neighbouring outputs of a job: a few whole items, or some channels of one.
// A kernel folds it once or twice while it is in cache.
type tile struct {
	results loop.Plane[float32] // first, to lie on cache lines
	totals  loop.Plane[float64] // one for each item
	divisor loop.Plane[float64] // one for each output

	plan
	threads int // that may share the parts of a long item
	reader
	runs     [loop.MaxOutputs]loop.ItemRun
	lengths  [loop.MaxOutputs]int
	partials []any // one of each type that has been asked for
}

// A plan is all that it takes to read a tile, and what a helper copies to fold a part of it.
type plan struct {
	job
	*traits
	b          view.Batch[float32]
	floats     []float32 // all of its values, if they are contiguous float32 and so need no widening
	contiguous bool
	room       int // in a block, in lanes

	place
	layout  layout
	segment int // the most positions of one item that a block takes

	first, length int // the positions of the batch that are read
	keeps
	floor   float32 // to which kept values are raised as a block is filled
	gated   bool    // the fold in hand skips the holes by their bits
	rereads bool    // the folds read what an earlier one has stored
}

// A place is some channels of some items.
type place struct{ item, items, channel, channels int }

// A layout says what the lanes of a vector hold. An item's bits depend on it, so it does not depend on the other items,
// except between acrossColumns and sideBySide, which add in the same order.
type layout int

const (
	acrossColumns layout = iota // the channels of a position
	alongRows                   // consecutive positions of one channel
	packed                      // loop.PackedPositions positions of a few channels
	sideBySide                  // one value of each of many short items
)

const (
	// blockLanes is how many lanes' worth of values one call of a fold takes, which is some microseconds of work.
	blockLanes = 32 << 10
	// lightLanes is the same for rows that a light kernel reads where they lie.
	lightLanes = 128 << 10
	// widenedLanes is the same for values that must first become float32, in a block that stays in the first cache.
	widenedLanes = 4 << 10
	// minLanes is what a few channels cost as much as.
	minLanes = 16
	// fewChannels is the least Dim whose items are never laid side by side.
	fewChannels = 8
)

var idleTiles = sync.Pool{New: func() any { return new(tile) }}

// start readies the tile for a job.
func (t *tile) start(j *job, b *view.Batch[float32], k *traits, threads int) {
	t.job = *j
	t.b = *b
	t.traits, t.threads, t.floor, t.gated = k, threads, float32(noFloor), false
	t.floats, t.contiguous = b.Floats()
	switch t.room = blockLanes; {
	case !t.contiguous:
		t.room = widenedLanes
	case k.cost <= light.cost && !mask.IsFlags(b.Mask) && b.Dim == 1:
		t.room = lightLanes
	}
}

// release lets go of the caller's memory.
func (t *tile) release() {
	t.releaseKept()
	t.job, t.floats = job{}, nil
	t.b = view.Batch[float32]{}
	t.block = loop.Block{}
	idleTiles.Put(t)
}

// partialOf is the tile's partial of some type. Its planes start arbitrary.
func partialOf[P any](t *tile) *P {
	for _, held := range t.partials {
		if p, ok := held.(*P); ok {
			return p
		}
	}
	p := new(P)
	t.partials = append(t.partials, p)
	return p
}

func lanesPerPosition(dim int) int {
	if dim == 1 {
		return 1
	}
	return min(max(dim, minLanes), loop.MaxOutputs)
}

// take makes the tile as many of some items as it can hold, from one channel on.
func (t *tile) take(item, items, channel int) {
	b := &t.b
	lo, hi := b.Span(item)
	t.item, t.items, t.channel, t.channels = item, items, channel, min(loop.MaxOutputs, b.Dim-channel)
	t.layout, t.held, t.rereads = t.layoutOf(hi-lo), false, false
	switch t.segment = max(fit(t.room, lanesPerPosition(b.Dim)), loop.ColumnBlock) &^ (loop.ColumnBlock - 1); {
	case t.layout == packed:
		t.items, t.segment = 1, fit(t.room, b.Dim)&^(loop.PackedPositions*loop.ColumnBlock-1)
	case t.items == 1:
	case t.layout == sideBySide:
		if t.items = min(t.items, mostSideBySide(b.Len, b.Dim)); b.Dim > 1 {
			t.items &^= loop.TransposeBlock - 1
		}
	case b.IsSplit():
		t.takeSpans()
		t.findKept()
		return
	default:
		t.items = max(1, min(t.items, fit(loop.MaxOutputs, b.Dim), fit(t.segment, b.Len)))
	}
	t.first, t.length = lo, t.items*(hi-lo)
	t.findKept()
}

// fit is how many things of some size there is room for. Some CPUs divide 32 bits three times as fast as 64.
func fit(room, size int) int {
	if size <= 1 {
		return room
	}
	return int(uint32(room) / uint32(min(size, room+1)))
}

// takeSpans takes items until their positions fill a block. The gaps between them count too
// if the block is widened, scanned or filled, as that goes from its first position to its last.
func (t *tile) takeSpans() {
	anywhere := t.contiguous && mask.KeepsAll(t.b.Mask) && (t.weights == nil || !t.fills())
	first, end := t.b.Span(t.item)
	covered, most := end-first, min(t.items, loop.MaxOutputs/t.b.Dim)
	for t.items = 1; t.items < most; t.items++ {
		lo, hi := t.b.Span(t.item + t.items)
		if covered += hi - lo; covered > t.segment || !anywhere && max(end, hi)-min(first, lo) > t.segment || t.layoutOf(hi-lo) != t.layout {
			break
		}
		first, end = min(first, lo), max(end, hi)
	}
	t.first, t.length = first, end-first
}

func (t *tile) layoutOf(length int) layout {
	const leastPacked = 512
	switch dim, even := t.b.Dim, !t.b.IsSplit() && length > 0; {
	case dim >= minLanes:
		return acrossColumns
	case dim == 1 && even && length < t.shortRows && (length < shortWeightedRows || t.weights == nil && t.second == nil):
		return sideBySide
	case dim == 1:
		return alongRows
	case length*min(dim, 4) >= leastPacked:
		return packed
	case dim < fewChannels && even && t.items >= loop.TransposeBlock:
		return sideBySide
	}
	return acrossColumns
}

// hasTwoLayouts reports whether the items lie side by side if there are enough of them, and otherwise across columns.
func (t *tile) hasTwoLayouts() bool {
	return 1 < t.b.Dim && t.b.Dim < fewChannels && t.layout != packed && !t.b.IsSplit()
}
