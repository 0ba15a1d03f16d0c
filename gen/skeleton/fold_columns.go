package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// columns is the form of a fold in which each lane is a channel. It takes loop.ColumnBlock positions at a time,
// in strips of channels, so that memory is read nearly in order.
// The planes are read and written in whole Vecs, so starting an item spoils those of the items after it.
func (f Fold) columns(b *simd.Builder, weighted bool) {
	c := columnFold{Fold: f, b: b, constants: hoistConstants(b), weighted: weighted}
	lanes := b.Lanes(simd.F32)
	eachItem(b, func(it item) {
		b.If(b.Arg("Resume").IsZero(), func() { c.start(it) })
		done := b.Int(0).Var()
		b.While(done.Less(it.length), func() {
			channel, left := b.Int(0).Var(), b.Arg("Channels").Var()
			strips := func(least, width int, part func() simd.Part) {
				b.While(left.AtLeast(least), func() {
					c.strip(it, done, channel, width, part())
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
				b.If(b.Arg("LaneWeights").IsZero(), wide) // only the last, narrow strips know of those
			} else {
				wide()
			}
			strips(1, 1, func() simd.Part { return b.Part(simd.F32, left, 0) })
			done.Step(loop.ColumnBlock)
		})
	})
}

type columnFold struct {
	Fold
	b         *simd.Builder
	constants constants
	weighted  bool
}

// widths are those of the whole strips, in Vecs.
func (c columnFold) widths() []int {
	switch {
	case c.Effort == Careful || c.Weighted == Always: // the latter have few channels
		return nil
	case c.Effort == Heavy:
		return []int{c.ways(c.b)}
	case len(c.Accumulators) <= 1:
		return []int{8, 2}
	}
	return []int{4}
}

// start sets an item's planes to their identities.
func (c columnFold) start(it item) {
	b := c.b
	for _, a := range c.Accumulators {
		plane, left := a.at(b, it.output).Var(), b.Arg("Channels").Var()
		b.DoWhile(func() {
			for lane := 0; lane < b.Lanes(simd.F32); lane += b.Lanes(a.stored()) {
				plane.At(lane).Store(a.none(b, a.stored()))
			}
			plane.Step(b.Lanes(simd.F32))
			left.Step(-b.Lanes(simd.F32))
		}, left.AtLeast(1))
	}
}

// strip folds the next positions of an item, after those that are done, for width Vecs of channels.
func (c columnFold) strip(it item, done, channel simd.Int, width int, part simd.Part) {
	b, lanes := c.b, c.b.Lanes(simd.F32)
	first, output, stride, sideStride := it.first.Add(done), it.output.Add(channel), b.Arg("Stride"), b.Arg("SideStride")
	offset := first.Mul(stride).Add(channel)
	streams := streamsAt(b, offset, first.Mul(sideStride).Add(channel))
	weights, laneWeights := b.Pointer("Weights").Add(first).Var(), b.Pointer("Weights").Add(offset).Var()
	step := done.Splat(simd.I32).ToFloat().Var()

	tallies, param := make([]tally, width), make([]func(string) simd.Vec, width)
	wideParam := make([]func(string) simd.Wide, width)
	for i := range width {
		tallies[i] = newTally(c.Accumulators, func(a Accumulator, _, _ int) simd.Vec { return a.start(b) })
		param[i] = simd.Hoist(b, func(plane string) simd.Vec { return b.Pointer(plane).Add(output).At(i * lanes).Load() })
		wideParam[i] = simd.Hoist(b, func(plane string) simd.Wide { return simd.Wide{param[i](plane)}.Widen() })
	}
	index := c.indices(channel, width)
	fetchNext := c.prefetcher(streams.x, channel, width)
	visit := func(weight simd.Vec, g gate) {
		fetchNext()
		var wideWeight simd.Wide
		if c.weighted {
			if wideWeight = (simd.Wide{weight}).Widen(); part.Whole() { // only the narrow strips have a weight for each lane
				wideWeight[1] = wideWeight[0]
			}
		}
		b.Interleave(width, func(i int) {
			at := streams.read(i*lanes, part, g)
			at.Weight, at.Param, at.constants = weight, param[i], c.constants
			at.Index = func() simd.Vec { return index(step, i) }
			at.Halves = func() [2]Half { return halves(widened(at.X, streams.x.At(i*lanes), part), wideWeight, wideParam[i], g) }
			tallies[i].set(tallies[i].plus(b, c.Terms(at), g))
		})
	}
	left := it.length.Sub(done).Min(b.Int(loop.ColumnBlock)).Var()
	positions := func(body func()) {
		b.DoWhile(func() {
			body()
			streams.advance(stride, sideStride)
			step.Set(step.Add(b.F32(1)))
			left.Step(-1)
		}, left.AtLeast(1))
	}
	switch {
	case c.Weighted == Filled:
		// Without weights, a word that is never 0 stands in for each.
		flags, flagStride := b.Field("Items").As(simd.U32).Var(), b.Int(0).Var()
		b.IfGiven("Weights", func() {
			flags.Set(weights)
			flagStride.Set(b.Int(1))
		})
		positions(func() {
			flag := flags.LoadInt()
			b.If(flag.IsZero().Not(), func() { visit(simd.Vec{}, nil) })
			if c.Stores {
				b.Rarely(flag.IsZero(), func() {
					for i := range width {
						part.Store(streams.out.At(i*lanes), b.F32(0))
					}
				})
			}
			flags.Advance(flagStride)
		})
	case !c.weighted:
		positions(func() { visit(simd.Vec{}, nil) })
	case width > 1 && !c.Stores: // a branch spares a wide strip the work on a skipped position
		positions(func() {
			b.If(weights.LoadInt().And(b.Int(math.MaxInt32)).IsZero().Not(), func() { visit(weights.Splat(), nil) })
			weights.Step(1)
		})
	default:
		byLane := b.Arg("LaneWeights")
		positions(func() {
			weight := weights.Splat().Var()
			if !part.Whole() {
				b.If(byLane.IsZero().Not(), func() { weight.Set(laneWeights.Load()) })
			}
			visit(weight, skipping(weight))
			weights.Step(1)
			laneWeights.Advance(stride)
		})
	}

	for i, a := range c.Accumulators {
		plane := a.at(b, output)
		for _, t := range tallies {
			for _, x := range a.asStored(t.only(b, part).values[i]...) {
				plane.Store(a.combine(plane.Load(), x))
				plane = plane.At(b.Lanes(x.Kind()))
			}
		}
	}
}

// indices returns the function that tells where in its item each lane of a strip's i-th Vec is, after so many steps.
func (c columnFold) indices(channel simd.Int, width int) func(step simd.Vec, i int) simd.Vec {
	b := c.b
	type start struct {
		perStep simd.Vec
		origins []simd.Vec
	}
	hoisted := simd.Hoist(b, func(string) start {
		s := start{perStep: b.F32(1).Var()}
		for range width {
			s.origins = append(s.origins, b.Field("Origin").Splat().Var())
		}
		b.IfGiven("Offsets", func() {
			s.perStep.Set(b.F32(loop.PackedPositions))
			for i, origin := range s.origins {
				origin.Set(origin.Add(b.Pointer("Offsets").Add(channel).At(i * b.Lanes(simd.I32)).Load().ToFloat()))
			}
		})
		return s
	})
	return func(step simd.Vec, i int) simd.Vec { return step.MulAdd(hoisted("").perStep, hoisted("").origins[i]) }
}

// prefetcher returns what a strip of width Vecs, which starts at x, does at each position to have its data in time.
// Memory is slow to read in strips, so for a batch that comes from there the strips prefetch the next positions in order.
func (c columnFold) prefetcher(x simd.Ptr, channel simd.Int, width int) func() {
	if c.Effort == Careful { // its data has just been read
		return func() {}
	}
	b, stride, n := c.b, c.b.Arg("Stride"), width*c.b.Lanes(simd.F32)
	next, step := x.Add(stride.Times(loop.ColumnBlock)).Var(), stride.Var()
	b.If(b.Arg("Channels").Eq(stride), func() {
		next.Advance(channel.Times(loop.ColumnBlock - 1))
		step.Set(b.Int(n))
	})
	return func() {
		b.Rarely(b.Arg("FromMemory").IsZero().Not(), func() {
			for i := 0; i < n; i += LineFloats {
				next.At(i).PrefetchFar()
			}
			next.Advance(step)
		})
		if width > 1 {
			Prefetch(x.Add(stride.Times(4)), n) // far enough down to hide the latency of a cache
		}
	}
}
