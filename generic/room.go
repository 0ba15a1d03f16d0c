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
	large           bool // a buffer has more than keptWords
}

// A buffer holds numbers of any type.
type buffer struct {
	words []float64
	used  int // the most words that this call has asked for, if that is many
}

// A use names one of the buffers.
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

// keptWords is the size up to which a buffer is kept, however little of it is used.
const keptWords = 1 << 20

var memories = sync.Pool{New: func() any { return new(memory) }}

func (r *room) borrow() *memory {
	if r.memory == nil {
		r.memory = memories.Get().(*memory)
	}
	return r.memory
}

// sized gives n arbitrary values, in the place of those that it gave before for the same use.
func sized[E Float | int | pair | tally | decaying | emaSpread | spreadStep](r *room, u use, n int) []E {
	var zero E
	m, words := r.borrow(), (n*int(unsafe.Sizeof(zero))+7)/8
	b := &m.buffers[u]
	if len(b.words) < words {
		b.words = make([]float64, max(words, 2*len(b.words)))
		m.large = m.large || len(b.words) > keptWords
	}
	if words > keptWords/4 {
		b.used = max(b.used, words)
	}
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(b.words))), n)
}

// close gives the memory back, but for what a much larger call has left, which small calls would otherwise keep alive.
func (r *room) close() {
	m := r.memory
	if m == nil {
		return
	}
	if m.large {
		m.large = false
		for i := range m.buffers {
			b := &m.buffers[i]
			if len(b.words) > max(keptWords, 4*b.used) {
				b.words = nil
			}
			b.used, m.large = 0, m.large || len(b.words) > keptWords
		}
	}
	memories.Put(m)
}
