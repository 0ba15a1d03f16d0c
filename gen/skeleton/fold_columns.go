package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// columns is the form of a fold in which each lane is a channel. It takes loop.ColumnBlock positions at a time,
// in strips of channels, so that memory is read nearly in order.
// The planes are read and written in whole Vecs, so starting an item spoils those of the items after it.
func (f Fold) columns(b *simd.Builder) {
	c := columnFold{Fold: f, b: b, constants: hoistConstants(b)}
	lanes := b.Lanes(simd.F32)
	eachItem(b, func(it item) {
		b.If(b.Arg("Resume").IsZero(), func() { c.start(it) })
		done := b.Int(0).Var()
		b.While(done.Less(it.length), func() {
			channel, left := b.Int(0).Var(), b.Arg("Channels").Var()
			c.first, c.positions = it.first.Add(done), it.length.Sub(done).Min(b.Int(loop.ColumnBlock))
			if f.BandTerms != nil {
				c.positions = c.positions.Var()
				c.tryBand(it, channel, left)
			}
			c.upcoming = b.Pointer("X").Add(c.first.Plus(loop.ColumnBlock).Mul(b.Arg("Stride"))).Var()
			next := func(width int, part simd.Part) {
				c.strip(it, done, channel, width, part)
				channel.Step(width * lanes)
				left.Step(-width * lanes)
			}
			if width := c.width(); width > 1 {
				b.If(b.Arg("LaneWeights").IsZero(), func() { // only narrow strips know of those
					b.While(left.AtLeast(width*lanes), func() { next(width, simd.Part{}) })
					if f.Stores && !PartsAreFree(b) {
						b.While(left.AtLeast(lanes), func() { next(1, simd.Part{}) })
					}
				})
			}
			b.While(left.AtLeast(1), func() { next(1, b.Part(simd.F32, left, 0)) })
			done.Set(done.Add(either(f.BandTerms != nil, c.positions, b.Int(loop.ColumnBlock))))
		})
	})
}

type columnFold struct {
	Fold
	b         *simd.Builder
	constants constants

	first, positions simd.Int // those in hand
	upcoming         simd.Ptr // how far the next ones have been prefetched
}

// width is that of a whole strip, in Vecs.
func (c columnFold) width() int {
	switch {
	case c.Weighted == Always: // such a fold has few channels
		return 1
	case c.Effort == Light:
		return 4
	}
	return c.ways(c.b)
}

// start sets an item's planes to their identities.
func (c columnFold) start(it item) {
	b := c.b
	output, end := it.output.Var(), it.output.Add(b.Arg("Channels"))
	b.DoWhile(func() {
		for _, reduction := range c.Reductions {
			plane, none := reduction.at(b, output), reduction.none(b, reduction.stored()).Var()
			for lane := 0; lane < b.Lanes(simd.F32); lane += b.Lanes(reduction.stored()) {
				plane.At(lane).Store(none)
			}
		}
		output.Step(b.Lanes(simd.F32))
	}, output.Less(end))
}

