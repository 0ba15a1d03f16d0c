package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// Every softmax starts with a pass that finds each output's peak, from which the exponents are measured.

var softTraits = traits{cost: 130, shortRows: shortHeavyRows, uncounted: true}

// splitTemperature keeps log₂e/T within two limits, at which every weight is 1, and at which any gap gives a weight of 0.
func splitTemperature(temperature float64) (c loop.Temperature) {
	c.Rate = min(max(math.Log2E/math.Abs(temperature), 0x1p-160), 0x1p160)
	c.ShrinkOfSmall, c.ShrinkOfLarge = 0.5, 0.5
	scale := 2 * c.Rate
	if c.Rate < 0x1p-60 {
		c.ShrinkOfSmall, c.ShrinkOfLarge, scale = 0x1p-60, 0x1p-60, c.Rate*0x1p60
	} else if c.Rate > 0x1p115 { // the neighbours of a large peak are so far that they get 0 even at this scale
		c.ShrinkOfSmall, scale = 0x1p100, c.Rate*0x1p-100
	}
	c.Scale = float32(scale)
	c.ScaleRest, c.Least = float32(scale-float64(c.Scale)), -127/c.Scale
	if scale < 0x1p80 {
		c.Bias = 0x1p-40 / c.Scale
	}
	return c
}

// tops is the greatest value, and what turns the others into exponents.
type tops struct{ peak, shrink, shift loop.Plane[float32] }

func (p *tops) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).Top(&loop.Top{Block: *k, Peak: &p.peak})
}

func (p *tops) merge(other *tops, from, n int) { mergeMax(&p.peak, &other.peak, from, n) }

// findTops finds the tile's peaks. It may overlook a NaN.
func (t *tile) findTops() *tops {
	p := partialOf[tops](t)
	fold(t, p)
	return p
}

// findTopsAndNaN is findTops with a peak of NaN for each output that has one.
func (t *tile) findTopsAndNaN() *tops {
	p := partialOf[tops](t)
	wavg.On(t.path).RangeTop(&loop.RangeTop{Results: loop.Results{Result: &p.peak, Outputs: t.outputs()}, RangePlanes: t.findRanges()})
	return p
}

// exponents sets e for the peaks, and reports whether one of those is rare.
func (p *tops) exponents(t *tile, e *loop.Exponents, c *loop.Temperature) (rare bool) {
	var args loop.Shifts
	args.Result, args.Outputs = &p.shift, t.outputs()
	args.Temperature, args.Peak, args.Shrink, args.Shift = *c, &p.peak, &p.shrink, &p.shift
	wavg.On(t.path).Shifts(&args)
	t.toLanes(&p.peak)
	t.toLanes(&p.shrink)
	t.toLanes(&p.shift)
	*e = args.Exponents
	return args.Rare
}
