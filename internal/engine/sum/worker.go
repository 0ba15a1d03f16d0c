package sum

import (
	"sync"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

type run = loop.SumRun

// A worker does one goroutine's share of a call.
type worker struct {
	plan
	*Formula
	*workspace
	b *batch

	channel, channels int // the strip in hand
}

// A workspace is the scratch memory of a worker.
type workspace struct {
	// The group in hand. Each of its kept positions has a slot in rows and in weights.
	runs    [groupRuns]run
	kept    groupBitmap
	bounds  [groupRuns + 1]int
	rows    [groupSlots + loop.SumAhead]int
	weights [groupSlots]float32

	results [widestStrip]float32 // of a call in place

	// Of a long item.
	segmentSums [widestStrip]float32
	whole, part [widestStrip]float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// inGroups does any call.
func (f *Formula) inGroups(path isa.Path, dst []float32, b *batch) {
	var w worker
	w.Formula, w.b = f, b
	w.prepare(path, dst)
	if threads := w.threads(); threads > 1 && !f.Serial {
		onThreads(threads, dst, *b, *f, w.plan)
		return
	}
	space := workspaces.Get().(*workspace)
	w.workspace = space
	w.strips(dst, 0, b.Count, 0, b.Dim)
	workspaces.Put(space)
}

// setStrip takes as many of the channels from channel to end as it can, but leaves no fewer than the loops can read.
func (w *worker) setStrip(channel, end int) {
	w.channel, w.channels = channel, min(w.strip, end-channel)
	if left := end - channel - w.channels; 0 < left && left < loop.LeastWidened {
		w.channels -= loop.LeastWidened
	}
}

// strips finishes the channels from channel to end of items lo to hi.
func (w *worker) strips(dst []float32, lo, hi, channel, end int) {
	for ; channel < end; channel += w.channels {
		if w.setStrip(channel, end); w.inPlace {
			w.itemsInPlace(dst, lo, hi)
		} else {
			w.items(dst[lo*w.b.Dim+channel:], w.b.Dim, lo, hi)
		}
	}
}

// items finishes the strip of items lo to hi. Their results lie stride apart, from the start of dst.
func (w *worker) items(dst []float32, stride, lo, hi int) {
	bags := w.hasPlainBags()
	for item := lo; item < hi; {
		results := dst[(item-lo)*stride:]
		if bags {
			if n := w.plainBags(results, stride, item, hi); n > 0 {
				item += n
				continue
			}
		}
		if g := w.nextGroup(item, hi); g.runs > 0 {
			w.short(results, stride, item, g)
			item += g.items()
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
	w.weigh(w.path, w.runs[:g.runs], w.weights[:], w.gatherSide(g))
	if w.fold(dst, stride, nil, g) {
		w.settleRare(dst, stride, item, g.items())
	}
}

// itemsInPlace writes results elsewhere first, since the rows must last until their item is settled.
func (w *worker) itemsInPlace(dst []float32, lo, hi int) {
	step := 1
	if w.channels == w.b.Dim && hi-lo > 1 {
		step = widestStrip / w.channels
	}
	for ; lo < hi; lo += step {
		n := min(step, hi-lo)
		w.items(w.results[:], w.channels, lo, lo+n)
		copy(dst[lo*w.b.Dim+w.channel:], w.results[:n*w.channels])
	}
}
