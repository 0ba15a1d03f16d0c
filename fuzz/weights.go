package main

import "github.com/wavg/wavg/internal/draw"

// weights draws n of them, or none.
func (p *problem) weights(n int) []float64 {
	switch p.random.IntN(10) {
	case 0:
		return nil
	case 1, 2:
		return p.draw(constant, n)
	}
	return p.sometimesFarApart(p.drawBeside(n))
}

// sometimesFarApart now and then moves float64 weights toward the two ends of the range, where no one scale holds them all.
func (p *problem) sometimesFarApart(w []float64) []float64 {
	if p.precision == draw.Float32 || !p.oneIn(6) {
		return w
	}
	heavy, light, rarity := p.magnitude(-100, 1000), p.magnitude(-1074, -600), anyOf(p, 2, len(w)+1)
	for i := range w {
		if w[i] = light * (1 + p.uniform()); p.oneIn(rarity) {
			w[i] = heavy * (1 + p.uniform())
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
