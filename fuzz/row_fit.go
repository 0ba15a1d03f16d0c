package main

import (
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
)

// fewSteps keeps a search, which reads its data thousands of times, cheap.
func fewSteps(r *recipe) {
	within := func(n, most int) int { return (n-1)%most + 1 } // 0 stays 0
	r.count, r.length, r.dim = within(r.count, 2), within(r.length, 17), within(r.dim, 2)
}

// drawHoltWintersFit gives a state to a series from which none can be estimated.
func drawHoltWintersFit(p *problem) {
	drawHoltWinters(p)
	if p.length < 2*p.n || p.variant&multiplicative != 0 && slices.ContainsFunc(p.x, func(x float64) bool { return x < 0 }) {
		p.variant |= givenState
	}
}

func runHoltFit[F generic.Float](c *call[F]) {
	f, h := c.holts(readOnly)
	mean := f.Fit(c.batch())
	c.outputs = [][]F{{F(mean)}, {F(h.Alpha), F(h.Beta), 0, F(h.Phi)}, c.starts(h.Level, h.Trend, nil)}
}

func runHoltWintersFit[F generic.Float](c *call[F]) {
	f, h := c.holtWinters(readOnly)
	mean := nan
	if len(c.x) > 0 { // an empty state is no state
		mean = f.Fit(c.batch())
	}
	c.outputs = [][]F{{F(mean)}, {F(h.Alpha), F(h.Beta), F(h.Gamma), F(h.Phi)}, c.starts(h.Level, h.Trend, h.Season)}
}

// starts lists the level, the trend and the season of each column in turn. They are zeros if there is no state.
func (c *call[F]) starts(level, trend, season []float64) []F {
	starts := make([]F, c.count*c.dim*(2+c.n))
	for column := range level {
		start := part(starts, column, len(level))
		start[0], start[1] = F(level[column]), F(trend[column])
		for phase := range c.n {
			start[2+phase] = F(season[(column/c.dim*c.n+phase)*c.dim+column%c.dim])
		}
	}
	return starts
}

func expectFit(p *problem) expectations {
	mean := oracle.Unspecified
	if p.ordinary() {
		var tracks []oracle.Track
		for column := range p.count * p.dim {
			tracks = append(tracks, p.track(column/p.dim, column%p.dim))
		}
		mean = oracle.Arithmetic{}.Fit(tracks, p.settings[3] != 0)
	}
	unspecified := []expectation{oracle.Unspecified} // but for giving that mean
	return expectations{{mean}, slices.Repeat(unspecified, 4), slices.Repeat(unspecified, p.count*p.dim*(2+p.n))}
}
