package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// The values of kernels.Start that need telling apart.
const fromFirst, debiased = 0, 2

// EMA is kernels.EMA or, given the Average and the Weight of one, the Smooth of a kernels.EMAStream.
func EMA(path isa.Path, dst []float32, b *batch, decay float64, start int, average, weight []float64) []float32 {
	var e exponential
	e.decay, e.start, e.average, e.weight = decay, start, average, weight
	switch p := new(panel); {
	case !p.takeLone(path, dst, b):
		run(e, path, dst, b, laneCost, 1)
	case !mask.KeepsAll(p.mask):
		e.advanceKept(p)
	case decay > 0:
		e.setWeight(p, e.smooth(p))
	default:
		e.advance(p)
	}
	return dst
}

type exponential struct {
	decay           float64
	start           int
	average, weight []float64 // nil without a stream
}

func (e exponential) smoothPanel(p panel) {
	unmasked := mask.KeepsAll(p.mask)
	switch {
	case e.decay > 0 && e.weight != nil && p.areStreams() && (p.dim == 1 || !unmasked || e.alike(&p, 0) < p.rows):
		e.stepStreams(&p)
	case unmasked:
		e.advanceAll(&p)
	default:
		e.advanceKept(&p)
	}
}

func (e *exponential) advanceKept(p *panel) {
	var packed panel
	for k := (&packer{averages: e.average}); k.next(p, &packed); {
		e.advanceAll(&packed)
	}
}

// advanceAll takes together the rows that are alike.
func (e *exponential) advanceAll(p *panel) {
	if e.weight == nil || p.rows == 1 {
		e.advance(p)
		return
	}
	var part panel
	for row := 0; row < p.rows; row += part.rows {
		part.takeRows(p, row, e.alike(p, row))
		e.advance(&part)
	}
}

// copyValues is all that a decay of 0 does.
func (e *exponential) copyValues(p *panel) {
	view.Copy(p.dst[:p.size()], p.x[:p.size()])
	var one panel
	for row := 0; row < p.rows && e.average != nil; row++ {
		if one.takeRow(p, row) {
			for c, v := range one.x[one.size()-p.dim:][:p.dim] {
				e.average[one.item*p.dim+c] = float64(v)
			}
		}
	}
}

// alike counts the rows, from first on, that have the same weight behind them both before and after their steps, or that have no steps.
func (e *exponential) alike(p *panel, first int) int {
	weights := e.weight[p.item:][first:p.rows]
	weight, steps := weights[0], p.stepsOf(first)
	grows := p.runs != nil && weight < 1 && (weight > 0 || e.start == debiased)
	for i, w := range weights {
		if (w != weight || grows && p.stepsOf(first+i) != steps) && p.stepsOf(first+i) > 0 {
			return i
		}
	}
	return len(weights)
}

// advance moves items that are alike through a panel.
func (e *exponential) advance(p *panel) {
	var weight float64
	switch {
	case e.decay == 0:
		e.copyValues(p)
		weight = 1
	case p.steps == 1 && p.rows > 1 && p.runs == nil:
		weight = e.smoothOneStep(p)
	case p.sharesChannels():
		shared, end := *e, new(float64)
		p.shareChannels(func(strip panel) {
			if w := shared.smooth(&strip); strip.channel == 0 {
				*end = w
			}
		})
		weight = *end
	case p.channels > tileChannels:
		p.eachStrip(0, p.channels, func(strip panel) { weight = e.smooth(&strip) })
	default:
		weight = e.smooth(p)
	}
	e.setWeight(p, weight)
}

func (e *exponential) setWeight(p *panel, weight float64) {
	if e.weight == nil || weight == 1 && e.weight[p.item] == 1 {
		return
	}
	for row := range p.rows {
		if p.stepsOf(row) > 0 {
			e.weight[p.item+row] = weight
		}
	}
}

// smoothOneStep takes the only step of several items as channels. The bits are the same either way.
func (e *exponential) smoothOneStep(p *panel) (weight float64) {
	flat, own := *p, *e
	flat.rows, flat.item, flat.channels, flat.dim = 1, 0, p.rows*p.dim, p.rows*p.dim
	if e.average != nil {
		own.average, own.weight = e.average[p.item*p.dim:], e.weight[p.item:]
	}
	flat.eachStrip(0, flat.channels, func(strip panel) { weight = own.smooth(&strip) })
	return weight
}

// leastDecay stands in for smaller ones, whose powers would underflow and turn an infinity into NaN.
const leastDecay = 0x1p-100

// shares are those of the old average and of the new value.
func (e *exponential) shares() (decay, rate float64) {
	if e.decay < leastDecay {
		return leastDecay, 1
	}
	return e.decay, 1 - e.decay
}

// smooth runs the loop over a panel, and returns the weight behind its last averages.
func (e *exponential) smooth(p *panel) float64 {
	var args loop.EMA
	args.Decay, args.Rate = e.shares()
	args.Origin, args.Weight = loop.FromZero, 1
	switch {
	case e.weight != nil && e.weight[p.item] > 0:
		args.Origin, args.Weight = loop.FromAverage, e.weight[p.item]
	case e.start == fromFirst:
		args.Origin = loop.FromFirst
	case e.start == debiased:
		args.Weight = 0
	}
	if !p.isOneTile() {
		return e.smoothTiles(p, &args)
	}
	if p.whole(&args.Tile); e.average != nil {
		args.Average = &e.average[p.item*p.dim+p.channel]
	}
	return decayingMean(p, &args)
}

func (e *exponential) smoothTiles(p *panel, args *loop.EMA) float64 {
	origin, weight := args.Origin, args.Weight
	rows, steps := p.tileShape()
	if e.average == nil && steps < p.steps {
		average := scratch.Float64.Get(p.channels)
		defer scratch.Float64.Put(average)
		args.Average = &average.Values[0]
	}
	for row := 0; row < p.rows; row += rows {
		if e.average != nil {
			args.Average = &e.average[(p.item+row)*p.dim+p.channel]
		}
		args.Origin, args.Weight = origin, weight
		for step := 0; step < p.steps; step += steps {
			p.tile(&args.Tile, row, rows, step, steps)
			args.Weight = decayingMean(p, args)
			args.Origin = loop.FromAverage
		}
	}
	return args.Weight
}

// decayingMean calls the loop, and returns the weight at which it ends.
func decayingMean(p *panel, args *loop.EMA) float64 {
	args.Debias, args.EndWeight = args.Weight < 1, 1
	if wavg.On(p.pathFor(loop.ScanDim)).DecayingMean(args); args.EndWeight > loop.FullWeight {
		return 1
	}
	return args.EndWeight
}
