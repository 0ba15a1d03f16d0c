package skeleton

import "github.com/wavg/wavg/gen/simd"

// A DoubleSlot is the place of one register of float64 lanes, in slices of 32-bit and of 64-bit elements.
type DoubleSlot struct{ F32, F64 simd.Part }

// Load reads values of either type as float64.
func (at DoubleSlot) Load(f Float, p simd.Ptr) simd.Vec {
	if f.Is64 {
		return at.F64.Load(p)
	}
	return at.F32.LoadWidened(p)
}

// Store is the reverse of Load.
func (at DoubleSlot) Store(f Float, p simd.Ptr, x simd.Vec) {
	if f.Is64 {
		at.F64.Store(p, x)
		return
	}
	at.F32.StoreNarrowed(p, x)
}

// DoubleSlotOf is the lanes i for which skip + i < n.
func DoubleSlotOf(b *simd.Builder, n simd.Int, skip int) DoubleSlot {
	return DoubleSlot{b.HalfPart(n, skip), b.Part(simd.F64, n, skip)}
}

// EachDouble covers n elements, a register of float64 at a time and then a part of one. It moves the cursors on after each.
func EachDouble(b *simd.Builder, n simd.Int, cursors []simd.Ptr, body func(at DoubleSlot)) {
	lanes, left := b.Lanes(simd.F64), n.Var()
	b.While(left.AtLeast(lanes), func() {
		body(DoubleSlot{})
		for _, p := range cursors {
			p.Step(lanes)
		}
		left.Step(-lanes)
	})
	b.If(left.AtLeast(1), func() { body(DoubleSlotOf(b, left, 0)) })
}
