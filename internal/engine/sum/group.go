package sum

import (
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A group is the runs that go into one call of the loop. Each of their kept positions has a slot in the lists of rows and of weights.
type group struct {
	runs      []loop.SumRun
	slots     int
	adjacent  bool  // each run starts where the one before it ends
	positions []int // the position in each slot if a run has holes, and otherwise nil

	room    [groupRuns]loop.SumRun
	rows    [groupSlots]int
	weights [groupSlots]float32
	words   [groupSlots/64 + 2]uint64 // of a bitmap
}

// mostSlots is how many positions a group may have.
func (w *worker) mostSlots() int { return int(min(callValues/uint32(w.channels), groupSlots)) }

// take makes a group of as many of some runs as fit, and counts them. It stops before one that is longer than a segment.
// Rows that are widened must lie together, as all from the first run to the last are copied.
func (w *worker) take(found []read.Run) int {
	most, together := w.mostSlots(), w.form.forStrip(w.channels) == widened
	n, slots, start, end, holes, gaps := 0, 0, found[0].Lo, found[0].Lo, false, false
	for _, r := range found {
		if r.Hi-r.Lo > w.segment || slots+r.Kept > most || together && (r.Lo < end || r.Hi-start > most) {
			break
		}
		w.room[n].First, w.room[n].Slot, w.room[n].Len = r.Lo, int32(slots), int32(r.Kept)
		holes, gaps = holes || r.HasHoles(), gaps || r.Lo != end
		n, slots, end = n+1, slots+r.Kept, r.Hi
	}
	w.runs, w.slots, w.adjacent, w.positions = w.room[:n], slots, !holes && !gaps, nil
	if holes && !w.b.Spans().IsRanges() { // what lies between the runs is masked
		w.positions = read.AppendKept(w.path, w.rows[:0], &w.b, start, end)
	} else if holes {
		w.positions = w.rows[:0]
		for _, r := range found[:n] {
			w.positions = read.AppendKept(w.path, w.positions, &w.b, r.Lo, r.Hi)
		}
	}
	return n
}

// fold adds up the strip of each run of the group and divides it, into results that lie stride apart from the start of dst.
// It adds those to partial too, unless that is nil. It reports whether any is not finite.
func (w *worker) fold(dst []float32, stride, repeats int, partial []float64) (rare bool) {
	var args loop.WeightedSum
	args.Runs, args.Repeats, args.Channels, args.Totals = w.runs, repeats, w.channels, &w.totals
	args.Dst, args.DstStride, args.Partial = &dst[0], stride, unsafe.SliceData(partial)
	if w.Weights.Kind != weights.Uniform {
		args.Weights = &w.weights[0]
	}
	form := w.form.forStrip(w.channels)
	switch {
	case w.slots == 0:
		form = ofFloat32 // no row is read, and there may be none to point to
	case form == widened:
		defer scratch.Float32.Put(w.widen(&args))
	default:
		form.aim(&args.SumRows, &w.b, w.channel)
		w.list(&args)
		// Whole float32 rows in order are one plain stream. Their pieces are four, which the CPU prefetches best by itself.
		streams := form == ofFloat32 && args.List == nil && args.Stride == 4*w.channels
		args.Ahead, args.Streams, args.PrefetchPieces = w.ahead, w.ahead > 0 && streams, w.ahead > 0 && !streams
	}
	args.PiecesFrom = form.piecesFrom(w.b.Dim)
	form.sum(w.path, &args, &w.b)
	return args.Rare
}

// widen copies out the strip of the group's rows as float32, and has the loop read the copy, which it returns.
func (w *worker) widen(args *loop.WeightedSum) *scratch.Buffer[float32] {
	last := w.runs[len(w.runs)-1]
	lo, hi := w.runs[0].First, last.First+int(last.Len)
	if w.positions != nil {
		hi = max(hi, w.positions[w.slots-1]+1)
		args.List, args.ListStep = unsafe.Pointer(&w.rows[0]), intBytes
	}
	block := scratch.Float32.Get((hi - lo) * w.channels)
	read.Positions(w.path, block.Values, &w.b, lo, hi, w.channel, w.channels)
	args.Data, args.Offset, args.Stride = unsafe.Pointer(&block.Values[0]), -4*lo*w.channels, 4*w.channels
	return block
}

const intBytes = int(unsafe.Sizeof(0))

// list gives the loop the number of the row in each slot, if it needs them. That overwrites the group's positions.
func (w *worker) list(args *loop.WeightedSum) {
	b, rows := &w.b, w.rows[:w.slots]
	if w.positions == nil {
		if !isListed(b) {
			return
		}
		args.List, args.ListStep = ownList(b, w.runs[0].First)
		if w.adjacent && args.ListStep > 0 {
			args.ListLast, _ = ownList(b, b.Positions()-1)
			return
		}
		for _, r := range w.runs {
			for i := range int(r.Len) {
				rows[int(r.Slot)+i] = r.First + i
			}
		}
	}
	read.RowsAt(rows, b)
	if b.Source() >= view.InStack {
		for i, position := range rows {
			entry, _ := ownList(b, position)
			rows[i] = *(*int)(entry)
		}
	}
	args.List, args.ListStep, args.ListLast = unsafe.Pointer(&rows[0]), intBytes, unsafe.Pointer(&rows[len(rows)-1])
}
