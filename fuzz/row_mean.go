package main

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

func largest(l column) expectation      { return oracle.Max(l.x) }
func smallest(l column) expectation     { return oracle.Min(l.x) }
func first(l column) expectation        { return oracle.First(l.x) }
func last(l column) expectation         { return oracle.Last(l.x) }
func sumOf(l column) expectation        { return l.WeightedSum(l.x, l.w) }
func weightedMean(l column) expectation { return l.WeightedMean(l.x, l.w) }
func positionMean(l column) expectation { return l.PositionMean(l.x) }

func drawWeights(p *problem) {
	p.side = p.weights(p.count * p.length)
	p.skipSome(0, minusZero)
}

func runMeanOf[F generic.Float](c *call[F]) {
	vectors := make([][]F, c.length)
	dst := c.blank(c.dim)
	var together []F // margins around each of very many vectors would take most of the test's time
	if c.length > 2000 {
		together = c.values()
	}
	for i := range vectors {
		x := part(c.x, i, c.length)
		if c.inPlace && i == c.length/2 {
			dst = place(c.memory, convert[F](x), written)
			vectors[i] = dst
		} else if together != nil {
			vectors[i] = part(together, i, c.length)
		} else {
			vectors[i] = c.input(x)
		}
	}
	c.returned(either(c, kernels.MeanOf[[]float32], generic.MeanOf[F, []F])(dst, vectors, c.input(c.side)))
}

func drawGather(p *problem) {
	p.ids = make([]int32, p.random.IntN(2*p.length+1))
	for i := range p.ids {
		p.ids[i] = anyOf(p, int32(p.length-1), int32(p.random.IntN(p.length)), int32(p.random.IntN(p.length)))
	}
	p.side, p.inPlace, p.variant = p.weights(len(p.ids)), false, p.random.IntN(3)
}

func runGatherMean[F generic.Float](c *call[F]) {
	switch {
	case c.variant == 0 && c.length <= 1<<8:
		gatherBy[uint8](c)
	case c.variant == 1:
		gatherBy[int32](c)
	default:
		gatherBy[int64](c)
	}
}

func gatherBy[I generic.Index, F generic.Float](c *call[F]) {
	ids := make([]I, len(c.ids))
	for i, id := range c.ids {
		ids[i] = I(id)
	}
	if c.ofF64 != nil { // the table can name it for only one type of id
		c.ofF64 = f64.GatherMean[I]
	}
	gather := either(c, kernels.GatherMean[I], generic.GatherMean[F, I])
	c.returned(gather(c.pooled(), c.values(), c.dim, place(c.memory, ids, readOnly), c.input(c.side)))
}

func expectGatherMean(p *problem) expectations {
	gathered := *p
	gathered.x, gathered.length = nil, len(p.ids)
	for _, id := range p.ids {
		gathered.x = append(gathered.x, part(p.x, int(id), p.length)...)
	}
	return eachColumn(weightedMean)(&gathered)
}

func expectNormalize(p *problem) expectations {
	var out []expectation
	for i := range p.count * p.length {
		out = append(out, p.Normalize(p.position(i))...)
	}
	return expectations{out}
}
