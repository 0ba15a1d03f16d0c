package main

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

func drawWindow(p *problem) {
	other := 1 + p.random.IntN(anyOf(p, 40, p.length+2))
	p.n = choose(p, other, 20, 2, 1, 3, 16, 17, 64, 200, 7, max(p.length, 1), 33, math.MaxInt32, 1100, 8)
	p.Big = p.Big && min(p.n, p.length) <= 20
}

// windowed computes each window afresh. Of long windows, which mostly overlap, it checks an irregular sample.
func windowed(formula func(column) expectation) func(column) []expectation {
	return func(l column) []expectation {
		out, window := make([]expectation, len(l.x)), l
		stride := uint32(1 + min(l.n, len(l.x))/32)
		for j := range out {
			out[j] = oracle.Unspecified
			if (uint32(j)*2654435761>>12)%stride == 0 || j == len(out)-1 {
				oldest := max(0, j+1-l.n)
				window.x, window.at = l.x[oldest:j+1], l.at[oldest:j+1]
				out[j] = formula(window)
			}
		}
		return out
	}
}

func drawMovingSpread(p *problem) {
	drawWindow(p)
	p.coefficient = choose(p, 4*p.uniform(), 0, 1, 1, 0, 2, 0.5)
}

// expectMovingSpread holds the mean to a tighter bound than the deviation beside it.
func expectMovingSpread(p *problem) expectations {
	means := eachSeries(windowed(func(l column) expectation { return tightened(weightedMean(l)) }))
	return p.withSecond(means(p)[0], eachSeries(windowed(stdDev))(p)[0])
}

func runSMAStdDev[F generic.Float](c *call[F]) {
	c.returned(either(c, kernels.SMAStdDev, generic.SMAStdDev[F])(c.mapped(), c.second(len(c.x)), c.batch(), c.n, c.coefficient))
}

func drawWeightedWindow(p *problem) {
	drawWindow(p)
	if drawWeights(p); !p.oneIn(4) {
		dropSigns(p.side)
	}
}

func weightedWindow(l column) expectation {
	if l.side == nil {
		return weightedMean(l)
	}
	return l.WeightedWindow(l.x, l.sideAt(l.item, l.at))
}

func runWeightedSMA[F generic.Float](c *call[F]) {
	c.returned(either(c, kernels.WeightedSMA, generic.WeightedSMA[F])(c.mapped(), c.batch(), c.input(c.side), c.n))
}
