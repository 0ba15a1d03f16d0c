package main

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// decay is below 1.
func (p *problem) decay() float64 {
	other := anyOf(p, p.uniform(), 1-p.magnitude(-30, -1))
	return choose(p, other, 0.9, 0.999, 0.5, 0, 0.99999, 0.25, 1e-9, 1-1e-12, 0.75, 1e-60)
}

// drawCuts divides n into a few pieces, some of them empty or of one step. The last cut is n.
func (p *problem) drawCuts(n int) {
	for range p.random.IntN(5) {
		p.cuts = append(p.cuts, anyOf(p, p.random.IntN(n+1), p.random.IntN(min(n, 3)+1)))
	}
	slices.Sort(p.cuts)
	p.cuts = append(p.cuts, n)
}

func (p *problem) pieces(yield func(lo, hi int) bool) {
	lo := 0
	for _, hi := range p.cuts {
		if !yield(lo, hi) {
			return
		}
		lo = hi
	}
}

// drawAverage draws the state that moves toward x, in places equal to it.
func (p *problem) drawAverage() {
	p.side = p.drawBeside(len(p.x))
	rarity := anyOf(p, 2, 50, 5000)
	for i, x := range p.x {
		if p.oneIn(rarity) {
			p.side[i] = x
		}
	}
}

func drawUpdate(p *problem) {
	p.coefficient = p.decay()
	if p.oneIn(20) {
		p.coefficient = 1
	}
	p.drawAverage()
	p.drawCuts(len(p.x))
}

// tensorsOf places each piece of x by itself.
func (c *call[F]) tensorsOf(x []float64, use access) (tensors [][]F) {
	for lo, hi := range c.pieces {
		tensors = append(tensors, place(c.memory, convert[F](x[lo:hi]), use))
	}
	return tensors
}

func runEMAUpdateBatch[F generic.Float](c *call[F]) {
	avg, x := c.tensorsOf(c.side, written), c.tensorsOf(c.x, readOnly)
	either(c, kernels.EMAUpdateBatch[[]float32], generic.EMAUpdateBatch[F, []F])(avg, x, c.coefficient)
	c.returned(slices.Concat(avg...))
}

func (p *problem) eachElement(formula func(i int) expectation) []expectation {
	out := make([]expectation, len(p.x))
	for i := range out {
		out[i] = formula(i)
	}
	return out
}

func (p *problem) step() int {
	return anyOf(p, 1, 2, 3, 1+p.random.IntN(100), 1+p.random.IntN(1e5), math.MaxInt32)
}

func drawMeanUpdate(p *problem) {
	p.n = p.step()
	p.drawAverage()
}

func drawCompensated(p *problem) {
	drawUpdate(p)
	residual := make([]float64, len(p.x))
	for i, avg := range p.side {
		if math.Abs(avg) < math.MaxFloat32 && !p.oneIn(4) {
			residual[i] = p.round(avg * p.round((p.uniform()-0.5)*0x1p-24))
		}
	}
	p.tensors = [][]float64{residual}
}

func drawDebias(p *problem) { p.coefficient, p.n = p.decay(), p.step() }

func expectEMAUpdate(p *problem) expectations {
	return expectations{p.eachElement(func(i int) expectation {
		return p.EMAUpdate(p.side[i], p.x[i], p.coefficient)
	})}
}

func expectMeanUpdate(p *problem) expectations {
	return expectations{p.eachElement(func(i int) expectation { return p.MeanUpdate(p.side[i], p.x[i], p.n) })}
}

func expectCompensated(p *problem) expectations {
	averages, residuals := make([]expectation, len(p.x)), make([]expectation, len(p.x))
	for i, x := range p.x {
		averages[i], residuals[i] = p.EMAUpdateCompensated(p.side[i], p.tensors[0][i], x, p.coefficient, i)
	}
	return expectations{averages, residuals}
}

func expectDebias(p *problem) expectations {
	return expectations{p.Debias(p.x, p.coefficient, p.n)}
}
