package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
)

// Float64 sums fill the registers with a strip too narrow to read memory well, or to hide the cost of its loop.
// A band is a few positions, written out one after another, that go through all channels in order while the sums stay in their planes.
// The CPU follows so few streams by itself, and prefetching them was slower.
// A fold with bands adds each term straight to its running sum, in strips too, so the choice between the two changes no bits.
const bandPositions = 8

// tryBand makes a band of the first positions in hand, and lets go of the others. Without weights there must be enough of them.
// It moves channel and left past the channels that it folds.
func (c columnFold) tryBand(it item, channel, left simd.Int) {
	b := c.b
	b.If(b.Arg("LaneWeights").Less(b.Arg("Bands")), func() {
		c.eitherWay(b, func(weighted bool) {
			if !weighted {
				b.If(c.positions.AtLeast(bandPositions), func() {
					c.band(it, channel, left, func(_ int, add func(simd.Wide)) { add(nil) })
				})
				return
			}
			weights, counted := b.Pointer("Weights").Add(c.first), b.Int(0).Var()
			var wide [bandPositions]simd.Vec
			for i := range wide {
				wide[i] = b.F64(0).Var()
				b.If(c.positions.AtLeast(i+1), func() {
					weight, _ := weights.At(i).Splat().Widen()
					wide[i].Set(weight)
					b.If(weights.At(i).LoadInt().And(b.Int(math.MaxInt32)).AtLeast(1), func() { counted.Step(1 << i) })
				})
			}
			c.band(it, channel, left, func(i int, add func(simd.Wide)) {
				b.If(counted.And(b.Int(1<<i)).IsZero().Not(), func() { add(simd.Wide{wide[i], wide[i]}) })
			})
		})
	})
}

// band has weigh call add with the weight of each position that counts, which is nil if there are no weights.
func (c columnFold) band(it item, channel, left simd.Int, weigh func(position int, add func(weight simd.Wide))) {
	b := c.b
	lanes, width, stride := b.Lanes(simd.F32), c.ways(b), b.Arg("Stride")
	x := b.Pointer("X").Add(c.first.Mul(stride)).Var()
	c.positions.Set(c.positions.Min(b.Int(bandPositions)))
	b.While(left.AtLeast(width*lanes), func() {
		sums, tallies := c.sumsAt(it.output.Add(channel)), make([]tally, width)
		for i := range tallies {
			tallies[i] = sums.load(i)
		}
		row := x
		for position := range bandPositions {
			weigh(position, func(weight simd.Wide) {
				for i, t := range tallies {
					values := widened(row.At(i*lanes).Load(), row.At(i*lanes), simd.Part{})
					t.set(t.plus(b, c.BandTerms(halves(values, weight, nil, nil)), nil))
				}
			})
			row = row.Add(stride)
		}
		for i, t := range tallies {
			sums.store(t, i, simd.Part{})
		}
		x.Step(width * lanes)
		channel.Step(width * lanes)
		left.Step(-width * lanes)
	})
}

// runningSums point to some outputs in each plane of a fold with bands.
type runningSums struct {
	columnFold
	planes []simd.Ptr
}

func (c columnFold) sumsAt(output simd.Int) runningSums {
	s := runningSums{columnFold: c}
	for _, reduction := range c.Reductions {
		s.planes = append(s.planes, reduction.at(c.b, output))
	}
	return s
}

func (s runningSums) at(plane, vec, half int) simd.Ptr {
	return s.planes[plane].At((2*vec + half) * s.b.Lanes(simd.F64))
}

// load is variables that start at the sums so far of one Vec of outputs.
func (s runningSums) load(vec int) tally {
	return newTally(s.Reductions, func(_ Reduction, plane, half int) simd.Vec { return s.at(plane, vec, half).Load().Var() })
}

// store puts a part of them back.
func (s runningSums) store(t tally, vec int, part simd.Part) {
	inside := []gate{nil, nil}
	if !part.Whole() {
		inside = gate(part.Select).halves(s.b)
	}
	for plane, sums := range t.values {
		for half, sum := range sums {
			if inside[half] != nil {
				sum = inside[half](sum, s.at(plane, vec, half).Load())
			}
			s.at(plane, vec, half).Store(sum)
		}
	}
}
