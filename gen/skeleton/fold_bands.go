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

// tryBand makes a band of the first positions in hand if there are enough and none is skipped, and lets go of the others.
// It moves channel and left past the channels that it folds.
func (c columnFold) tryBand(it item, channel, left simd.Int) {
	b := c.b
	b.If(c.positions.Mul(b.Arg("Bands")).AtLeast(bandPositions), func() {
		c.eitherWay(b, func(weighted bool) {
			if !weighted {
				c.band(it, channel, left, [bandPositions]simd.Wide{})
				return
			}
			weights, least := b.Pointer("Weights").Add(c.first), b.Int(1).Sub(b.Arg("LaneWeights"))
			for i := range bandPositions {
				least = least.Min(weights.At(i).LoadInt().And(b.Int(math.MaxInt32)))
			}
			b.If(least.AtLeast(1), func() {
				var wide [bandPositions]simd.Wide
				for i := range wide {
					weight, _ := weights.At(i).Splat().Widen()
					wide[i] = simd.Wide{weight, weight}
				}
				c.band(it, channel, left, wide)
			})
		})
	})
}

// band takes a nil for each weight if there are none.
func (c columnFold) band(it item, channel, left simd.Int, weights [bandPositions]simd.Wide) {
	b := c.b
	lanes, width, stride := b.Lanes(simd.F32), c.ways(b), b.Arg("Stride")
	x := b.Pointer("X").Add(c.first.Mul(stride)).Var()
	c.positions.Set(b.Int(bandPositions))
	b.While(left.AtLeast(width*lanes), func() {
		sums, tallies := c.sumsAt(it.output.Add(channel)), make([]tally, width)
		for i := range tallies {
			tallies[i] = sums.load(i)
		}
		row := x
		for _, weight := range weights {
			for i := range tallies {
				values := widened(row.At(i*lanes).Load(), row.At(i*lanes), simd.Part{})
				tallies[i] = tallies[i].plus(b, c.BandTerms(halves(values, weight, nil, nil)), nil)
			}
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
