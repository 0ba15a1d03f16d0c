package main

import (
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
)

// narrowing says how many further channels each position has in memory, around those of the problem. Channels takes them away.
type narrowing struct {
	before, after int
	inTwoCalls    bool
}

// drawNarrowing keeps what comes after a row within the margin of a slice.
func drawNarrowing(random draw.Random) narrowing {
	some := func() int { return draw.AnyOf(random, 0, 1, 16, random.IntN(margin/8)) }
	return narrowing{before: some(), after: some(), inTwoCalls: random.OneIn(3)}
}

// stride is how many channels a position has in memory.
func (p *problem) stride() int { return p.view.narrowing.before + p.dim + p.view.narrowing.after }

// withOtherChannels gives each row of x the channels that the view takes away.
func (p *problem) withOtherChannels(x []float64, value float64) []float64 {
	if p.stride() == p.dim {
		return x
	}
	wide := filled(len(x)/p.dim*p.stride(), value)
	for i := range len(x) / p.dim {
		copy(wide[i*p.stride()+p.view.narrowing.before:], x[i*p.dim:][:p.dim])
	}
	return wide
}

// withoutOtherChannels undoes withOtherChannels.
func (p *problem) withoutOtherChannels(wide []float64) (x []float64) {
	if p.stride() == p.dim {
		return wide
	}
	for row := range slices.Chunk(wide, p.stride()) {
		x = append(x, row[p.view.narrowing.before:][:p.dim]...)
	}
	return x
}

// narrowingSteps are the calls of Channels that leave the problem's channels, in whichever order they are made.
func (c *call[F]) narrowingSteps() []func(generic.Batch[F]) generic.Batch[F] {
	drop := func(before, after int) func(generic.Batch[F]) generic.Batch[F] {
		return func(b generic.Batch[F]) generic.Batch[F] { return b.Channels(before, b.Dim-after) }
	}
	var steps []func(generic.Batch[F]) generic.Batch[F]
	n := c.view.narrowing
	if n.inTwoCalls {
		steps = append(steps, drop(n.before/2, n.after/2))
		n.before, n.after = n.before-n.before/2, n.after-n.after/2
	}
	if n != (narrowing{}) {
		steps = append(steps, drop(n.before, n.after))
	}
	return steps
}
