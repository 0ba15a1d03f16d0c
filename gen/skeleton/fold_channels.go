package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// acrossChannels is the form of a fold in which each lane is an output: a channel, or one of the rows that lie side by side.
// A few positions go through all the channels, a few Vecs at a time, so that memory is read nearly in order.
//
// The planes are written in whole Vecs, so an item spoils the entries after its own. The next item then starts those afresh.
func (f Fold) acrossChannels(b *simd.Builder) {
	c := channelFold{Fold: f, b: b, constants: hoistConstants(b)}
	eachItem(b, func(it item) {
		c.item, c.done = it, b.Int(0).Var()
		b.If(b.Arg("Resume").IsZero(), c.startPlanes)
		b.While(c.done.Less(it.length), func() {
			c.positions = it.length.Sub(c.done).Min(b.Int(c.height()))
			c.channel, c.left = b.Int(0).Var(), b.Arg("Channels").Var()
			f.eitherWay(b, it, c.allChannels)
			c.done.Step(c.height())
		})
	})
}

// A channelFold is the state of a fold across the channels of one item.
type channelFold struct {
	Fold
	b         *simd.Builder
	constants Constants

	item
	done, positions simd.Int // how many of the item's positions have been folded, and how many are in hand
	channel, left   simd.Int // how many channels those in hand have been through, and how many they have not
}

// height is how many positions go through the channels together. Each is a stream of memory, and a CPU follows only a few.
// Where arithmetic bounds the loop it takes more, which share the cost of adding to the planes.
func (c channelFold) height() int {
	if c.isUnrolled() {
		return loop.Height / 2
	}
	return loop.Height
}

// isUnrolled reports whether each position of a wide strip has loads of its own, which lets the CPU see its stream and fetch ahead.
// That is for the folds whose terms are cheap. Their float32 sums then round only 8 times, and a fold with Pair may count on that.
func (c channelFold) isUnrolled() bool { return c.Light || c.in64() || c.Pair != nil }

func (c channelFold) startPlanes() {
	b := c.b
	output, end := c.output.Var(), c.output.Add(b.Arg("Channels"))
	b.DoWhile(func() {
		for _, r := range c.Reductions {
			plane, none := r.at(b, output), r.none(b, r.stored).Var()
			for lane := 0; lane < b.Lanes(simd.F32); lane += b.Lanes(r.stored) {
				plane.At(lane).Store(none)
			}
		}
		output.Step(b.Lanes(simd.F32))
	}, output.Less(end))
}

// allChannels takes the positions in hand through wide strips, and then through what is left a Vec at a time.
func (c channelFold) allChannels(weighted bool) {
	b := c.b
	if !weighted {
		c.wideStrips(strip.unweighted)
		c.narrowStrips(strip.unweighted)
		return
	}
	b.IfElse(hasLayout(b, loop.SideBySide), func() { c.narrowStrips(strip.weighLanes) }, func() {
		c.wideStrips(strip.weighPositions)
		c.narrowStrips(strip.weighPositions)
	})
}

func (c channelFold) wideStrips(walk func(strip)) {
	if !c.isUnrolled() {
		c.wholeStrips(c.ways(c.b), walk)
		return
	}
	c.b.If(c.positions.AtLeast(c.height()), func() {
		c.wholeStrips(c.ways(c.b), func(s strip) {
			s.unrolled = true
			walk(s)
		})
	})
}

func (c channelFold) narrowStrips(walk func(strip)) {
	if c.Stores && !PartsAreFree(c.b) {
		c.wholeStrips(1, walk)
	}
	c.b.While(c.left.AtLeast(1), func() { c.strip(1, c.b.Part(simd.F32, c.left, 0), walk) })
}

func (c channelFold) wholeStrips(vecs int, walk func(strip)) {
	c.b.While(c.left.AtLeast(vecs*c.b.Lanes(simd.F32)), func() { c.strip(vecs, simd.Part{}, walk) })
}

// strip has walk add the positions in hand to the next few Vecs of channels, and moves on.
func (c channelFold) strip(vecs int, part simd.Part, walk func(strip)) {
	s, channels := c.newStrip(vecs, part), vecs*c.b.Lanes(simd.F32)
	walk(s)
	s.addToPlanes()
	c.channel.Step(channels)
	c.left.Step(-channels)
}

// A strip is a few Vecs of channels, or a part of one, on its way through the positions in hand.
type strip struct {
	channelFold
	unrolled bool
	part     simd.Part
	planes   []simd.Ptr
	tallies  []tally                       // of each Vec
	params   []func(plane string) simd.Vec // of each Vec
	streams  streams
	index    simd.Vec
}

