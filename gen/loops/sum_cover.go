package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
)

// A cover goes along the channels of a weighted sum in groups of slots. It calls body with each, and then advance.
// A type that is read in whole vectors has its odd channels first, and float32 has them last.
type cover struct {
	weightedSum
	left    simd.Int
	advance func(channels simd.Int)
	body    func(slots []skeleton.Slot)
}

func (s weightedSum) newCover(advance func(channels simd.Int), body func(slots []skeleton.Slot)) cover {
	c := cover{s, s.Arg("Channels").Var(), advance, body}
	if s.stored != storedFloat32 {
		c.part(c.left.And(s.Int(s.Lanes(simd.F32) - 1)))
	}
	return c
}

// finish takes all channels that are left, in groups of some falling numbers of vectors, down to 1.
func (c cover) finish(widths []int) {
	var from func(i int)
	from = func(i int) {
		if i == 0 || widths[i-1] > 2*widths[i] {
			c.asManyAsFit(widths[i])
		} else {
			c.If(c.fits(widths[i]), func() { c.whole(widths[i]) })
		}
		if i+1 < len(widths) {
			c.If(c.left.AtLeast(1), func() { from(i + 1) })
		} else if c.stored == storedFloat32 {
			c.part(c.left)
		}
	}
	from(0)
}

func (c cover) fits(vectors int) simd.Test { return c.left.AtLeast(vectors * c.Lanes(simd.F32)) }

func (c cover) asManyAsFit(vectors int) { c.While(c.fits(vectors), func() { c.whole(vectors) }) }

func (c cover) whole(vectors int) {
	c.take(c.Int(vectors*c.Lanes(simd.F32)), skeleton.WholeSlots(vectors, c.Lanes(simd.F32)))
}

func (c cover) part(channels simd.Int) {
	c.If(channels.AtLeast(1), func() { c.take(channels, []skeleton.Slot{{Part: c.Part(simd.F32, channels, 0)}}) })
}

func (c cover) take(channels simd.Int, slots []skeleton.Slot) {
	c.body(slots)
	c.advance(channels)
	c.left.Set(c.left.Sub(channels))
}

// halvings are the powers of two from n down.
func halvings(n int) (widths []int) {
	for ; n > 0; n /= 2 {
		widths = append(widths, n)
	}
	return widths
}

// advancing moves some cursors on.
func advancing(cursors ...simd.Ptr) func(n simd.Int) {
	return func(n simd.Int) {
		for _, p := range cursors {
			p.Advance(n)
		}
	}
}

func storeAll(dst simd.Ptr, slots []skeleton.Slot, values []simd.Vec) {
	for i, at := range slots {
		at.Store(dst, values[i])
	}
}
