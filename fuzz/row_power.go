package main

import (
	"math"
	"slices"
)

func whole(p float64) bool { return p >= 1 && p == math.Floor(p) }

func drawPower(p *problem) {
	other := anyOf(p, 1.0, -1.0) * anyOf(p, p.magnitude(-3, 3), p.magnitude(-30, 12), float64(p.random.IntN(70)))
	p.coefficient = choose(p, other, 2.5, 3, 0, -1, 2, 0.5, 1, 4, -2.5, 3e-6, 500, 20, -0.3, 1e-3, 7, inf, -inf,
		-300, 1.0001, 0.9999, 1e-300, -1e-40, 1e9+1, 1e300, -1e39, 8, 1.5, -2)
	if whole(p.coefficient) && p.oneIn(2) || p.oneIn(8) {
		return
	}
	dropSigns(p.x)
}

func drawWeightedPower(p *problem) {
	drawPower(p)
	p.side = p.weights(p.count * p.length)
	if !p.oneIn(8) {
		dropSigns(p.side)
	}
	p.skipSome(0, minusZero)
}

func drawGeM(p *problem) {
	x := slices.Clone(p.x)
	drawPower(p)
	p.x, p.settings = x, []float64{anyOf(p, 1e-6, 1e-6, 1e-6, 0, 1e-12, 0.3, 1e-30, 1e-44, 1e-60, 1e30)}
}

func powerMean(l column) expectation  { return l.PowerMean(l.x, l.w, l.coefficient) }
func gem(l column) expectation        { return l.GeM(l.x, l.coefficient, l.settings[0]) }
func lehmerMean(l column) expectation { return l.LehmerMean(l.x, l.coefficient) }
