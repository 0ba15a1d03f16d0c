package main

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

func drawStored(p *problem) {
	p.view = view{stored: storedType(p.random.IntN(int(storedTypes))), asBytes: p.oneIn(2)}
	p.inPlace = false
	p.roundToStored()
}

func expectWiden(p *problem) expectations {
	return expectations{p.eachElement(func(i int) expectation { return oracle.Exactly(p.x[i]) })}
}

func runWiden[F generic.Float](c *call[F]) {
	c.returned(either(c, kernels.Widen, generic.Widen[F])(c.mapped(), c.store(c.x, nil, c.view.stored)))
}

// drawTies puts many values on or beside the middle between two of a 16-bit type.
func drawTies(format oracle.Format) func(*problem) {
	return func(p *problem) {
		middle := uint32(1) << (22 - format.MantissaBits)
		x := convert[float32](p.x)
		for i, v := range x {
			if p.oneIn(4) {
				x[i] = math.Float32frombits(math.Float32bits(v)&^(2*middle-1) + middle - 1 + uint32(p.random.IntN(3)))
			}
		}
		p.x = convert[float64](x)
	}
}

func expectNarrowed(format oracle.Format) func(*problem) expectations {
	return func(p *problem) expectations {
		return expectations{p.eachElement(func(i int) expectation { return oracle.Exactly(format.Nearest(p.x[i])) })}
	}
}

func runNarrowing[F generic.Float](format oracle.Format, ofKernels func([]uint16, []float32) []uint16, ofGeneric func([]uint16, []F) []uint16) func(*call[F]) {
	return func(c *call[F]) {
		values := make([]F, len(c.x))
		for i, bits := range either(c, ofKernels, ofGeneric)(place(c.memory, make([]uint16, len(c.x)), written), c.values()) {
			values[i] = F(format.Value(bits))
		}
		c.returned(values)
	}
}
