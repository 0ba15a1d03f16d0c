// Package smooth runs the series kernels on the SIMD paths, for float32 and float64.
//
// A call is cut into panels, each some items of one length (smooth.go). Most kernels skip masked steps, so the kept ones are
// gathered first, and their outputs are spread afterwards (gather.go). A panel is then cut into strips of channels,
// and a strip into tiles of one assembly call each (panel.go). The bits of an item's outputs depend on nothing but the item itself.
package smooth

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// A smoother is the arithmetic of a kernel, for one panel. Both go by value, which keeps them off the heap.
type smoother[F view.Float] interface{ smoothPanel(p panel[F]) }

// A job is what one call asks of run, besides its smoother and its batch.
type job[F view.Float] struct {
	path     isa.Path
	dst      []F
	weights  []F           // nil, or one for each position
	averages []float64     // Count×Dim: the output of the masked steps before an item's first kept one; nil for zeros
	cost     parallel.Cost // of an element; 0 means laneCost

	// A smoother gets strips of kept steps, unless it asks for whole panels: with all their channels, and with their masked steps.
	wholePanels bool
}

// Costs of an element, for choosing a number of threads.
const (
	laneCost  parallel.Cost = 150  // in a full vector
	chainCost parallel.Cost = 1000 // of a step that waits for the one before it
)

// run applies a smoother to all the items of a batch, whose arguments are checked, and returns dst.
func run[F view.Float, K smoother[F]](k K, j *job[F], b *view.Batch[F]) []F {
	if len(j.dst) == 0 {
		return j.dst
	}
	b.ClearGaps(j.dst, b.Dim)
	if threads := parallel.Threads(len(j.dst), max(j.cost, laneCost)); threads > 1 {
		shareItems(k, *j, *b, threads)
	} else {
		eachPanel(k, j, b, parallel.All(b))
	}
	return j.dst
}

// shareItems has copies of its own, since what goroutines share moves to the heap.
func shareItems[F view.Float, K smoother[F]](k K, j job[F], b view.Batch[F], threads int) {
	var cut parallel.Cut
	if b.Dim >= 2*channelShare && parallel.Threads(len(j.dst)/b.Count, laneCost) > 1 {
		cut.Long = 1 // eachStrip can share the channels of any item
	}
	parallel.Items(threads, &b, cut, func(task parallel.Task) { eachPanel(k, &j, &b, task) })
}

// widenedAtOnce is about how many values stay in the cache between being widened and being smoothed.
const widenedAtOnce = 32 << 10

// eachPanel applies a smoother to the items of a task. Values that do not lie like the outputs are first copied to dst, and smoothed there.
func eachPanel[F view.Float, K smoother[F]](k K, j *job[F], b *view.Batch[F], task parallel.Task) {
	x, inPlace := valuesInPlace(b)
	if !inPlace {
		x = j.dst
	}
	var p panel[F]
	p.path, p.channels, p.dim, p.threads, p.masked = j.path, b.Dim, b.Dim, task.Threads, read.IsMasked(b)
	for p.item = task.Item; p.item < task.End; p.item += p.rows {
		first, end := b.Span(p.item)
		p.rows, p.steps = task.End-p.item, end-first
		p.position, p.span, p.rowStride = first, p.steps, p.steps*b.Dim
		if !inPlace {
			p.rows = min(p.rows, max(1, widenedAtOnce/max(1, p.rowStride)))
		}
		if b.IsSplit() {
			p.rows = adjoining(b, p.item, p.rows)
		}
		if p.steps == 0 {
			continue
		}
		end = first + p.rows*p.steps
		p.dst, p.x = j.dst[first*b.Dim:end*b.Dim], x[first*b.Dim:end*b.Dim]
		if !inPlace {
			read.Positions(j.path, p.dst, b, first, end, 0, b.Dim)
		}
		if j.weights != nil {
			p.weights = j.weights[first:end]
		}
		if p.masked && b.IsSplit() {
			p.mask = mask.Items(b.Mask, first, end-first, 1)
		} else if p.masked {
			p.mask = mask.Items(b.Mask, p.item, p.rows, p.steps)
		}
		switch {
		case j.wholePanels:
			k.smoothPanel(p)
		case p.masked:
			smoothKept(k, &p, j.averages)
		default:
			eachStrip(k, &p)
		}
	}
}

// valuesInPlace gives the values of a batch if they lie like its outputs.
func valuesInPlace[F view.Float](b *view.Batch[F]) (x []F, ok bool) {
	x, stride, ok := read.InPlace[F](b)
	return x, ok && stride == b.Dim
}

// adjoining counts the items, from first on and at most n, that have one length and follow each other without a gap.
func adjoining[F view.Float](b *view.Batch[F], first, n int) int {
	start, end := b.Span(first)
	steps := end - start
	for i := 1; i < n; i, end = i+1, end+steps {
		if lo, hi := b.Span(first + i); lo != end || hi-lo != steps {
			return i
		}
	}
	return n
}

const (
	// stripChannels is the most channels in a strip, which bounds the state that waits between two tiles.
	stripChannels = 1024
	// channelShare is the fewest channels worth a thread.
	channelShare = 128
)

// isOneStrip reports whether a smoother surely gets all of so many channels at once.
func isOneStrip(dim int) bool { return dim < 2*channelShare }

// eachStrip applies a smoother to strips of a panel's channels, on several goroutines if the panel may use them.
func eachStrip[F view.Float, K smoother[F]](k K, p *panel[F]) {
	switch {
	case p.threads > 1 && !isOneStrip(p.channels) && parallel.Threads(p.rows*p.steps*p.channels, laneCost) > 1:
		shareStrips(k, *p)
	case p.channels <= stripChannels:
		k.smoothPanel(*p)
	default:
		for c := 0; c < p.channels; c += stripChannels {
			k.smoothPanel(p.strip(c, min(stripChannels, p.channels-c)))
		}
	}
}

func shareStrips[F view.Float, K smoother[F]](k K, p panel[F]) {
	width := min(max(p.channels/p.threads, channelShare)+loop.LineFloats-1, stripChannels) &^ (loop.LineFloats - 1) // threads keep to their own cache lines
	parallel.Items(p.threads, &view.Batch[F]{Count: 1, Dim: p.channels}, parallel.Cut{Strip: width}, func(task parallel.Task) {
		k.smoothPanel(p.strip(task.Channel, task.Channels))
	})
}
