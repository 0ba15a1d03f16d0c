package main

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

// drawDy draws the gradient by a pooled result. A backward function allocates no dx.
func drawDy(p *problem) { p.dy, p.nilDst = p.drawBeside(p.count*p.dim), false }

func drawWeightedBackward(p *problem) {
	drawWeights(p)
	drawDy(p)
}

func drawSoftmaxBackward(p *problem) {
	drawScores(p)
	p.coefficient = min(max(p.coefficient, 1e-60), 1e300)
	drawDy(p)
}

func drawGeMBackward(p *problem) {
	drawGeM(p)
	p.Big = p.Big && len(p.x) <= 64
	p.coefficient = math.Copysign(min(max(math.Abs(p.coefficient), 1e-6), 1e6), p.coefficient)
	drawDy(p)
}

func drawAttentionBackward(p *problem) {
	drawAttention(p)
	p.Big = false
	drawDy(p)
}

func drawNormalizeBackward(p *problem) { p.dy, p.nilDst = p.drawBeside(len(p.x)), false }

func drawClipNorm(p *problem) {
	p.coefficient = choose(p, p.magnitude(-60, 60), 1, 0.01, 0, inf, 1e-30)
	p.drawCuts(len(p.x))
}

func runWeightedMeanBackward[F generic.Float](c *call[F]) {
	dx := c.mapped()
	either(c, kernels.WeightedMeanBackward, generic.WeightedMeanBackward[F])(dx, c.second(c.count*c.length), c.batch(), c.input(c.side), c.input(c.dy))
	c.returned(dx)
}

func runSoftmaxPoolBackward[F generic.Float](c *call[F]) {
	dx, backward := c.mapped(), either(c, kernels.SoftmaxPoolBackward, generic.SoftmaxPoolBackward[F])
	backward(dx, c.second(c.count*c.length), c.batch(), c.input(c.side), c.coefficient, c.input(c.dy))
	c.returned(dx)
}

func runGeMBackward[F generic.Float](c *call[F]) {
	dx := c.mapped()
	c.scalar(either(c, kernels.GeMBackward, generic.GeMBackward[F])(dx, c.batch(), c.coefficient, c.settings[0], c.input(c.dy)))
	c.returned(dx)
}

// runAttentionBackward reaches the problem's parameters through Set.
func runAttentionBackward[F generic.Float](c *call[F]) {
	w, bias, v := c.attentionParameters()
	a := c.newAttention(filled(len(w), 1.0), filled(len(v), 1.0), filled(len(v), 1.0))
	a.Set(c.input(w), c.input(bias), c.input(v))
	grads := generic.AttentionGradients[F]{X: c.mapped(), W: c.blank(len(w)), Bias: c.blank(len(v)), V: c.blank(len(v))}
	a.Backward(grads, c.batch(), c.input(c.dy))
	c.outputs = append(c.outputs, grads.W, grads.Bias, grads.V)
	c.returned(grads.X)
}

func runNormalizeBackward[F generic.Float](c *call[F]) {
	dx := c.mapped()
	either(c, kernels.NormalizeBackward, generic.NormalizeBackward[F])(dx, c.values(), c.dim, c.input(c.dy))
	c.returned(dx)
}

func runClipNorm[F generic.Float](c *call[F]) {
	grads := c.tensorsOf(c.x, written)
	c.scalar(either(c, kernels.ClipNorm[[]float32], generic.ClipNorm[F, []F])(grads, c.coefficient))
	c.returned(slices.Concat(grads...))
}

// scalar records a float64 result as an output.
func (c *call[F]) scalar(x float64) { c.outputs = append(c.outputs, []F{F(x)}) }

func (p *problem) dyOf(item int) []float64 { return p.dy[item*p.dim:][:p.dim] }

// eachItemBackward lays out the gradients that a formula gives for each item's kept positions. The others are 0.
func (p *problem) eachItemBackward(formula func(item int, at []int) (dx, dside []expectation)) (dx, dside []expectation) {
	dx, dside = make([]expectation, len(p.x)), make([]expectation, p.count*p.length)
	for item := range p.count {
		at := p.kept(item)
		byValues, bySide := formula(item, at)
		for j, i := range at {
			copy(dx[(item*p.length+i)*p.dim:], byValues[j*p.dim:][:p.dim])
			if bySide != nil {
				dside[item*p.length+i] = bySide[j]
			}
		}
	}
	return dx, dside
}

func expectWeightedMeanBackward(p *problem) expectations {
	return p.withSecond(p.eachItemBackward(func(item int, at []int) (dx, dweights []expectation) {
		var weights []float64
		if p.side != nil {
			weights = p.sideAt(item, at)
		}
		return p.WeightedMeanBackward(p.rows(item, at), weights, p.dyOf(item))
	}))
}

func expectSoftmaxPoolBackward(p *problem) expectations {
	return p.withSecond(p.eachItemBackward(func(item int, at []int) (dx, dscores []expectation) {
		return p.SoftmaxPoolBackward(p.rows(item, at), p.sideAt(item, at), p.coefficient, p.dyOf(item))
	}))
}

func expectGeMBackward(p *problem) expectations {
	var terms []expectation
	dx, _ := p.eachItemBackward(func(item int, at []int) (dx, _ []expectation) {
		dx = make([]expectation, len(at)*p.dim)
		for channel, dy := range p.dyOf(item) {
			byValues, dp := p.GeMBackward(p.column(item, channel, at).x, p.coefficient, p.settings[0], dy)
			for j := range byValues {
				dx[j*p.dim+channel] = byValues[j]
			}
			terms = append(terms, dp)
		}
		return dx, nil
	})
	return expectations{dx, {oracle.Total(terms)}}
}

// expectAttentionBackward asks only for zeros at masked positions where the data is not ordinary, since float32 may overflow.
func expectAttentionBackward(p *problem) expectations {
	w, bias, v := p.attentionParameters()
	sums := expectations{make([]expectation, len(w)), make([]expectation, len(v)), make([]expectation, len(v))}
	dx, _ := p.eachItemBackward(func(item int, at []int) (_, _ []expectation) {
		if !p.ordinary() {
			for _, sum := range sums {
				fill(sum, oracle.Unspecified)
			}
			return slices.Repeat([]expectation{oracle.Unspecified}, len(at)*p.dim), nil
		}
		dx, dw, dbias, dv := p.AttentionBackward(p.rows(item, at), w, bias, v, p.dyOf(item))
		for i, terms := range (expectations{dw, dbias, dv}) {
			for j, term := range terms {
				sums[i][j] = oracle.Total([]expectation{sums[i][j], term})
			}
		}
		return dx, nil
	})
	return append(expectations{dx}, sums...)
}

func expectNormalizeBackward(p *problem) expectations {
	var out []expectation
	for i := range p.count * p.length {
		out = append(out, p.NormalizeBackward(p.position(i), p.dyOf(i))...)
	}
	return expectations{out}
}

func expectClipNorm(p *problem) expectations {
	clipped, norm := p.ClipNorm(p.x, p.coefficient)
	return expectations{clipped, {norm}}
}