func (c channelFold) newStrip(vecs int, part simd.Part) strip {
	b, first, output := c.b, c.first.Add(c.done), c.output.Add(c.channel)
	s := strip{channelFold: c, part: part, index: c.done.Splat(simd.I32).ToFloat().Var()}
	s.streams = streamsAt(b, first.Mul(b.Arg("Stride")).Add(c.channel), first.Mul(b.Arg("SideStride")).Add(c.channel))
	for _, r := range c.Reductions {
		s.planes = append(s.planes, r.at(b, output))
	}
	for vec := range vecs {
		s.tallies = append(s.tallies, newTally(c.Reductions, func(r Reduction, i, half int) simd.Vec {
			if r.isSum32() {
				return r.start(b)
			}
			return s.entries(i, vec, half).Load().Var()
		}))
		s.params = append(s.params, simd.Hoist(b, func(plane string) simd.Vec {
			return b.Pointer(plane).Add(output).At(vec * b.Lanes(simd.F32)).Load()
		}))
	}
	return s
}

// entries points to those of one of the strip's Vecs in the plane of a reduction. In a plane of float64 they have two halves.
func (s strip) entries(reduction, vec, half int) simd.Ptr {
	return s.planes[reduction].At(vec*s.b.Lanes(simd.F32) + half*s.b.Lanes(simd.F64))
}

func (s strip) addToPlanes() {
	for vec, t := range s.tallies {
		for i, r := range s.Reductions {
			values := t.values[i]
			if r.isSum32() {
				values = r.asStored(values[0])
			}
			for half, x := range values {
				if r.isSum32() {
					x = x.Add(s.entries(i, vec, half).Load())
				}
				s.entries(i, vec, half).Store(x)
			}
		}
	}
}

// visit adds the terms of one position. It has one weight, a weight for each lane, or neither.
func (s strip) visit(weight, laneWeights simd.Vec) {
	var wideWeight simd.Vec
	if present(weight) {
		wideWeight, _ = weight.Widen()
	}
	s.b.Interleave(len(s.tallies), func(vec int) {
		at, g := s.read(s.streams, vec*s.b.Lanes(simd.F32), s.part, laneWeights)
		if present(weight) {
			at.Weight, at.wideWeight = weight, simd.Wide{wideWeight, wideWeight}
		}
		at.Param, at.Constants = s.params[vec], s.constants
		at.Index = func() simd.Vec { return s.index.Add(s.constants.Number("Origin")) }
		s.tallies[vec].set(s.tallies[vec].plus(s.b, s.Terms(at), g))
	})
}

// eachPosition writes body for the positions in hand.
func (s strip) eachPosition(body func()) {
	b, stride, sideStride := s.b, s.b.Arg("Stride"), s.b.Arg("SideStride")
	next := func() {
		body()
		s.streams.advance(stride, sideStride)
		s.index.Set(s.index.Add(b.F32(1)))
	}
	if s.unrolled {
		for range s.height() {
			next()
		}
		return
	}
	// A wide strip prefetches its channels of the positions that come next. With two streams those would not fit the first cache.
	distance := s.height()
	if s.ReadsSecond {
		distance /= 4
	}
	left, n := s.positions.Var(), len(s.tallies)*b.Lanes(simd.F32)
	ahead, sideAhead := stride.Times(distance), sideStride.Times(distance)
	b.DoWhile(func() {
		if len(s.tallies) > 1 {
			Prefetch(s.streams.x.Add(ahead), n)
			if s.ReadsSecond {
				Prefetch(s.streams.second.Add(sideAhead), n)
			}
		}
		next()
		left.Step(-1)
	}, left.AtLeast(1))
}

func (s strip) unweighted() { s.eachPosition(func() { s.visit(simd.Vec{}, simd.Vec{}) }) }

// weighPositions branches past the positions of weight 0.
func (s strip) weighPositions() {
	b, weights := s.b, s.weights.Add(s.first.Add(s.done)).Var()
	s.eachPosition(func() {
		skipped := weights.LoadInt().And(b.Int(math.MaxInt32)).IsZero()
		b.If(skipped.Not(), func() { s.visit(weights.Splat(), simd.Vec{}) })
		if s.Stores {
			b.Rarely(skipped, func() {
				for vec := range s.tallies {
					s.part.Store(s.streams.out.At(vec*b.Lanes(simd.F32)), b.F32(0))
				}
			})
		}
		weights.Step(1)
	})
}

// weighLanes is for rows that lie side by side, whose weights have the shape of X.
func (s strip) weighLanes() {
	stride := s.b.Arg("Stride")
	weights := s.weights.Add(s.done.Mul(stride).Add(s.channel)).Var()
	s.eachPosition(func() {
		s.visit(simd.Vec{}, s.part.Load(weights))
		weights.Advance(stride)
	})
}
