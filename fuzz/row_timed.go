package main

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// drawTimedEMA puts each step's ticks in side, unless the times are nil. The settings are the length of a tick, and the time of tick 0.
func drawTimedEMA(p *problem) {
	tick := anyOf(p, 1, 1, 1e9, 0x1p36)
	p.variant, p.settings = int(anyOf(p, oracle.FromFirst, oracle.Debiased)), []float64{tick, anyOf(p, 0, 1.7e18, -0x1p62)}
	p.coefficient = choose(p, p.magnitude(-8, 20), 4, 1, 100, 0.01, 1e7, 1e-300, 1e200)
	if p.oneIn(3) {
		return
	}
	p.coefficient *= tick
	p.side = make([]float64, p.count*p.length)
	longest, now := anyOf(p, 2, 5, 100), 0
	for i := range p.side {
		if i%p.length == 0 {
			now = p.random.IntN(1000)
		}
		now += p.random.IntN(longest)
		p.side[i] = float64(now)
	}
}

func drawTimedEMAStream(p *problem) {
	drawTimedEMA(p)
	p.drawCuts(p.length)
}

// timeOf is 0 for ticks that a mask has spoiled.
func (p *problem) timeOf(ticks float64) int64 {
	if !(0 <= ticks && ticks < 1<<26) {
		return 0
	}
	return int64(p.settings[1]) + int64(ticks)*int64(p.settings[0])
}

func (c *call[F]) times() []int64 {
	if c.side == nil {
		return nil
	}
	times := []int64{}
	for _, ticks := range c.input(c.side) {
		times = append(times, c.timeOf(float64(ticks)))
	}
	return place(c.memory, times, readOnly)
}

func expectTimedEMA(p *problem) expectations {
	return eachSeries(func(l column) []expectation {
		times := make([]int64, len(l.at))
		for j, step := range l.at {
			if times[j] = int64(step); p.side != nil {
				times[j] = p.timeOf(p.side[l.item*p.length+step])
			}
		}
		return l.TimedEMA(l.x, times, l.coefficient, oracle.Start(l.variant))
	})(p)
}

func runTimedEMAStream[F generic.Float](c *call[F]) {
	plain := generic.TimedEMAStream[F]{HalfLife: c.coefficient, Start: starts[c.variant]}
	smooth := eitherType(c, (*kernels.TimedEMAStream)(&plain).Smooth, (*f64.TimedEMAStream)(&plain).Smooth, plain.Smooth)
	c.streamCalls(func(chunk *call[F]) []F { return smooth(chunk.mapped(), chunk.batch(), chunk.times()) })
}
