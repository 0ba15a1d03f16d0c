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

func runEMAUpdateBatch[F generic.Float](c *call[F]) {
	var avg, x [][]F
	for lo, hi := range c.pieces {
		avg, x = append(avg, place(c.memory, convert[F](c.side[lo:hi]), written)), append(x, c.input(c.x[lo:hi]))
	}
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

func (p *problem) update(avg, x float64, decay number) expectation {
	switch {
	case decay.float() == 0:
		return exactly(x)
	case decay.float() == 1:
		return exactly(avg)
	case avg == x && x != 0:
		return exactly(x)
	}
	return near(p.number(avg).lerp(p.number(x), decay), max(math.Abs(avg), math.Abs(x)))
}

func (p *problem) updates(decay number) expectations {
	return expectations{p.eachElement(func(i int) expectation { return p.update(float64(p.side[i]), float64(p.x[i]), decay) })}
}

func expectEMAUpdate(p *problem) expectations { return p.updates(p.number(p.coefficient)) }

func (p *problem) step() int {
	return anyOf(p, 1, 2, 3, 1+p.random.IntN(100), 1+p.random.IntN(1e5), math.MaxInt32)
}

func drawMeanUpdate(p *problem) {
	p.n = p.step()
	p.drawAverage()
}

func expectMeanUpdate(p *problem) expectations {
	return p.updates(one.sub(one.div(p.number(float64(p.n)))))
}

func drawCompensated(p *problem) {
	drawUpdate(p)
	residual := make([]float32, len(p.x))
	for i, avg := range p.side {
		if finite(float64(avg)) && math.Abs(float64(avg)) < math.MaxFloat32 && !p.oneIn(4) {
			residual[i] = avg * float32((p.uniform()-0.5)*0x1p-24)
		}
	}
	p.tensors = [][]float32{residual}
}

// expectCompensated judges avg + residual on the scale of the step, plus a millionth of the average:
// an update that dropped the residual would fail. Where x − avg overflows, only avg is judged.
func expectCompensated(p *problem) expectations {
	decay := p.number(p.coefficient)
	residuals := make([]expectation, len(p.x))
	averages := p.eachElement(func(i int) expectation {
		avg, x := float64(p.side[i]), float64(p.x[i])
		before := p.number(avg).add(rough(float64(p.tensors[0][i])))
		after := before.lerp(p.number(x), decay)
		residuals[i] = unspecified
		if p.coefficient == 1 {
			residuals[i] = exactly(float64(p.tensors[0][i]))
		}
		if p.coefficient == 1 || !after.finite() {
			return p.update(avg, x, decay)
		}
		scale := after.sub(before).abs() + 1e-6*before.abs()
		if math.Abs(x-avg) <= math.MaxFloat32 {
			residuals[i] = near(after, scale)
			residuals[i].distance = func(residual float64, all results) float64 {
				off := p.number(all[0][i]).add(rough(residual)).sub(after).abs()
				return max(0, off-2*floor) / max(scale, floor)
			}
		}
		return near(after, max(math.Abs(avg), math.Abs(x)))
	})
	return expectations{averages, residuals}
}

func drawDebias(p *problem) { p.coefficient, p.n = p.decay(), p.step() }

// seen is 1 − decayⁿ.
func (p *problem) seen(decay float64, n int) number {
	return zero.sub(p.number(decay).log().mul(rough(float64(n))).expm1())
}

func expectDebias(p *problem) expectations {
	seen := p.seen(p.coefficient, p.n)
	return expectations{p.eachElement(func(i int) expectation { return relative(p.number(float64(p.x[i])).div(seen)) })}
}
