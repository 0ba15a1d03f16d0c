package main

import (
	"math"

	"github.com/wavg/wavg/internal/draw"
)

// weights draws n of them, or none.
func (p *problem) weights(n int) []float64 {
	switch p.random.IntN(10) {
	case 0:
		return nil
	case 1, 2:
		return p.draw(constant, n)
	}
	return p.mostlyWithinReach(p.drawBeside(n))
}

// mostlyWithinReach usually raises the float64 weights that are less than 1e-300 of the largest, for which the bounds are looser.
func (p *problem) mostlyWithinReach(w []float64) []float64 {
	if p.precision == draw.Float32 || p.oneIn(4) {
		return w
	}
	least := 0.0
	for _, v := range w {
		if finite(v) {
			least = max(least, math.Abs(v)*0x1p-995)
		}
	}
	for i, v := range w {
		if v != 0 && math.Abs(v) < least {
			w[i] = math.Copysign(least*p.magnitude(0, 100), v)
		}
	}
	return w
}

// skipSome gives some positions a weight or score that skips them, and values that would show if it did not.
func (p *problem) skipSome(skipping ...float64) {
	if !p.oneIn(4) {
		return
	}
	for i := range p.side {
		if p.oneIn(4) {
			p.side[i] = anyOf(p, skipping...)
			fill(part(p.x, i, len(p.side)), anyOf(p, nan, inf, 0, -1))
		}
	}
}
