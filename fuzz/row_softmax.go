package main

import "github.com/wavg/wavg/internal/draw"

func (p *problem) temperature() float64 {
	reach := draw.Either(p.precision, 160, 1020)
	other := anyOf(p, p.magnitude(-5, 5), p.magnitude(-reach, reach))
	return choose(p, other, 1, 0.07, 1, 3, 0, inf, 1e-3, 1e-40, 1e38, 1e-320, 1e300, 100)
}

// dropSome writes −Inf over scores, as an additive mask does: scattered, or in one long run.
func (p *problem) dropSome(scores []float64) {
	switch p.random.IntN(8) {
	case 0:
		fill(scores[:p.random.IntN(len(scores)+1)], -inf)
	case 1:
		for range len(scores) / 3 {
			scores[p.random.IntN(len(scores))] = -inf
		}
	}
}

func drawTemperature(p *problem) {
	p.coefficient = p.temperature()
	p.dropSome(p.x)
}

func drawScores(p *problem) {
	p.coefficient, p.side = p.temperature(), p.drawBeside(p.count*p.length)
	p.dropSome(p.side)
	p.skipSome(-inf)
}

func softmaxMean(l column) expectation { return l.SoftmaxMean(l.x, l.coefficient) }
func softArgmax(l column) expectation  { return l.SoftArgmax(l.x, l.at, l.length, l.coefficient) }

func expectSoftmaxPool(p *problem) expectations {
	var out []expectation
	for item := range p.count {
		at := p.keptUnless(item, -inf)
		out = append(out, p.SoftmaxPool(p.rows(item, at), p.dim, p.sideAt(item, at), p.coefficient)...)
	}
	return expectations{out}
}

func expectSoftmax(p *problem) expectations {
	out := make([]expectation, len(p.x))
	for item := range p.count {
		at := p.kept(item)
		for channel := range p.dim {
			for j, weight := range p.Softmax(p.column(item, channel, at).x, p.coefficient) {
				out[(item*p.length+at[j])*p.dim+channel] = weight
			}
		}
	}
	return expectations{out}
}
