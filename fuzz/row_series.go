package main

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// eachSeries makes a reference from a formula over the kept steps of a column. A masked step repeats the output before it.
func eachSeries(formula func(column) []expectation) func(*problem) expectations {
	return func(p *problem) expectations {
		out := make([]expectation, len(p.x))
		for item := range p.count {
			at := p.kept(item)
			for channel := range p.dim {
				steps, current := formula(p.column(item, channel, at)), expectation{}
				for i := range p.length {
					if p.keeps(item, i) {
						current, steps = steps[0], steps[1:]
					}
					out[(item*p.length+i)*p.dim+channel] = current
				}
			}
		}
		return expectations{out}
	}
}

func cumulativeMean(l column) []expectation { return l.CumulativeMean(l.x) }

// starts are in the order of oracle.Start.
var starts = []generic.Start{generic.FromFirst, generic.FromZero, generic.Debiased}

func drawEMA(p *problem) { p.coefficient, p.variant = p.decay(), p.random.IntN(len(starts)) }

func ema(l column) []expectation { return l.EMA(l.x, l.coefficient, oracle.Start(l.variant)) }

func drawEMAStdDev(p *problem) {
	p.coefficient, p.variant = p.decay(), int(anyOf(p, oracle.FromFirst, oracle.Debiased))
	p.settings = []float64{anyOf(p, 0, 0, 1, 1, 0.5, 2, 4*p.uniform())}
}

// expectEMAStdDev holds the average to its own bound, which is tighter than the deviation's.
func expectEMAStdDev(p *problem) expectations {
	averages := eachSeries(ema)(p)[0]
	for i := range averages {
		averages[i] = tightened(averages[i])
	}
	return p.withSecond(averages, eachSeries(func(l column) []expectation {
		return l.EMAStdDev(l.x, l.coefficient, oracle.Start(l.variant), l.settings[0])
	})(p)[0])
}

func runEMAStdDev[F generic.Float](c *call[F]) {
	dst := c.mapped()
	c.returned(either(c, kernels.EMAStdDev, generic.EMAStdDev[F])(dst, c.second(len(c.x)), c.batch(), c.coefficient, starts[c.variant], c.settings[0]))
}

func drawEMAStream(p *problem) {
	drawEMA(p)
	p.coefficient = max(p.coefficient, 1e-60) // a stream with no state refuses 0
	p.drawCuts(p.length)
}

// steps is the problem cut down to steps lo to hi of every item.
func (p *problem) steps(lo, hi int) *problem {
	chunk := *p
	chunk.length, chunk.x, chunk.keep, chunk.side = hi-lo, []float64{}, nil, p.side[:0:0]
	for item := range p.count {
		chunk.x = append(chunk.x, part(p.x, item, p.count)[lo*p.dim:hi*p.dim]...)
		if p.side != nil {
			chunk.side = append(chunk.side, part(p.side, item, p.count)[lo:hi]...)
		}
		if p.keep != nil {
			chunk.keep = append(chunk.keep, part(p.keep, item, p.count)[lo:hi]...)
		}
	}
	return &chunk
}

// stream feeds the batch to advance piece by piece, and joins the outputs.
func (c *call[F]) stream(advance func([]F, generic.Batch[F]) []F) {
	c.streamCalls(func(chunk *call[F]) []F { return advance(chunk.mapped(), chunk.batch()) })
}

func (c *call[F]) streamCalls(advance func(chunk *call[F]) []F) {
	joined := make([]F, len(c.x))
	for lo, hi := range c.pieces {
		chunk := call[F]{problem: c.steps(lo, hi), memory: c.memory}
		dst := chunk.dense(advance(&chunk))
		for item := range c.count {
			copy(part(joined, item, c.count)[lo*c.dim:], part(dst, item, c.count))
		}
	}
	c.returned(joined)
}

func runEMAStream[F generic.Float](c *call[F]) {
	plain := generic.EMAStream[F]{Decay: c.coefficient, Start: starts[c.variant]}
	c.stream(eitherType(c, (*kernels.EMAStream)(&plain).Smooth, (*f64.EMAStream)(&plain).Smooth, plain.Smooth))
}
