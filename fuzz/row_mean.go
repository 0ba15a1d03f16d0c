package main

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// lane is one channel of one item, without the positions that are skipped.
type lane struct {
	*problem
	item int
	at   []int
	x    []float64
	w    []float64 // nil for uniform weights
}

func (p *problem) lane(item, channel int, at []int) lane {
	l := lane{problem: p, item: item, at: at, x: make([]float64, len(at))}
	for j, i := range at {
		l.x[j] = p.x[(item*p.length+i)*p.dim+channel]
	}
	return l
}

// rows are an item's vectors at some positions.
func (p *problem) rows(item int, at []int) [][]float64 {
	rows := make([][]float64, len(at))
	for j, i := range at {
		rows[j] = p.position(item*p.length + i)
	}
	return rows
}

// sideAt is an item's weights or scores at some positions.
func (p *problem) sideAt(item int, at []int) []float64 {
	side := make([]float64, len(at))
	for j, i := range at {
		side[j] = p.side[item*p.length+i]
	}
	return side
}

// keptUnless lists the kept positions whose weight or score is not the one that skips them.
func (p *problem) keptUnless(item int, skip float64) []int {
	return slices.DeleteFunc(p.kept(item), func(i int) bool { return p.side != nil && p.side[item*p.length+i] == skip })
}

// eachLane makes the reference of a pooling kernel from its formula for a lane that keeps something.
func eachLane(formula func(lane) expectation) func(*problem) expectations {
	return func(p *problem) expectations {
		var out []expectation
		for item := range p.count {
			at := p.keptUnless(item, 0)
			for channel := range p.dim {
				l := p.lane(item, channel, at)
				if p.side != nil {
					l.w = p.sideAt(item, at)
				}
				if len(at) == 0 {
					out = append(out, expectation{})
				} else {
					out = append(out, formula(l))
				}
			}
		}
		return expectations{out}
	}
}

// eachItem makes the reference of a kernel that derives weights from the vectors that an item keeps.
func (p *problem) eachItem(formula func(rows [][]float64, dim int) (pooled, weights []expectation)) expectations {
	var pooled []expectation
	weights := make([]expectation, p.count*p.length)
	for item := range p.count {
		at := p.kept(item)
		vector, kept := formula(p.rows(item, at), p.dim)
		pooled = append(pooled, vector...)
		for j, i := range at {
			weights[item*p.length+i] = kept[j]
		}
	}
	return p.withSecond(pooled, weights)
}

func largest(l lane) expectation      { return oracle.Max(l.x) }
func smallest(l lane) expectation     { return oracle.Min(l.x) }
func first(l lane) expectation        { return oracle.First(l.x) }
func last(l lane) expectation         { return oracle.Last(l.x) }
func sumOf(l lane) expectation        { return l.WeightedSum(l.x, l.w) }
func weightedMean(l lane) expectation { return l.WeightedMean(l.x, l.w) }
func positionMean(l lane) expectation { return l.PositionMean(l.x) }

func (p *problem) weights(n int) []float64 {
	switch p.random.IntN(10) {
	case 0:
		return nil
	case 1, 2:
		return p.draw(constant, n)
	}
	return p.mostlyWithinReach(p.drawBeside(n))
}

// mostlyWithinReach usually raises the float64 weights that are less than 1e-300 of the largest, for which the bounds are looser.
func (p *problem) mostlyWithinReach(w []float64) []float64 {
	if p.precision == draw.Float32 || p.oneIn(4) {
		return w
	}
	least := 0.0
	for _, v := range w {
		if finite(v) {
			least = max(least, math.Abs(v)*0x1p-995)
		}
	}
	for i, v := range w {
		if v != 0 && math.Abs(v) < least {
			w[i] = math.Copysign(least*p.magnitude(0, 100), v)
		}
	}
	return w
}

// skipSome gives some positions a weight or score that skips them, and values that would show if it did not.
func (p *problem) skipSome(skipping ...float64) {
	if !p.oneIn(4) {
		return
	}
	for i := range p.side {
		if p.oneIn(4) {
			p.side[i] = anyOf(p, skipping...)
			fill(part(p.x, i, len(p.side)), anyOf(p, nan, inf, 0, -1))
		}
	}
}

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
	return eachLane(weightedMean)(&gathered)
}

// position is the vector at one of the positions of all items.
func (p *problem) position(i int) []float64 { return p.x[i*p.dim:][:p.dim] }

func expectNormalize(p *problem) expectations {
	var out []expectation
	for i := range p.count * p.length {
		out = append(out, p.Normalize(p.position(i))...)
	}
	return expectations{out}
}
