package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// isModerate reports whether ordinary values are neither huge nor negligible beside the temperature.
func isModerate(c *loop.Temperature) bool { return 0x1p-30 < c.Rate && c.Rate < 0x1p14 }

// moderateMean is softMean of values in fewer operations. Outputs whose peak is not moderate take the folds of softMean.
var moderateMean = kernel[softening]{softTraits, func(t *tile, c softening) {
	p, m := t.findTops(), partialOf[moderateSums](t)
	m.rate = float32(c.temperature.Rate)
	anchors := loop.Anchors{Results: loop.Results{Result: &m.anchor, Outputs: t.outputs()}, Peak: &p.peak, Floor: &m.floor, Rate: m.rate}
	wavg.On(t.path).Anchors(&anchors)
	t.toLanes(&m.anchor)
	t.toLanes(&m.floor)
	fold(t, m)
	wavg.On(t.path).Quotient(&loop.Quotient{Results: t.toResults(), Sum: &m.sum, Weight: &m.weight})
	if anchors.Rare { // beside a moderate peak nothing overflows, and a NaN is the answer
		t.retryMean(p, &c.temperature)
	}
	t.deliver(t.dst)
}}

// retryMean takes the rare outputs through the folds of softMean.
func (t *tile) retryMean(p *tops, c *loop.Temperature) {
	s := partialOf[softSums](t)
	s.of, s.careful = ofValues, false
	p.exponents(t, &s.exponents, c)
	s.gather(t)
	args := loop.Quotient{Results: t.toResults(), Sum: &s.sum, Weight: &s.weight}
	if wavg.On(t.path).SecondQuotient(&args); args.Rare {
		s.settle(t)
	}
}

// moderateSums is Σe and Σe·x.
type moderateSums struct {
	weight, sum   loop.Plane[float64]
	anchor, floor loop.Plane[float32]
	rate          float32
}

func (m *moderateSums) fold(path isa.Path, k *loop.Block) {
	var args loop.ModerateSums
	args.Block, args.Anchor, args.Floor, args.Weight, args.Sum, args.Rate = *k, &m.anchor, &m.floor, &m.weight, &m.sum, m.rate
	wavg.On(path).ModerateSums(&args)
}

func (m *moderateSums) merge(other *moderateSums, from, n int) {
	mergeSum(&m.weight, &other.weight, from, n)
	mergeSum(&m.sum, &other.sum, from, n)
}
