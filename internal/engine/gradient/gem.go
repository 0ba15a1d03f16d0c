package gradient

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	gemCost parallel.Cost = 2000

	// With fewer channels than abreast, the lanes are filled by so many items side by side, or so many positions of a long one.
	abreast = loop.TransposeBlock
	// longItem is the length from which an item of few channels fills the lanes alone.
	longItem = 128
	// stripChannels is how many channels of a wide item are taken at once.
	stripChannels = 64
	// mostSegments is how many partial sums of dp threads may share.
	mostSegments = 256
)

// gem is the backward pass of GeM. A unit of its work is a strip of one item's channels, or a few items of few channels.
type gem struct {
	path   isa.Path
	dx, dy []float32
	p, eps float64
	least  float32 // the smallest float32 that is not below eps
}

// GeM is kernels.GeMBackward on a SIMD path.
func GeM(path isa.Path, dx []float32, b *view.Batch[float32], p, eps float64, dy []float32) (dp float64) {
	if b.Positions()*b.Dim == 0 {
		return 0
	}
	b.ClearGaps(dx, b.Dim)
	if b.Count == 0 {
		return 0
	}
	// Beyond these sizes of p the gradients no longer change in float32, and the sums would lose their digits or overflow.
	g := gem{path, dx, dy, math.Copysign(min(max(math.Abs(p), 1e-8), 1e30), p), eps, float32(eps)}
	if float64(g.least) < eps {
		g.least = math.Nextafter32(g.least, float32(math.Inf(1)))
	}
	units := b.Count * arith.DivideUp(b.Dim, stripChannels)
	if b.Dim < abreast {
		units = arith.DivideUp(b.Count, abreast)
	}
	// Each partial sum has a segment of the units. Those depend on the shape alone, and so does the order of the sum.
	size := arith.DivideUp(units, mostSegments)
	segments := arith.DivideUp(units, size)
	partials := scratch.Float64.Get(segments)
	defer scratch.Float64.Put(partials)
	if threads := min(parallel.Threads(b.Positions()*b.Dim, gemCost), segments); threads > 1 {
		g, b := g, *b // only these copies escape
		parallel.Do(threads, segments, func(lo, hi int) { g.segments(partials.Values[lo:hi], &b, lo*size, size, units) })
	} else {
		g.segments(partials.Values, b, 0, size, units)
	}
	for _, partial := range partials.Values {
		dp += partial
	}
	return dp * math.Ln2 / (g.p * g.p)
}

// segments sets each partial to the sum for size units, from unit first on.
func (g *gem) segments(partials []float64, b *view.Batch[float32], first, size, units int) {
	block := gemBlocks.Get(1)
	defer gemBlocks.Put(block)
	strips := arith.DivideUp(b.Dim, stripChannels)
	for i := range partials {
		partials[i] = 0
		for unit := first + i*size; unit < min(first+(i+1)*size, units); unit++ {
			if b.Dim < abreast {
				partials[i] += g.fewChannels(&block.Values[0], b, unit*abreast, min(abreast, b.Count-unit*abreast))
			} else {
				channel := unit % strips * stripChannels
				partials[i] += g.strip(&block.Values[0], b, unit/strips, channel, min(stripChannels, b.Dim-channel))
			}
		}
	}
}
