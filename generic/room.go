package generic

import (
	"sync"
	"unsafe"
)

// room is the temporary memory of one call, which it borrows at first need. It grows with the size of an item, and never with their number.
type room struct{ memory *memory }

type memory struct {
	inputs, outputs offsets
	steps           [blockLen]step
	buffers         [uses]buffer
}

// A buffer holds numbers of any type.
type buffer struct {
	words []float64
	used  int // the most words that this call has asked for
}

// A use names one of the buffers. What is in use at the same time needs different ones.
type use int

const (
	forPlaces use = iota
	forRows
	forChannels
	forKept
	forWeights
	forDots
	forSums
	forTotals
	forResults
	uses
)

var memories = sync.Pool{New: func() any { return new(memory) }}

func (r *room) borrow() *memory {
	if r.memory == nil {
		r.memory = memories.Get().(*memory)
	}
	return r.memory
}

// sized gives n arbitrary values, in the place of those that it gave before for the same use.
// E must have no pointers, since the collector sees only floats.
func sized[E Float | int | pair | tally | decaying | emaSpread | spreadStep](r *room, u use, n int) []E {
	var zero E
	b, words := &r.borrow().buffers[u], (n*int(unsafe.Sizeof(zero))+7)/8
	if len(b.words) < words {
		b.words = make([]float64, max(words, 2*len(b.words)))
	}
	b.used = max(b.used, words)
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(b.words))), n)
}

// close gives the memory back, but for what a much larger call has left, which small calls would otherwise keep alive.
func (r *room) close() {
	if r.memory == nil {
		return
	}
	for i := range r.memory.buffers {
		b := &r.memory.buffers[i]
		if len(b.words) > max(1<<20, 4*b.used) {
			b.words = nil
		}
		b.used = 0
	}
	memories.Put(r.memory)
}
