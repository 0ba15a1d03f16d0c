package sum

import (
	"sync"
	"unsafe"

	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

const (
	// The most runs and positions that go into one call of the loop.
	groupRuns, groupSlots = 256, 1024

	// callValues is the most that one call of the loop reads, since it cannot be preempted.
	callValues = 1 << 17

	// widestStrip is the most channels that are taken at a time, which bounds the scratch memory.
	widestStrip = loop.SumChannels

	// valueCost is that of a sum that memory bounds, and listedCost that of one whose rows lie anywhere.
	valueCost, listedCost parallel.Cost = 40, 60
)

// segmentLen is the most positions of one run.
func segmentLen(dim int) int {
	if dim <= callValues/loop.SumSegment {
		return loop.SumSegment
	}
	return int(callValues/uint32(min(dim, widestStrip))) &^ (loop.SumBlock - 1)
}

// A job is a call, and what is decided once for it. It has copies of the arguments, so that the caller's can stay on the stack.
type job struct {
	Formula
	path isa.Path
	dst  []float32
	b    batch

	form    form
	ahead   int // how many rows ahead to prefetch
	segment int // the most positions of one run
}

// A worker does one goroutine's tasks.
type worker struct {
	totals loop.SumTotals // first, so that it starts a cache line
	job
	threads           int // that may share the parts of a long item
	channel, channels int // the strip in hand

	found, segments [groupRuns]read.Run // of some items, and of a long one
	group
	bounds [groupRuns + 1]int // of bags

	// Each has a value for each channel of a strip.
	aside, segmentSums [widestStrip]float32
	whole, part        [widestStrip]float64
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// release lets go of the caller's memory, and of w.
func (w *worker) release() {
	w.job = job{}
	workers.Put(w)
}

// helper is another worker on the same job.
func (w *worker) helper() *worker {
	h := workers.Get().(*worker)
	h.job = w.job
	return h
}

// onWorkers does any call.
func (f *Formula) onWorkers(path isa.Path, dst []float32, b *batch) {
	w := workers.Get().(*worker)
	w.Formula, w.path, w.dst, w.b = *f, path, dst, *b
	w.InPlace, w.form, w.ahead, w.segment = f.writesOver(b, dst), formOf(b), rowsAhead(b), segmentLen(b.Dim)
	cost := valueCost
	if isListed(b) {
		cost = listedCost
	}
	if threads := parallel.Threads(b.Effort(), cost*parallel.Cost(max(b.Dim, 16))); threads == 1 || f.Serial {
		w.do(parallel.All(b))
	} else {
		parallel.Items(threads, &w.b, parallel.Cut{Strip: widestStrip, Long: 2 * leastPartSegments * w.segment}, func(task parallel.Task) {
			h := w.helper()
			h.do(task)
			h.release()
		})
	}
	w.release()
}

// writesOver reports whether dst is where the batch's values start, or one of its vectors.
func (f *Formula) writesOver(b *batch, dst []float32) bool {
	switch b.Source() {
	case view.InData:
		return unsafe.SliceData(b.Data) == &dst[0]
	case view.InSlices:
		return f.InPlace
	case view.InStack:
		for i := range b.Vectors() {
			if unsafe.Pointer(unsafe.SliceData(b.Vector(i).Bytes())) == unsafe.Pointer(&dst[0]) {
				return true
			}
		}
		return false
	}
	data, _, _ := b.Memory()
	return data == unsafe.Pointer(&dst[0])
}

func (w *worker) do(task parallel.Task) {
	w.threads = task.Threads
	dim, end := w.b.Dim, task.Channel+task.Channels
	for w.channel = task.Channel; w.channel < end; w.channel += widestStrip {
		w.channels = min(widestStrip, end-w.channel)
		if !w.InPlace {
			w.items(w.dst[task.Item*dim+w.channel:], dim, task.Item, task.End)
			continue
		}
		// The results are set aside, since the rows must last until any rare outputs are redone.
		for item, step := task.Item, max(widestStrip/dim, 1); item < task.End; item += step {
			n := min(step, task.End-item)
			w.items(w.aside[:], w.channels, item, item+n)
			copy(w.dst[item*dim+w.channel:], w.aside[:n*w.channels])
		}
	}
}

// items finishes the strip of items lo to hi. Their results lie stride apart, from the start of dst.
func (w *worker) items(dst []float32, stride, lo, hi int) {
	repeats, bags := w.repeats(&w.b) && w.b.Len <= w.segment && w.form.forStrip(w.channels) != widened, w.hasBags()
	for item := lo; item < hi; {
		results, n := dst[(item-lo)*stride:], 0
		if repeats {
			n = w.repeated(results, stride, item, hi)
		} else if bags {
			n = w.bags(results, stride, item, hi)
		}
		if n == 0 {
			n = w.anyItems(results, stride, item, hi)
		}
		item += n
	}
}

// repeats reports whether the run of each item is like the one before it, and starts where that ends.
func (f *Formula) repeats(b *batch) bool {
	return f.Weights.Kind == weights.Uniform && !b.IsSplit() && !read.IsMasked(b) && !isListed(b)
}

// mostRepeats is how many runs of one shape a call of the loop takes. A few channels take as long as a vector of them.
func mostRepeats(length, channels int) int {
	return min(int(callValues/uint32(max(length, 1)*max(channels, 16))), groupRuns)
}

// repeated finishes some of the items from lo to hi as one run that repeats, and says how many.
func (w *worker) repeated(dst []float32, stride, lo, hi int) int {
	n := min(hi-lo, mostRepeats(w.b.Len, w.channels))
	w.take([]read.Run{read.RunOf(w.path, &w.b, lo)})
	w.finishGroup(dst, stride, lo, n-1)
	return n
}

// anyItems finishes some of the items from lo to hi, and says how many.
func (w *worker) anyItems(dst []float32, stride, lo, hi int) int {
	found := w.found[:min(hi-lo, groupRuns)]
	read.Runs(w.path, found, &w.b, lo)
	for i := 0; i < len(found); {
		if n := w.take(found[i:]); n > 0 {
			w.finishGroup(dst[i*stride:], stride, lo+i, 0)
			i += n
		} else {
			w.long(dst[i*stride:][:w.channels], lo+i, found[i])
			i++
		}
	}
	return len(found)
}

// finishGroup finishes a group that has a run for each item from the given one on, and so many repeats.
func (w *worker) finishGroup(dst []float32, stride, item, repeats int) {
	w.weigh(w.path, w.weights[:], w.runs, w.positions)
	if w.fold(dst, stride, repeats, nil) {
		for i := range len(w.runs) + repeats {
			w.redo(dst[i*stride:][:w.channels], item+i)
		}
	}
}

// redo has the float64 engine replace those of an item's results that are not finite.
func (w *worker) redo(results []float32, item int) {
	formula := w.inFloat64()
	f64.Redo(w.path, results, &w.b, &formula, item, w.channel)
}
