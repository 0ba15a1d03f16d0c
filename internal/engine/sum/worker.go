package sum

import (
	"sync"
	"unsafe"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

type run = loop.SumRun

const (
	rowsAhead = loop.SumAhead

	// A call with no more items and positions than these keeps its lists on the stack.
	smallCount, smallLen = 2, 32

	// The most runs and rows that go into one call of the loop.
	groupRuns, groupSlots = 256, 1024

	// callValues is the most that one call of the loop reads, since it cannot be preempted.
	callValues = 1 << 17

	// widestWindow is the most channels that are taken at a time, which bounds the scratch memory.
	widestWindow = 4096

	// blockValues is the size of a block of widened rows, which stays in cache.
	blockValues = 1 << 14

	// Data of more bytes than this is prefetched. Less may well be in the second cache, where that only costs.
	cachedBytes = 1 << 20
)

// A plan is what is decided once for a call.
type plan struct {
	weighting   Weighting
	undivided   bool
	temperature loop.SumTemperature

	stored   view.Type
	flagged  bool // the mask is one of flags
	indirect bool // positions lie in a table or a stack
	scaled   bool // each row has a scale, which goes into its weight
	widens   bool // no loop reads these rows as they are, so they go through a block of float32
	inPlace  bool // dst is one of the rows
	distant  bool // the rows are too many to be in cache

	window  int // the most channels that are taken at a time
	segment int // the most positions of one run
	slots   int // the most positions of one group of runs
}

// A worker does one goroutine's share of a call.
type worker struct {
	plan
	path isa.Path
	b    *batch
	side []float32

	channel, channels int // the window in hand

	// The group in hand. Each of its kept positions has a slot in rows and in weights.
	runs    []run
	rows    []int
	weights []float32
}

// A workspace holds the lists of a worker that is not small.
type workspace struct {
	runs    [groupRuns]run
	rows    [groupSlots + rowsAhead]int
	weights [groupSlots]float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// prepare fills in the plan. Only the segment affects the bits, and it depends on Dim alone.
func (w *worker) prepare(f *Formula, dst []float32) {
	b := w.b
	w.weighting, w.undivided = f.Weighting, f.Undivided
	if f.Weighting == ByScores {
		setTemperature(&w.temperature, f.Temperature)
	} else if f.Weighting == ByWeights && f.Side == nil {
		w.weighting = Uniform
	}
	w.flagged = !mask.KeepsAll(b.Mask) && !mask.IsLengths(b.Mask)
	w.window, w.segment, w.slots = min(max(b.Dim, 1), widestWindow), loop.SumSegment, smallLen
	if w.window > callValues/loop.SumSegment {
		w.segment = int(callValues/uint32(w.window)) &^ (loop.SumBlock - 1)
	}
	if b.Source() == view.InData {
		w.inPlace, w.distant = check.Same(dst, b.Data), len(b.Data) > cachedBytes/4
	} else {
		w.prepareView(dst)
	}
	if w.widens {
		w.window = min(w.window, blockValues/max(min(b.Len, w.segment), 1)&^15)
		w.slots = min(blockValues/w.window, groupSlots)
	} else if b.Positions() > smallLen {
		w.slots = int(min(callValues/uint32(w.window), groupSlots))
	}
}

func (w *worker) prepareView(dst []float32) {
	b := w.b
	w.indirect = b.Source() != view.InValues
	switch b.Source() {
	case view.InSlices:
		for _, x := range b.Slices() {
			w.inPlace = w.inPlace || unsafe.SliceData(x) == unsafe.SliceData(dst)
		}
	case view.InStack:
		for i := range b.Vectors() {
			v := b.Vector(i)
			scales, _ := v.Scales()
			w.widens = w.widens || scales != nil || i > 0 && v.Type() != w.stored
			w.stored, w.inPlace = v.Type(), w.inPlace || startsAt(v, dst)
		}
	default:
		v := b.Values()
		scales, _ := v.Scales()
		w.stored, w.inPlace, w.distant = v.Type(), startsAt(v, dst), len(v.Bytes()) > cachedBytes
		w.scaled, w.widens = scales != nil, !read.ScalesByRow(v, b.Dim)
	}
	if w.widens = w.widens || w.stored != view.Float32 && b.Dim < loop.LeastWidened; w.widens {
		w.stored, w.scaled, w.indirect, w.distant = view.Float32, false, false, false
	}
}

func startsAt(v view.Values[float32], dst []float32) bool {
	return unsafe.Pointer(unsafe.SliceData(v.Bytes())) == unsafe.Pointer(unsafe.SliceData(dst))
}

// setWindow takes as many of the channels from channel to end as it can, but leaves no fewer than the loops can read.
func (w *worker) setWindow(channel, end int) {
	w.channel, w.channels = channel, min(w.window, end-channel)
	if left := end - channel - w.channels; 0 < left && left < loop.LeastWidened {
		w.channels -= loop.LeastWidened
	}
}

// windows finishes the channels from channel to end of items lo to hi.
func (w *worker) windows(dst []float32, lo, hi, channel, end int) {
	for ; channel < end; channel += w.channels {
		if w.setWindow(channel, end); w.inPlace {
			w.itemsInPlace(dst, lo, hi)
		} else {
			w.items(dst[lo*w.b.Dim+channel:], w.b.Dim, lo, hi)
		}
	}
}

// items finishes the window of items lo to hi. Their results lie stride apart, from the start of dst.
func (w *worker) items(dst []float32, stride, lo, hi int) {
	for item := lo; item < hi; {
		results := dst[(item-lo)*stride:]
		if g := w.nextGroup(item, hi); g.runs > 0 {
			w.short(results, stride, item, g)
			item += g.runs
		} else {
			w.long(results[:w.channels], item)
			item++
		}
	}
}

// short finishes a group that has one run for each item, from the given item on.
func (w *worker) short(dst []float32, stride, item int, g group) {
	if w.flagged {
		g = w.dropMasked(g)
	}
	w.weigh(g)
	if !w.fold(dst, stride, nil, g) {
		return
	}
	var rare [groupRuns]bool // settling an item takes over the runs
	for i := range g.runs {
		rare[i] = w.runs[i].Rare
	}
	for i := range g.runs {
		if rare[i] {
			w.settle(dst[i*stride:][:w.channels], item+i)
		}
	}
}

// itemsInPlace writes results elsewhere first, since the rows must last until their item is settled.
func (w *worker) itemsInPlace(dst []float32, lo, hi int) {
	step := widestWindow / w.channels
	if w.channels < w.b.Dim {
		step = 1
	}
	buffer := scratch.Float32.Get(widestWindow)
	for ; lo < hi; lo += step {
		n := min(step, hi-lo)
		w.items(buffer.Values, w.channels, lo, lo+n)
		copy(dst[lo*w.b.Dim+w.channel:], buffer.Values[:n*w.channels])
	}
	scratch.Float32.Put(buffer)
}
