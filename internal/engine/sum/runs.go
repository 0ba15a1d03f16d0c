package sum

import (
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/mask"
)

// A group is the first few of a worker's runs, which go into one call of the loop.
type group struct {
	runs, slots int
	repeats     int  // how many more items its one run stands for
	adjacent    bool // each run starts where the one before it ends
	listed      bool // a run has holes, so the worker's rows list the position in each slot
}

func (g group) items() int { return g.runs + g.repeats }

// nextGroup makes a run of each item from lo on, for as long as they fit. It stops before an item that is longer than a segment.
func (w *worker) nextGroup(lo, hi int) group {
	b, runs := w.b, w.runs[:min(len(w.runs), hi-lo, w.slots)]
	switch {
	case w.repeats(b) && b.Len <= w.segment:
		g := w.oneRun(b.Span(lo))
		g.repeats = min(hi-lo, groupRuns, int(callValues/uint32(callShare(b.Len, w.channels)))) - 1
		return g
	case mask.IsLengths(b.Mask):
		return w.anySpans(runs, lo)
	case !b.IsSplit():
		return w.evenRuns(runs, lo*b.Len, hi*b.Len, b.Len)
	case b.Spans().Every() > 0:
		start, end := b.Span(lo)
		return w.evenRuns(runs, start, b.Len, end-start)
	}
	starts, ends := b.Spans().Bounds()
	var g group
	switch starts.Size {
	case 8:
		g = boundedRuns(runs, integers.As[uint64](starts)[lo:], integers.As[uint64](ends)[lo:], w.segment, w.slots)
	case 4:
		g = boundedRuns(runs, integers.As[uint32](starts)[lo:], integers.As[uint32](ends)[lo:], w.segment, w.slots)
	default:
		g = w.anySpans(runs, lo)
	}
	g.adjacent = !b.Spans().IsRanges()
	return g
}

// oneRun makes a group of positions lo to hi, which are no more than a segment.
func (w *worker) oneRun(lo, hi int) group {
	w.runs[0] = run{First: lo, Len: int32(hi - lo)}
	return group{runs: 1, slots: hi - lo, adjacent: true}
}

// evenRuns cuts positions lo to hi into runs of one length, but for a shorter last one.
func (w *worker) evenRuns(runs []run, lo, hi, length int) group {
	if length > w.segment {
		return group{}
	}
	n := len(runs)
	if n*length > w.slots {
		n = int(uint32(w.slots) / uint32(length))
	}
	for i, slot := 0, 0; i < n; i, slot = i+1, slot+length {
		runs[i].First, runs[i].Slot, runs[i].Len = lo+slot, int32(slot), int32(length)
	}
	slots := min(n*length, hi-lo)
	if n > 0 {
		runs[n-1].Len = int32(slots - (n-1)*length)
	}
	return group{runs: n, slots: slots, adjacent: true}
}

// boundedRuns is anySpans for bounds of a known type.
func boundedRuns[I uint32 | uint64](runs []run, starts, ends []I, segment, slots int) group {
	starts, ends = starts[:len(runs)], ends[:len(runs)]
	slot := 0
	for i := range runs {
		size := int(ends[i] - starts[i])
		if size > segment || slot+size > slots {
			return group{runs: i, slots: slot}
		}
		runs[i].First, runs[i].Slot, runs[i].Len = int(starts[i]), int32(slot), int32(size)
		slot += size
	}
	return group{runs: len(runs), slots: slot}
}

// anySpans makes a run of the span of each item from the given one on.
func (w *worker) anySpans(runs []run, item int) (g group) {
	for i := range runs {
		lo, hi := span(w.b, item+i)
		if hi-lo > w.segment || g.slots+hi-lo > w.slots {
			break
		}
		runs[i].First, runs[i].Slot, runs[i].Len = lo, int32(g.slots), int32(hi-lo)
		g.runs, g.slots = g.runs+1, g.slots+hi-lo
	}
	return g
}

// span is the positions of an item, without the padding that a mask of lengths gives it.
func span(b *batch, item int) (lo, hi int) {
	if mask.IsLengths(b.Mask) {
		return item * b.Len, item*b.Len + int(mask.Length(b.Mask, item))
	}
	return b.Span(item)
}

// segments makes a group of the first few segments of positions lo to hi, and says where it ends.
func (w *worker) segments(lo, hi int) (g group, end int) {
	length := min(w.segment, hi-lo)
	runs := int(uint32(min(hi-lo, w.slots)+length-1) / uint32(length))
	g = w.evenRuns(w.runs[:min(len(w.runs), runs)], lo, hi, length)
	if end = lo + g.slots; w.flagged {
		g = w.dropMasked(g)
	}
	return g, end
}

// listPositions lists those of some runs that have no holes.
func (w *worker) listPositions(runs []run) {
	for i := range runs {
		first, rows := runs[i].First, w.rows[runs[i].Slot:][:runs[i].Len]
		for j := range rows {
			rows[j] = first + j
		}
	}
}
