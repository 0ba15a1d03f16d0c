// Package scratch lends temporary slices, so that calls allocate nothing in steady state.
package scratch

import (
	"math/bits"
	"slices"
	"sync"
)

// Pool holds the buffers that are not on loan. The zero Pool is ready to use.
//
// Large buffers wait apart, by size. Small calls never borrow them, so the garbage collector frees those that fall out of use.
type Pool[E any] struct{ idle [classes]sync.Pool }

// Buffer is a slice on loan. Its values start arbitrary.
type Buffer[E any] struct{ Values []E }

// The pools that all packages share.
var (
	Float32 Pool[float32]
	Float64 Pool[float64]
	Uint8   Pool[uint8]
	Uint64  Pool[uint64]
	Int     Pool[int]
)

// The first class of sizes ends at 2^smallBits values, and each of the others at 16 times the one before.
const smallBits, classes = 16, 13

func class(n int) int { return (bits.Len(uint(n)>>smallBits) + 3) / 4 }

// Get lends n values.
func (p *Pool[E]) Get(n int) *Buffer[E] {
	b, ok := p.idle[class(n)].Get().(*Buffer[E])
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
func (p *Pool[E]) Put(b *Buffer[E]) { p.idle[class(cap(b.Values))].Put(b) }

// Sized gives room a length of n, and more memory if it needs that. Its values are arbitrary.
func Sized[E any](room []E, n int) []E { return slices.Grow(room[:0], n)[:n] }

// Resize makes room Sized, and returns it.
func Resize[E any](room *[]E, n int) []E {
	*room = Sized(*room, n)
	return *room
}
