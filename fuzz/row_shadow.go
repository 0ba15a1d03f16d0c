package main

import (
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

const (
	debiased = 1 << iota
	compensated
	warmedUp
)

// drawShadow takes x for the first parameters, and tensors for those of each later step.
func drawShadow(p *problem) {
	p.coefficient, p.variant = p.decay(), p.random.IntN(8)
	p.drawCuts(len(p.x))
	for range p.random.IntN(4) {
		p.tensors = append(p.tensors, p.drawBeside(len(p.x)))
	}
}

func warmup(step int) float64 { return float64(1+step) / float64(10+step) }

// runShadow gives the averages as read, the parameters while swapped, and the parameters swapped back.
func runShadow[F generic.Float](c *call[F]) {
	cfg := kernels.ShadowConfig{Decay: c.coefficient, Debias: c.variant&debiased != 0, Compensated: c.variant&compensated != 0}
	if c.variant&warmedUp != 0 {
		cfg.Warmup = warmup
	}
	if cfg.Decay == 0 { // only a warm-up can ask for copies
		cfg.Decay, cfg.Warmup = 0.5, func(int) float64 { return 0 }
	}
	var params [][]float32
	for lo, hi := range c.pieces {
		params = append(params, place(c.memory, convert[float32](c.x[lo:hi]), written))
	}
	shadow := kernels.NewShadow(params, cfg)
	for _, next := range c.tensors {
		for _, param := range params {
			next = next[copy(param, convert[float32](next[:len(param)])):]
		}
		shadow.Update()
	}
	var averages []float32
	for i, param := range params {
		averages = append(averages, shadow.Average(place(c.memory, make([]float32, len(param)), written), i)...)
	}
	c.returned(convert[F](averages))
	for range 2 {
		shadow.Swap()
		c.outputs = append(c.outputs, convert[F](slices.Concat(params...)))
	}
}

func expectShadow(p *problem) expectations {
	decays := slices.Repeat([]float64{p.coefficient}, len(p.tensors))
	if p.variant&warmedUp != 0 {
		for step := range decays {
			decays[step] = min(p.coefficient, warmup(step+1))
		}
	}
	live := make([]expectation, len(p.x))
	averages := p.eachElement(func(i int) expectation {
		history := []float64{p.x[i]}
		for _, params := range p.tensors {
			history = append(history, params[i])
		}
		live[i] = oracle.Exactly(history[len(history)-1])
		return p.Shadow(history, decays, p.variant&debiased != 0)
	})
	return expectations{averages, averages, live}
}
