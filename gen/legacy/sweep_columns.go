package legacy

import (
	"slices"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// columns is the form of a sweep for Dim > 1. It takes a block of positions at a time, in strips of channels,
// so that memory is read nearly in order.
// The planes are read and written in whole Vecs, so starting an item spoils those of the items after it.
func (s sweep) columns(b *simd.Builder, weighted bool) {
	c := columnSweep{sweep: s, b: b, constants: hoistConstants(b), weighted: weighted}
	lanes := b.Lanes(simd.F32)
	eachItem(b, func(it item) {
		b.If(b.Arg("Resume").IsZero(), func() { c.start(it) })
		first := b.Int(0).Var()
		b.While(first.Less(it.length), func() {
			channel, left := b.Int(0).Var(), b.Arg("Channels").Var()
			strips := func(least, width int, part func() simd.Part) {
				b.While(left.AtLeast(least), func() {
					c.strip(it, first, channel, width, part())
					channel.Step(width * lanes)
					left.Step(-width * lanes)
				})
			}
			wide := func() {
				for _, width := range c.widths() {
					strips(width*lanes, width, func() simd.Part { return simd.Part{} })
				}
			}
			if weighted {
				b.If(b.Arg("LaneWeights").IsZero(), wide) // only narrow strips know of those
			} else {
				wide()
			}
			strips(1, 1, func() simd.Part { return b.Part(simd.F32, left, 0) })
			first.Step(loop.ColumnBlock)
		})
	})
}

type columnSweep struct {
	sweep
	b         *simd.Builder
	constants constants
	weighted  bool
}

// widths are those of the whole strips, in Vecs.
func (c columnSweep) widths() []int {
	if !c.light {
		return []int{c.ways(c.b)}
	}
	if c.totals { // the weighted sum, which most kernels end in, is worth strips as wide as the registers allow
		return slices.Compact([]int{c.b.Registers * 3 / 4, c.b.Registers / 2, 8, 6, 4, 2})
	}
	if len(c.folds) == 1 {
		return []int{8, 2}
	}
	return []int{4}
}

// start sets an item's planes to their identities.
func (c columnSweep) start(it item) {
	b := c.b
	channel := b.Int(0).Var()
	b.DoWhile(func() {
		for i, plane := range c.planes(it.output.Add(channel)) {
			for lane := 0; lane < b.Lanes(simd.F32); lane += b.Lanes(c.folds[i].stored()) {
				plane.At(lane).Store(c.folds[i].none(b, c.folds[i].stored()))
			}
		}
		channel.Step(b.Lanes(simd.F32))
	}, channel.Less(b.Arg("Channels")))
}

// planes points to an output in the plane of each fold.
func (c columnSweep) planes(output simd.Int) (planes []simd.Ptr) {
	for _, f := range c.folds {
		planes = append(planes, c.b.Field(f.plane).Add(output))
	}
	return planes
}

// strip folds one block of positions, from first on, for width Vecs of channels.
func (c columnSweep) strip(it item, first, channel simd.Int, width int, part simd.Part) {
	b, lanes := c.b, c.b.Lanes(simd.F32)
	output, dim := it.output.Add(channel), b.Arg("Dim")
	offset := first.Mul(dim).Add(it.start).Add(channel)
	streams, weights, byLane := streamsAt(b, offset), it.weights.Add(first).Var(), b.Arg("LaneWeights")
	laneWeights := b.Pointer("Weights").Add(offset).Var()
	position, significant := first.Splat(simd.I32).ToFloat().Var(), b.Field("Significant")
	origin := c.origin(b)
	significantInt, significantVec := significant.LoadInt(), significant.Splat()

	tallies, param := make([]tally, width), make([]func(string) simd.Vec, width)
	for i := range width {
		tallies[i] = newVars(b, c.folds)
		param[i] = simd.Hoist(b, func(plane string) simd.Vec { return b.Field(plane).Add(output).At(i * lanes).Load() })
	}
	prefetches := width > 1 && width*lanes < 16*skeleton.LineFloats // the hardware follows a longer run by itself
	fetchNextBlock := c.fetcher(streams.x, channel, width*lanes)
	visit := func(gated bool) {
		fetchNextBlock()
		var weight simd.Vec
		var g gate
		if c.weighted {
			weight = weights.Splat().Var()
		}
		if c.weighted && !part.Whole() {
			b.Rarely(byLane.IsZero().Not(), func() { weight.Set(laneWeights.Load()) })
		}
		if gated {
			g = skipping(weight, significantVec)
		}
		next := streams.x.Add(dim.Times(4)) // far enough down to hide the latency of a cache
		here := position.Add(origin)
		b.Interleave(width, func(i int) {
			if prefetches && i*lanes%skeleton.LineFloats == 0 {
				next.At(i * lanes).Prefetch()
			}
			at := streams.spot(i*lanes, part, g)
			at.weight, at.param, at.position, at.constants = weight, param[i], here, c.constants
			tallies[i].set(tallies[i].plus(b, c.terms(at), g))
		})
	}
	left := it.length.Sub(first).Min(b.Int(loop.ColumnBlock)).Var()
	b.DoWhile(func() {
		// A branch spares a wide strip the loads of a skipped position. In a narrow one it would cost more than they do.
		if c.weighted && width > 1 && !c.stores {
			b.If(weights.LoadInt().And(significantInt).IsZero().Not(), func() { visit(false) })
		} else {
			visit(c.weighted)
		}
		streams.advance(dim)
		weights.Step(1)
		laneWeights.Advance(dim)
		position.Set(position.Add(b.F32(1)))
		left.Step(-1)
	}, left.AtLeast(1))

	for i, plane := range c.planes(output) {
		for _, t := range tallies {
			for _, x := range t.only(b, part).stored(i) {
				plane.Store(c.folds[i].combine(plane.Load(), x))
				plane = plane.At(b.Lanes(x.Kind()))
			}
		}
	}
}

// fetcher returns what a strip of n channels, which starts at x, does at each position if the batch comes from memory.
// Memory is slow to read in strips, so between them the strips of a block prefetch the next block in order.
func (c columnSweep) fetcher(x simd.Ptr, channel simd.Int, n int) func() {
	b, dim := c.b, c.b.Arg("Dim")
	next, step := x.Add(dim.Times(loop.ColumnBlock)).Var(), dim.Var()
	b.If(b.Arg("Channels").Eq(dim), func() {
		next.Advance(channel.Times(loop.ColumnBlock - 1))
		step.Set(b.Int(n))
	})
	return func() {
		b.Rarely(b.Arg("FromMemory").IsZero().Not(), func() {
			for i := 0; i < n; i += skeleton.LineFloats {
				next.At(i).PrefetchFar()
			}
			next.Advance(step)
		})
	}
}
