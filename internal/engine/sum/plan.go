package sum

import (
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

const (
	// The most runs and positions that go into one call of the loop.
	groupRuns, groupSlots = 256, 1024

	// callValues is the most that one call of the loop reads, since it cannot be preempted.
	callValues = 1 << 17

	// widestStrip is the most channels that are taken at a time, which bounds the scratch memory.
	widestStrip = 4096

	// blockValues is the size of a block of widened rows, which stays in cache.
	blockValues = 1 << 14

	// Prefetching costs time where it is not needed. Rows in order need it beyond the third cache, and looked-up rows well beyond the second.
	distantBytes, distantTableBytes = 12 << 20, 4 << 20

	// The hardware follows rows that have pages of their own.
	pageBytes = 4096
)

// A plan is what is decided once for a call. A pointer in it would take the batch to the heap.
type plan struct {
	path isa.Path

	stored   view.Type
	flagged  bool // the mask is one of flags
	indirect bool // positions lie in a table or a stack
	scaled   bool // the rows are int8, and the scale of each goes into its weight
	widens   bool // no loop reads these rows as they are, so they go through a block of float32
	inPlace  bool // dst may be one of the rows
	distant  bool // the rows are prefetched

	strip   int // the most channels that are taken at a time
	segment int // the most positions of one run
	slots   int // the most positions of one group of runs
}

// segmentLen is the most positions of one run. Nothing else in a plan affects the bits.
func segmentLen(dim int) int {
	if dim <= callValues/loop.SumSegment {
		return loop.SumSegment
	}
	return int(callValues/uint32(min(dim, widestStrip))) &^ (loop.SumBlock - 1)
}

// callShare is how much of callValues a run takes up. A few channels take as long as a vector of them.
func callShare(length, channels int) int { return max(length, 1) * max(channels, 16) }

// isLoaded reports whether a loop reads rows of a type as they are, with nothing to prepare.
func isLoaded(stored view.Type, dim int) bool {
	return stored == view.Float32 || (stored == view.Float16 || stored == view.BFloat16) && dim >= loop.LeastWidened
}

// repeats reports whether the run of each item is like the one before it, and starts where that ends.
func (f *Formula) repeats(b *batch) bool {
	return f.Weighting == Uniform && !b.IsSplit() && mask.KeepsAll(b.Mask) && b.Source() <= view.InValues && isLoaded(b.Stored(), b.Dim)
}

// prepare fills in the plan.
func (w *worker) prepare(path isa.Path, dst []float32) {
	b := w.b
	w.path, w.inPlace = path, w.InPlace
	w.flagged = mask.IsFlags(b.Mask)
	if b.Source() == view.InData {
		w.inPlace, w.distant = unsafe.SliceData(dst) == unsafe.SliceData(b.Data), len(b.Data) > distantBytes/4
	} else {
		w.prepareView(unsafe.Pointer(unsafe.SliceData(dst)))
	}
	w.strip, w.segment = min(max(b.Dim, 1), widestStrip), segmentLen(b.Dim)
	if w.widens {
		w.strip = min(w.strip, blockValues/max(min(b.Len, w.segment), 1)&^15)
		w.slots = min(blockValues/w.strip, groupSlots)
	} else {
		w.slots = int(min(callValues/uint32(w.strip), groupSlots))
	}
}

// prepareView is the part of prepare for a batch that is not in Data.
func (w *worker) prepareView(dst unsafe.Pointer) {
	b := w.b
	w.indirect = b.Source() != view.InValues
	switch b.Source() {
	case view.InStack:
		for i := range b.Vectors() {
			v := b.Vector(i)
			w.widens = w.widens || v.Type() == view.Int8 || i > 0 && v.Type() != w.stored
			w.stored, w.inPlace = v.Type(), w.inPlace || unsafe.Pointer(unsafe.SliceData(v.Bytes())) == dst
		}
	case view.InValues, view.InTable:
		data, values, stored := b.Memory()
		w.stored, w.scaled, w.inPlace = stored, stored == view.Int8, data == dst
		w.widens = w.scaled && !read.ScalesByRow(b.Values(), b.Stride())
		if w.distant = values*stored.Size() > distantBytes; w.indirect {
			w.distant = values*stored.Size() > distantTableBytes && b.Positions() > loop.SumSegment
		}
	}
	if w.widens = w.widens || w.stored == view.Float64 || w.stored != view.Float32 && b.Dim < loop.LeastWidened; w.widens {
		w.stored, w.scaled, w.indirect, w.distant = view.Float32, false, false, false
	}
}
