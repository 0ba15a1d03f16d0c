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

// drawHoltWintersFit always gives a state, which spares the reference a copy of Init.
func drawHoltWintersFit(p *problem) {
	drawHoltWinters(p)
	p.variant |= givenState
}

func runHoltFit[F generic.Float](c *call[F]) {
	fast, h := c.holts(readOnly)
	mean := either(c, fast.Fit, h.Fit)(c.batch())
	c.outputs = [][]F{{F(mean)}, {F(h.Alpha), F(h.Beta), 0, F(h.Phi)}}
}

func runHoltWintersFit[F generic.Float](c *call[F]) {
	fast, h := c.holtWinters(readOnly)
	if len(c.x) == 0 { // an empty state is no state
		c.outputs = [][]F{{F(nan)}, make([]F, 4)}
		return
	}
	mean := either(c, fast.Fit, h.Fit)(c.batch())
	c.outputs = [][]F{{F(mean)}, {F(h.Alpha), F(h.Beta), F(h.Gamma), F(h.Phi)}}
}

func expectFit(p *problem) expectations {
	mean := oracle.Unspecified
	if p.ordinary() {
		var tracks []oracle.Track
		for lane := range p.count * p.dim {
			tracks = append(tracks, p.track(lane/p.dim, lane%p.dim))
		}
		mean = oracle.Arithmetic{}.Fit(tracks, p.settings[3] != 0)
	}
	return expectations{{mean}, slices.Repeat([]expectation{oracle.Unspecified}, 4)}
}
