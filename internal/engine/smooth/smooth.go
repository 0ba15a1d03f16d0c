// Package smooth runs the series kernels on the SIMD paths.
//
// A call is cut into panels, each a few items of one length in float32, and a panel into tiles of one assembly call each.
// The route that an item takes, where that changes its bits, depends on nothing but the item itself.
package smooth

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// A batch is a view whose arguments are checked.
type batch = view.Batch[float32]

// A kernel smooths one panel. Both go by value, which keeps them off the heap.
type kernel interface{ smoothPanel(p panel) }

// Costs of an element, for choosing a number of threads.
const (
	laneCost  parallel.Cost = 150  // in a full vector
	chainCost parallel.Cost = 1000 // of a step that waits for the one before it
)

// run applies a kernel to all the items of a batch. Threads take them in whole groups.
func run[K kernel](k K, path isa.Path, dst []float32, b *batch, each parallel.Cost, group int) {
	if len(dst) == 0 {
		return
	}
	b.ClearGaps(dst, b.Dim)
	threads := parallel.Threads(len(dst), each)
	if threads > 1 && b.Count > 1 && (b.Count >= parallel.SharesPerThread*threads || b.Dim < 2*channelShare) {
		shareItems(k, path, dst, *b, threads, group)
		return
	}
	eachPanel(k, path, dst, b, 0, b.Count, threads)
}

// shareItems has copies of its own, since what goroutines share moves to the heap.
func shareItems[K kernel](k K, path isa.Path, dst []float32, b batch, threads, group int) {
	parallel.Do(threads, (b.Count-1)/group+1, func(lo, hi int) { eachPanel(k, path, dst, &b, lo*group, min(hi*group, b.Count), 1) })
}

// widenedAtOnce is about how many values stay in the cache between being widened and being smoothed.
const widenedAtOnce = 32 << 10

// eachPanel applies a kernel to items lo to hi. Values that are not stored as float32 are widened into dst, and smoothed there.
func eachPanel[K kernel](k K, path isa.Path, dst []float32, b *batch, lo, hi, threads int) {
	x, contiguous := b.Floats()
	if !contiguous {
		x = dst
	}
	for item, rows := lo, 0; item < hi; item += rows {
		first, end := b.Span(item)
		steps := end - first
		if rows = hi - item; !contiguous {
			rows = min(rows, max(1, widenedAtOnce/max(1, steps*b.Dim)))
		}
		var m mask.Mask
		if b.IsSplit() {
			rows = adjoining(b, item, rows)
			m = mask.Items(b.Mask, first, rows*steps, 1)
		} else {
			m = mask.Items(b.Mask, item, rows, steps)
		}
		if steps == 0 {
			continue
		}
		if end = first + rows*steps; !contiguous {
			read.Positions(path, dst[first*b.Dim:end*b.Dim], b, first, end, 0, b.Dim)
		}
		if !mask.KeepsAll(m) && dropsNothing(path, &m, rows, steps) {
			m = mask.Mask{}
		}
		k.smoothPanel(panel{
			path: path, dst: dst[first*b.Dim:], x: x[first*b.Dim:], mask: m,
			rows: rows, steps: steps, channels: b.Dim, rowStride: steps * b.Dim, dim: b.Dim,
			item: item, position: first, threads: threads,
		})
	}
}

// adjoining counts the items, from first on and at most n, that have one length and follow each other without a gap.
func adjoining(b *batch, first, n int) int {
	start, end := b.Span(first)
	steps := end - start
	for i := 1; i < n; i, end = i+1, end+steps {
		if lo, hi := b.Span(first + i); lo != end || hi-lo != steps {
			return i
		}
	}
	return n
}

// dropsNothing soon finds a missing step where there are holes, and at once where there is padding.
func dropsNothing(path isa.Path, m *mask.Mask, rows, steps int) bool {
	if mask.IsLengths(*m) {
		for row := range rows {
			if mask.Length(*m, row) < int64(steps) {
				return false
			}
		}
		return true
	}
	if !mask.Keeps(*m, rows*steps-1, steps) {
		return false
	}
	var words [16]uint64
	for at, n := 0, 0; at < rows*steps; at += n {
		n = min(rows*steps-at, 64*len(words))
		if read.KeptBits(path, words[:], m, at, n); bitmap(words[:]).next(missingStep, 0) < n {
			return false
		}
	}
	return true
}
