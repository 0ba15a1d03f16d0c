// Package skeleton has the ways to walk through memory. A skeleton owns the unrolling, the running sums and the tails,
// so that a loop is mostly its formula.
package skeleton

import "github.com/wavg/wavg/gen/simd"

// A Slot is the place of one vector in every slice of an element-by-element loop.
type Slot struct {
	Offset int
	Part   simd.Part
}

// Load reads the slot from a slice. Lanes past the end are zero.
func (s Slot) Load(p simd.Ptr) simd.Vec { return s.Part.Load(p.At(s.Offset)) }

// Store writes the slot to a slice.
func (s Slot) Store(p simd.Ptr, x simd.Vec) { s.Part.Store(p.At(s.Offset), x) }

// ElementwiseGroups is GroupsOf float32.
func ElementwiseGroups(b *simd.Builder, n simd.Int, unroll int, cursors []simd.Ptr, body func(group []Slot)) {
	GroupsOf(simd.F32, b, n, unroll, cursors, body)
}

// GroupsOf covers n elements of a kind, and owns the unrolling and the tail.
// It calls body with groups of unroll slots, then with single ones, and last with a partial one.
// The cursors are variables that point into the slices; it moves them on after each group.
func GroupsOf(kind simd.Kind, b *simd.Builder, n simd.Int, unroll int, cursors []simd.Ptr, body func(group []Slot)) {
	lanes, left := b.Lanes(kind), n.Var()
	whole := func(size int) {
		b.While(left.AtLeast(size*lanes), func() {
			body(WholeSlots(size, lanes))
			moveOn(cursors, left, size*lanes)
		})
	}
	whole(unroll)
	b.If(left.AtLeast(1), func() {
		if unroll > 1 {
			whole(1)
		}
		b.If(left.AtLeast(1), func() { body([]Slot{{Part: b.Part(kind, left, 0)}}) })
	})
}

// GroupsUntil covers whole groups as GroupsOf does, until the test that try returns holds. It returns how many elements are left.
// try writes nothing to memory itself: its commit does, for each group whose test does not hold.
func GroupsUntil(kind simd.Kind, b *simd.Builder, n simd.Int, unroll int, cursors []simd.Ptr, try func(group []Slot) (stop simd.Test, commit func())) simd.Int {
	lanes, left, abandoned := b.Lanes(kind), n.Var(), b.Int(0).Var()
	b.While(left.AtLeast(unroll*lanes), func() {
		stop, commit := try(WholeSlots(unroll, lanes))
		b.IfElse(stop.Not(), func() {
			commit()
			moveOn(cursors, left, unroll*lanes)
		}, func() {
			abandoned.Set(left)
			left.Set(b.Int(0))
		})
	})
	return left.Add(abandoned)
}

// WholeSlots are so many slots that follow each other.
func WholeSlots(size, lanes int) []Slot {
	group := make([]Slot, size)
	for i := range group {
		group[i].Offset = i * lanes
	}
	return group
}

func moveOn(cursors []simd.Ptr, left simd.Int, elements int) {
	for _, p := range cursors {
		p.Step(elements)
	}
	left.Step(-elements)
}

// Elementwise is ElementwiseGroups for a body that takes one slot at a time and does not branch.
func Elementwise(b *simd.Builder, n simd.Int, unroll int, cursors []simd.Ptr, body func(at Slot)) {
	ElementwiseGroups(b, n, unroll, cursors, func(group []Slot) {
		b.Interleave(len(group), func(i int) { body(group[i]) })
	})
}

// PartsAreFree reports whether a part of a register is as quick as all of it, as it is with the masks of AVX-512.
func PartsAreFree(b *simd.Builder) bool { return b.Lanes(simd.F32) == simd.WideLanes }
