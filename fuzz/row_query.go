package main

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

func drawQueries(p *problem) {
	if p.dim > 0 {
		p.heads = min(anyOf(p, 1, 1, 2, 3, 8, 12, 1+p.random.IntN(30)), 1+(1<<16)/(len(p.x)+p.dim))
	}
	p.Big = p.Big && p.heads*len(p.x) < 2000
	p.coefficient, p.tensors = anyOf(p, p.temperature(), float64(1+p.dim)), [][]float64{p.drawBeside(p.heads * p.dim)}
}

func runQueryPool[F generic.Float](c *call[F]) {
	pool := either(c, kernels.QueryPool, generic.QueryPool[F])
	c.returned(pool(c.pooled(), c.second(c.count*c.length*c.heads), c.batch(), c.input(c.tensors[0]), c.coefficient))
}

func expectQueryPool(p *problem) expectations {
	var pooled []expectation
	weights := make([]expectation, p.count*p.length*p.heads)
	for item := range p.count {
		at := p.kept(item)
		for head := range p.heads {
			vector, kept := p.QueryPool(p.rows(item, at), p.tensors[0][head*p.dim:][:p.dim], p.coefficient)
			pooled = append(pooled, vector...)
			for j, i := range at {
				weights[(item*p.length+i)*p.heads+head] = kept[j]
			}
		}
	}
	return p.withSecond(pooled, weights)
}
