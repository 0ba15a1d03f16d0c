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

	index              int
	start, length, dim int
	keeps              mask.Item
	data               []F // its values, or nil if they are not one slice of F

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
	return item[F]{batch: *b.checked(), room: rooms.Get().(*room), count: count, index: -1, dim: b.Dim}
}

func (it *item[F]) close() { it.room.release() }

func (it *item[F]) next() bool {
	if it.index++; it.index >= it.count {
		return false
	}
	lo, hi := it.batch.Span(it.index)
	it.start, it.length, it.keeps, it.gatheredTo = lo, hi-lo, it.batch.Keeps(it.index), 0
	if x, ok := it.batch.Floats(); ok {
		it.data = x[lo*it.dim : hi*it.dim]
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

// blockLen is how many terms a plain float64 sum takes before its error would show.
const blockLen = 64

// blocks visits the kept positions in runs [lo, hi) of at most blockLen.
func (it *item[F]) blocks(yield func(lo, hi int) bool) {
	for lo, hi := it.keeps.Run(0); lo < hi; lo, hi = it.keeps.Run(hi) {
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
	for lo, hi := it.keeps.Run(0); lo < hi; lo, hi = it.keeps.Run(hi) {
		for i := lo; i < hi; i, k = i+1, k+1 {
			if !yield(k, i) {
				return
			}
		}
	}
}

// row is all the channels of a kept position. It is valid until the next read.
func (it *item[F]) row(i int) []F { return it.read(i, 0, it.dim) }

// read gives n values, from a channel of a kept position on. They are valid until the next read.
func (it *item[F]) read(i, channel, n int) []F {
	if it.data != nil {
		return it.data[i*it.dim+channel:][:n]
	}
	return it.widen(i, channel, n)
}

func (it *item[F]) widen(i, channel, n int) []F {
	x := sized[F](&it.room.row, n)
	switch {
	case channel+n <= it.dim:
		return it.batch.Channels(x, it.start+i, channel)
	case it.batch.Source() == view.InValues:
		it.batch.Values().Read(x, (it.start+i)*it.dim+channel)
		return x
	}
	for rest := x; len(rest) > 0; i, channel = i+1, 0 {
		rest = rest[copy(rest, it.batch.Channels(rest[:min(len(rest), it.dim-channel)], it.start+i, channel)):]
	}
	return x
}

// channel gives the kept values of one channel, not to be changed. Ask for the channels in order.
func (it *item[F]) channel(c int) []F {
	if it.dim == 1 && it.data != nil {
		if lo, hi, ok := it.onlyRun(); ok {
			return it.data[lo:hi]
		}
	}
	if c < it.gatheredFrom || c >= it.gatheredTo {
		it.gather(c)
	}
	n := len(it.gathered) / (it.gatheredTo - it.gatheredFrom)
	return it.gathered[(c-it.gatheredFrom)*n:][:n]
}

// gather copies out as many channels as share a cache line, so that memory is read only once.
func (it *item[F]) gather(first int) {
	width, n := min(16, it.dim-first), it.keeps.Kept()
	gathered := sized[F](&it.room.channels, width*n)
	for k, i := range it.kept {
		for c, x := range it.read(i, first, width) {
			gathered[c*n+k] = x
		}
	}
	it.gathered, it.gatheredFrom, it.gatheredTo = gathered, first, first+width
}

// keptOf gives entry c of each kept position, from the item's span of a slice with size values for each. Nil gives nil.
func (it *item[F]) keptOf(span []F, size, c int) []F {
	if span == nil {
		return nil
	}
	if lo, hi, ok := it.onlyRun(); ok && size == 1 {
		return span[lo:hi]
	}
	kept := sized[F](&it.room.kept, it.keeps.Kept())
	for k, i := range it.kept {
		kept[k] = span[i*size+c]
	}
	return kept
}

// onlyRun reports whether the kept positions are all in one run, which then needs no copying.
func (it *item[F]) onlyRun() (lo, hi int, ok bool) {
	lo, hi = it.keeps.Run(0)
	next, end := it.keeps.Run(hi)
	return lo, hi, next == end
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
