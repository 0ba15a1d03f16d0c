// Package scratch lends temporary slices, so that calls allocate nothing in steady state.
package scratch

import "sync"

// Pool holds the buffers that are not on loan. The zero Pool is ready to use.
type Pool[E any] struct{ idle sync.Pool }

// Buffer is a slice on loan. Its values start arbitrary.
type Buffer[E any] struct{ Values []E }

// The pools that all packages share.
var (
	Float32 Pool[float32]
	Float64 Pool[float64]
)

// Get lends n values.
func (p *Pool[E]) Get(n int) *Buffer[E] {
	b, ok := p.idle.Get().(*Buffer[E])
	if !ok {
		b = new(Buffer[E])
	}
	if cap(b.Values) < n {
		b.Values = make([]E, n)
	}
	b.Values = b.Values[:n]
	return b
}

// Put ends a loan.
func (p *Pool[E]) Put(b *Buffer[E]) { p.idle.Put(b) }
