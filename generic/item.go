package generic

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// item reads the items of a batch in turn, whatever the view. It counts positions from the start of each.
//
//	it := b.items()
//	defer it.close()
//	for it.next() { … }
type item[F Float] struct {
	batch view.Batch[F]
	room  *room
	count int
	all   []F // the values of all items, or nil if they are not one slice of F

	index              int
	start, length, dim int
	keeps              mask.Item
	n                  int // how many positions it keeps
	runLo, runHi       int // the first run of them
	data               []F // its part of all

	// gathered holds the kept values of channels gatheredFrom to gatheredTo, one channel after another.
	gathered                 []F
	gatheredFrom, gatheredTo int
}

// items visits no item of a batch without channels, unless there is an output for its positions.
func (b *Batch[F]) items(perPosition ...[]F) item[F] {
	count := 0
	if b.Dim > 0 || len(perPosition) > 0 && len(perPosition[0]) > 0 {
		count = b.Count
	}
	all, _ := b.checked().Floats()
	return item[F]{all: all, batch: *b.checked(), room: rooms.Get().(*room), count: count, index: -1, dim: b.Dim}
}

func (it *item[F]) close() { it.room.release() }

func (it *item[F]) next() bool {
	if it.index++; it.index >= it.count {
		return false
	}
	lo, hi := it.batch.Span(it.index)
	it.start, it.length, it.keeps, it.gatheredTo = lo, hi-lo, it.batch.Keeps(it.index), 0
	it.runLo, it.runHi = it.keeps.Run(0)
	if it.n = it.runHi - it.runLo; it.runHi < it.length {
		it.n = it.keeps.Kept()
	}
	if it.all != nil {
		it.data = it.all[lo*it.dim : hi*it.dim]
	}
	return true
}

// pooled is the item's part of a slice of Count×Dim, or nil if that is.
func (it *item[F]) pooled(s []F) []F {
	if s == nil {
		return nil
	}
	return s[it.index*it.dim:][:it.dim]
}

// span is the item's part of a slice with size values for each position, or nil if that is.
func (it *item[F]) span(s []F, size int) []F {
	if s == nil {
		return nil
	}
	return s[it.start*size:][:it.length*size]
}

// isOneRun reports whether the kept positions are all together, and so need no copying.
func (it *item[F]) isOneRun() bool { return it.runHi-it.runLo == it.n }

func (it *item[F]) runAfter(end int) (lo, hi int) {
	if it.isOneRun() {
		return 0, 0
	}
	return it.keeps.Run(end)
}

// blockLen is how many terms a plain float64 sum takes before its error would show.
const blockLen = 64

// blocks visits the kept positions in runs [lo, hi) of at most blockLen.
func (it *item[F]) blocks(yield func(lo, hi int) bool) {
	for lo, hi := it.runLo, it.runHi; lo < hi; lo, hi = it.runAfter(hi) {
		for ; lo < hi; lo += blockLen {
			if !yield(lo, min(lo+blockLen, hi)) {
				return
			}
		}
	}
}

// kept visits the kept positions: the k-th of them is position i.
func (it *item[F]) kept(yield func(k, i int) bool) {
	k := 0
	for lo, hi := it.runLo, it.runHi; lo < hi; lo, hi = it.runAfter(hi) {
		for i := lo; i < hi; i, k = i+1, k+1 {
			if !yield(k, i) {
				return
			}
		}
	}
}

// row is all the channels of a kept position. It is valid until the next row or block.
func (it *item[F]) row(i int) []F {
	if it.data != nil {
		return it.data[i*it.dim:][:it.dim]
	}
	return it.batch.Position(sized[F](&it.room.row, it.dim), it.start+i, 0)
}

// block gives width channels, from first on, of the kept positions lo to hi, which are stride apart in x.
// It is valid until the next row or block.
func (it *item[F]) block(lo, hi, first, width int) (x []F, stride int) {
	if it.data != nil {
		return it.data[lo*it.dim+first : (hi-1)*it.dim+first+width], it.dim
	}
	x = sized[F](&it.room.row, (hi-lo)*width)
	if it.batch.Source() == view.InValues && width == it.batch.Stride() {
		it.batch.Values().Read(x, (it.start+lo)*it.dim)
		return x, width
	}
	for i := lo; i < hi; i++ {
		v, at, _ := it.batch.Locate(it.start + i)
		v.Read(x[(i-lo)*width:][:width], at+first)
	}
	return x, width
}

// channel gives the kept values of one channel, not to be changed. Ask for the channels in order.
func (it *item[F]) channel(c int) []F {
	if it.dim == 1 && it.data != nil && it.isOneRun() {
		return it.data[it.runLo:it.runHi]
	}
	if c < it.gatheredFrom || c >= it.gatheredTo {
		it.gather(c)
	}
	n := len(it.gathered) / (it.gatheredTo - it.gatheredFrom)
	return it.gathered[(c-it.gatheredFrom)*n:][:n]
}

// gather copies out as many channels as share a cache line, so that memory is read only once.
func (it *item[F]) gather(first int) {
	width, n := min(16, it.dim-first), it.n
	gathered := sized[F](&it.room.channels, width*n)
	k := 0
	for lo, hi := range it.blocks {
		x, stride := it.block(lo, hi, first, width)
		for c := range width {
			copyStrided(gathered[c*n+k:][:hi-lo], x[c:], stride)
		}
		k += hi - lo
	}
	it.gathered, it.gatheredFrom, it.gatheredTo = gathered, first, first+width
}

func copyStrided[F Float](dst, src []F, stride int) {
	for i := range dst {
		dst[i] = src[i*stride]
	}
}

// keptOf gives entry c of each kept position, from the item's span of a slice with size values for each. Nil gives nil.
func (it *item[F]) keptOf(span []F, size, c int) []F {
	if span == nil {
		return nil
	}
	if size == 1 && it.isOneRun() {
		return span[it.runLo:it.runHi]
	}
	kept := sized[F](&it.room.kept, it.n)
	for k, i := range it.kept {
		kept[k] = span[i*size+c]
	}
	return kept
}

// weights is room for a weight at each position. Those that are masked are never read.
func (it *item[F]) weights() []float64 { return sized[float64](&it.room.weights, it.length) }

// writeWeights sets the item's span of dst, unless that is nil, to weights/total, and to 0 where a position is skipped.
func (it *item[F]) writeWeights(dst []F, weights []float64, total float64) {
	if dst == nil {
		return
	}
	out := it.span(dst, 1)
	view.Clear(out)
	for _, i := range it.kept {
		if weights[i] != 0 {
			out[i] = F(product(weights[i], 1) / total)
		}
	}
}

// clearMasked zeroes the masked positions in the item's span of an output with size values for each.
func (it *item[F]) clearMasked(span []F, size int) {
	end := 0
	for lo, hi := it.keeps.Run(0); lo < hi; lo, hi = it.keeps.Run(hi) {
		view.Clear(span[end*size : lo*size])
		end = hi
	}
	view.Clear(span[end*size:])
}

func fill[F Float](s []F, x float64) {
	for i := range s {
		s[i] = F(x)
	}
}
