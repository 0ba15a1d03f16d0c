package main

import "github.com/wavg/wavg/gen/simd"

// A slot is the place of one vector in every slice of an element-by-element loop.
type slot struct {
	offset int
	part   simd.Part
}

// load reads the slot from a slice. Lanes past the end are zero.
func (s slot) load(p simd.Ptr) simd.Vec { return s.part.Load(p.At(s.offset)) }

// store writes the slot to a slice.
func (s slot) store(p simd.Ptr, x simd.Vec) { s.part.Store(p.At(s.offset), x) }

// elementwiseGroups covers n float32 elements, and owns the unrolling and the tail.
// It calls body with groups of unroll slots, then with single ones, and last with a partial one.
// The cursors are variables that point into the slices; it moves them on after each group.
func elementwiseGroups(b *simd.Builder, n simd.Int, unroll int, cursors []simd.Ptr, body func(group []slot)) {
	lanes, left := b.Lanes(simd.F32), n.Var()
	whole := func(size int) {
		group := make([]slot, size)
		for i := range group {
			group[i].offset = i * lanes
		}
		b.While(left.AtLeast(size*lanes), func() {
			body(group)
			for _, p := range cursors {
				p.Step(size * lanes)
			}
			left.Step(-size * lanes)
		})
	}
	whole(unroll)
	b.If(left.AtLeast(1), func() {
		if unroll > 1 {
			whole(1)
		}
		b.If(left.AtLeast(1), func() { body([]slot{{part: b.Part(simd.F32, left, 0)}}) })
	})
}

// elementwise is elementwiseGroups for a body that takes one slot at a time and does not branch.
func elementwise(b *simd.Builder, n simd.Int, unroll int, cursors []simd.Ptr, body func(at slot)) {
	elementwiseGroups(b, n, unroll, cursors, func(group []slot) {
		b.Interleave(len(group), func(i int) { body(group[i]) })
	})
}
