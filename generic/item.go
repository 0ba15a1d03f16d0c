package generic

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// item reads the items of a batch in turn, and hides the view and the mask: a formula sees only the n kept positions,
// numbered from 0, as rows or as channels.
//
//	it := b.items()
//	defer it.close()
//	for it.next() { … }
type item[F Float] struct {
	room
	batch      view.Batch[F]
	count, dim int
	alike      bool // each item starts where the last ended, has its length, and keeps everything
	x          []F  // the batch's positions, stride apart, or nil if they are not stored as one slice of F
	stride     int
	table      []F // that of a Lookup, or nil if it is not stored as F

	index         int
	start, length int   // its span in the batch
	n             int   // how many positions it keeps
	first         int   // where the first of them is in the span
	places        []int // where each is, or nil if they follow each other

	// gathered holds the kept values of channels gatheredFrom to gatheredTo, one channel after another.
	gathered                 []F
	gatheredFrom, gatheredTo int
}

// items visits no item of a batch without channels, unless there is an output for its positions.
func (b *Batch[F]) items(perPosition ...[]F) *item[F] {
	return new(item[F]).open(b, perPosition) // on the caller's stack, as long as this function is small enough to be inlined
}

func (it *item[F]) open(b *Batch[F], perPosition [][]F) *item[F] {
	it.batch = view.Batch[F](*b)
	if b.Dim > 0 || len(perPosition) > 0 && len(perPosition[0]) > 0 {
		it.count = b.Count
	}
	if x, stride, ok := it.batch.Strided(); ok && b.Dim > 0 {
		it.x, it.stride = x, stride
	} else if it.batch.Source() == view.InTable {
		it.table, _ = it.batch.Values().Floats()
	}
	it.dim, it.alike = b.Dim, mask.KeepsAll(b.Mask) && !it.batch.IsSplit()
	it.index, it.start, it.length, it.n = -1, -b.Len, b.Len, b.Len
	return it
}

func (it *item[F]) next() bool {
	it.index, it.start, it.gatheredTo = it.index+1, it.start+it.length, 0
	if it.index >= it.count {
		return false
	}
	if !it.alike {
		it.findKept()
	}
	return true
}

func (it *item[F]) findKept() {
	lo, hi := it.batch.Span(it.index)
	it.start, it.length, it.n, it.first, it.places = lo, hi-lo, hi-lo, 0, nil
	if mask.KeepsAll(it.batch.Mask) {
		return
	}
	keeps := it.batch.Keeps(it.index)
	if it.length > blockLen || mask.IsLengths(it.batch.Mask) { // a short mask is sooner listed than searched
		first, end := keeps.NextKept(0)
		if later, _ := keeps.NextKept(end); later == end || later == it.length {
			it.first, it.n = first, end-first
			return
		}
	}
	places := keeps.List(sized[int](&it.room, forPlaces, it.length))
	if it.n = len(places); it.n > 0 {
		if it.first = places[0]; places[it.n-1] >= it.first+it.n {
			it.places = places
		}
	}
}

// place is where kept position k is in the item's span.
func (it *item[F]) place(k int) int {
	if it.places != nil {
		return it.places[k]
	}
	return it.first + k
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

// kept picks the item's kept entries from a slice with one for each position of the batch. Nil gives nil.
func (it *item[F]) kept(s []F) []F {
	if s == nil {
		return nil
	}
	return it.pick(forKept, s, 1)
}

// pick is kept for entries that lie stride apart. If they do not follow each other, it copies them to a buffer.
func (it *item[F]) pick(to use, s []F, stride int) []F {
	if stride == 1 && it.places == nil {
		return s[it.start+it.first:][:it.n]
	}
	picked := sized[F](&it.room, to, it.n)
	if it.places == nil {
		at := (it.start + it.first) * stride
		for k := range picked {
			picked[k] = s[at+k*stride]
		}
		return picked
	}
	s = s[it.start*stride:]
	for k, place := range it.places[:len(picked)] {
		picked[k] = s[place*stride]
	}
	return picked
}

// weights is room for a weight for each kept position.
func (it *item[F]) weights() []float64 { return sized[float64](&it.room, forWeights, it.n) }

// clearMasked zeroes the masked positions in the item's span of an output with size values for each.
func (it *item[F]) clearMasked(span []F, size int) {
	end := 0
	for k := 0; k < it.n && it.n < it.length; k++ {
		place := it.place(k)
		if place > end {
			view.Clear(span[end*size : place*size])
		}
		end = place + 1
	}
	if it.n < it.length {
		view.Clear(span[end*size:])
	}
}
