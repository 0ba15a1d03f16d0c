package main

import (
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

// drawAdam takes x for the gradient.
func drawAdam(p *problem) {
	p.n = p.step()
	p.settings = []float64{
		anyOf(p, 1e-3, 1e-3, 1, 0, 3e-7), p.decay(), anyOf(p, 0.999, 0.95, 1e-9, 0.3, 0.999999),
		anyOf(p, 1e-8, 1e-8, 1e-3, 1e-15, 1e-30), anyOf(p, 0, 0.01, 0.5),
	}
	p.tensors = [][]float64{p.drawBeside(len(p.x)), p.drawBeside(len(p.x)), p.drawBeside(len(p.x))}
	dropSigns(p.tensors[2])
	if p.n == 1 {
		clear(p.tensors[1])
		clear(p.tensors[2])
	}
}

func (p *problem) adamConfig() generic.AdamConfig {
	s := p.settings
	return generic.AdamConfig{LearningRate: s[0], Beta1: s[1], Beta2: s[2], Eps: s[3], WeightDecay: s[4]}
}

func runAdam[F generic.Float](c *call[F]) {
	step := either(c, kernels.AdamStep, generic.AdamStep[F])
	step(c.state(c.tensors[0]), c.values(), c.state(c.tensors[1]), c.state(c.tensors[2]), c.n, c.adamConfig())
}

func expectAdam(p *problem) expectations {
	return p.AdamStep(p.tensors[0], p.x, p.tensors[1], p.tensors[2], p.n, oracle.Adam(p.adamConfig()))
}

func drawAdamBatch(p *problem) {
	drawAdam(p)
	p.drawCuts(len(p.x))
}

func runAdamBatch[F generic.Float](c *call[F]) {
	params, m, v := c.tensorsOf(c.tensors[0], written), c.tensorsOf(c.tensors[1], written), c.tensorsOf(c.tensors[2], written)
	either(c, kernels.AdamStepBatch[[]float32], generic.AdamStepBatch[F, []F])(params, c.tensorsOf(c.x, readOnly), m, v, c.n, c.adamConfig())
	c.outputs = append(c.outputs, slices.Concat(params...), slices.Concat(m...), slices.Concat(v...))
}
