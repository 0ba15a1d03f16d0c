package main

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

// drawBlocks makes n blocks: one, or one for each item, row or value. Some are zeros, and some have many values halfway between two steps.
func drawBlocks(p *problem) {
	p.n = []int{1, p.count, p.count * p.length, p.count * p.length, p.count * p.dim, len(p.x)}[p.random.IntN(6)]
	if len(p.x) == 0 {
		return
	}
	for block := range slices.Chunk(p.x, len(p.x)/p.n) {
		if p.oneIn(16) {
			clear(block)
		} else if p.oneIn(4) {
			scale := math.Ldexp(float64(1+p.random.IntN(1000)), p.random.IntN(250)-140)
			for i := range block {
				block[i] = p.round(scale * float64(p.random.IntN(509)-254) / 2)
			}
			block[p.random.IntN(len(block))] = p.round(127 * scale)
		}
	}
}

func expectToInt8(p *problem) expectations {
	scales := make([]expectation, p.n)
	for i := range scales {
		scales[i] = oracle.Int8Scale(p.x[i*len(p.x)/p.n : (i+1)*len(p.x)/p.n])
	}
	return expectations{p.eachElement(func(i int) expectation { return oracle.Int8(p.x[i], i/(len(p.x)/p.n)) }), scales}
}

func runToInt8[F generic.Float](c *call[F]) {
	values, scales := make([]F, len(c.x)), c.state(filled(c.n, unwritten))
	for i, q := range either(c, kernels.ToInt8, generic.ToInt8[F])(place(c.memory, slices.Repeat([]int8{-128}, len(c.x)), written), scales, c.values()) {
		values[i] = F(q)
	}
	c.returned(values)
}
