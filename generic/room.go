package generic

import (
	"sync"
	"unsafe"
)

// room is the temporary memory of one call. It grows with the size of an item, and never with their number.
type room struct {
	totals [2][channelsPerPass]tally
	sums   [2][channelsPerPass]float64

	row, channels, kept, weights, dots, results buffer
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func (r *room) release() {
	r.row.trim()
	r.channels.trim()
	r.kept.trim()
	r.weights.trim()
	r.dots.trim()
	r.results.trim()
	rooms.Put(r)
}

// buffer is memory for floats of either size.
type buffer struct {
	words []float64
	used  int // the most words that this call has asked for
}

// sized gives n arbitrary values, in the place of those that b gave before.
func sized[F Float](b *buffer, n int) []F {
	words := (n*int(unsafe.Sizeof(F(0))) + 7) / 8
	if b.used = max(b.used, words); len(b.words) < words {
		b.words = make([]float64, max(words, 2*len(b.words)))
	}
	return unsafe.Slice((*F)(unsafe.Pointer(unsafe.SliceData(b.words))), n)
}

// trim lets go of what a much larger call has left, which small calls would otherwise keep alive.
func (b *buffer) trim() {
	if len(b.words) > max(1<<20, 4*b.used) {
		b.words = nil
	}
	b.used = 0
}