// strip folds the positions in hand, after those that are done, for width Vecs of channels.
func (c columnFold) strip(it item, done, channel simd.Int, width int, part simd.Part) {
	b, lanes := c.b, c.b.Lanes(simd.F32)
	output, stride, sideStride := it.output.Add(channel), b.Arg("Stride"), b.Arg("SideStride")
	offset := c.first.Mul(stride).Add(channel)
	streams := streamsAt(b, offset, c.first.Mul(sideStride).Add(channel))
	step := done.Splat(simd.I32).ToFloat().Var()

	tallies, param := make([]tally, width), make([]func(string) simd.Vec, width)
	wideParam := make([]func(string) simd.Wide, width)
	for i := range width {
		if c.BandTerms != nil {
			tallies[i] = c.sumsAt(output).load(i)
		} else {
			tallies[i] = newTally(c.Reductions, func(reduction Reduction, _, _ int) simd.Vec { return reduction.start(b) })
		}
		param[i] = simd.Hoist(b, func(plane string) simd.Vec { return b.Pointer(plane).Add(output).At(i * lanes).Load() })
		wideParam[i] = simd.Hoist(b, func(plane string) simd.Wide { return simd.Wide{param[i](plane)}.Widen() })
	}
	index := c.indices(channel, width)
	visit := func(weight simd.Vec, g gate) {
		var wideWeight simd.Wide
		if present(weight) {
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
	left, ahead := c.positions.Var(), streams.x.Add(stride.Times(4)).Var() // which hides the latency of a cache
	secondAhead := streams.second.Add(sideStride.Times(4)).Var()
	positions := func(body func()) {
		b.DoWhile(func() {
			c.prefetch(ahead, width)
			ahead.Advance(stride)
			if c.ReadsSecond && width > 1 {
				Prefetch(secondAhead, width*lanes)
				secondAhead.Advance(sideStride)
			}
			body()
			streams.advance(stride, sideStride)
			step.Set(step.Add(b.F32(1)))
			left.Step(-1)
		}, left.AtLeast(1))
	}
	// A branch spares a strip the work on a skipped position.
	branching := func(weights simd.Ptr, weightStride simd.Int, weighs bool) {
		positions(func() {
			bits := weights.LoadInt()
			if weighs || c.Effort == Light { // the other folds are given only gates, and so no −0
				bits = bits.And(b.Int(math.MaxInt32))
			}
			skipped := bits.IsZero()
			b.If(skipped.Not(), func() { visit(either(weighs, weights.Splat(), simd.Vec{}), nil) })
			if c.Stores {
				b.Rarely(skipped, func() {
					for i := range width {
						part.Store(streams.out.At(i*lanes), b.F32(0))
					}
				})
			}
			weights.Advance(weightStride)
		})
	}
	plain := func() { positions(func() { visit(simd.Vec{}, nil) }) }
	if c.isFilled() && c.Effort == Light {
		b.IfElse(b.IsNil("Weights"), plain, func() { branching(b.Pointer("Weights").Add(c.first).Var(), b.Int(1), false) })
	} else if c.isFilled() || c.Weighted == OnlySkip && c.Effort != Light && part.Whole() {
		// Without weights, a word that is never 0 stands in for each.
		weights, weightStride := b.Field("Items").As(simd.F32).Var(), b.Int(0).Var()
		b.IfGiven("Weights", func() {
			weights.Set(b.Pointer("Weights").Add(c.first))
			weightStride.Set(b.Int(1))
		})
		branching(weights, weightStride, false)
	} else {
		c.eitherWay(b, func(weighted bool) {
			switch weights := b.Pointer("Weights").Add(c.first).Var(); {
			case !weighted:
				plain()
			case part.Whole():
				branching(weights, b.Int(1), true)
			default:
				laneWeights := b.Pointer("Weights").Add(offset).Var()
				positions(func() {
					weight := weights.Splat().Var()
					b.If(b.Arg("LaneWeights").IsZero().Not(), func() { weight.Set(laneWeights.Load()) })
					visit(weight, skipping(weight))
					weights.Step(1)
					laneWeights.Advance(stride)
				})
			}
		})
	}

	if c.BandTerms != nil {
		for i, t := range tallies {
			c.sumsAt(output).store(t, i, part)
		}
		return
	}
	for i, reduction := range c.Reductions {
		plane := reduction.at(b, output)
		for _, t := range tallies {
			for _, x := range reduction.asStored(t.only(b, part).values[i]...) {
				plane.Store(reduction.combine(plane.Load(), x))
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
			s.origins = append(s.origins, b.Field("Origin").Splat().Add(b.F32(c.FirstIndex)).Var())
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

// prefetch is what a strip of width Vecs does at each position to have its data in time.
// Memory is slow to read in strips, so for a batch that comes from there the strips fetch the next positions in order.
func (c columnFold) prefetch(ahead simd.Ptr, width int) {
	b, n := c.b, width*c.b.Lanes(simd.F32)
	if width == 1 {
		return
	}
	b.Rarely(b.Arg("FromMemory").IsZero().Not(), func() {
		for i := 0; i < n; i += LineFloats {
			c.upcoming.At(i).PrefetchFar()
		}
		c.upcoming.Step(n)
	})
	Prefetch(ahead, n)
}

func either[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}
