package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// EMA is kernels.EMA or, given the Average and the Weight of one, the Smooth of a kernels.EMAStream.
func EMA[F view.Float](path isa.Path, dst []F, b *view.Batch[F], decay float64, start int, average, weight []float64) []F {
	e := exponential[F]{decay, start, average, weight, weight}
	if weight != nil && decay > 0 && areStreams(b) {
		return run(exponentialStreams[F]{e}, &job[F]{path: path, dst: dst, wholePanels: true}, b)
	}
	if weight != nil && !isOneStrip(b.Dim) {
		before := scratch.Float64.Get(len(weight))
		defer scratch.Float64.Put(before)
		e.weight = before.Values
		copy(e.weight, weight)
	}
	return run(e, &job[F]{path: path, dst: dst, averages: average}, b)
}

type exponential[F view.Float] struct {
	decay float64
	start int

	// These are nil without a stream. All the strips of an item read its weight, and the first writes endWeight,
	// so the two are the same slice only if there is one strip.
	average, weight, endWeight []float64
}

func (e exponential[F]) smoothPanel(p panel[F]) {
	if e.weight == nil || p.rows == 1 {
		e.advance(&p)
		return
	}
	var part panel[F]
	for row := 0; row < p.rows; row += part.rows {
		part.takeRows(&p, row, e.alike(&p, row))
		e.advance(&part)
	}
}

// alike counts the rows, from first on, that have the same weight behind them both before and after their steps, or that have no steps.
func (e *exponential[F]) alike(p *panel[F], first int) int {
	weights := e.weight[p.item:][first:p.rows]
	weight, steps := weights[0], p.stepsOf(first)
	grows := p.runs != nil && weight < 1 && (weight > 0 || e.start == check.Debiased)
	for i, w := range weights {
		if (w != weight || grows && p.stepsOf(first+i) != steps) && p.stepsOf(first+i) > 0 {
			return i
		}
	}
	return len(weights)
}

// advance moves rows that are alike through their steps.
func (e *exponential[F]) advance(p *panel[F]) {
	weight := 1.0
	switch {
	case e.decay == 0, p.span == 1 && e.weight == nil && (e.start == check.FromFirst || e.start == check.Debiased):
		e.copyValues(p)
	case p.span == 1 && p.rows > 1 && p.runs == nil && p.channels == p.dim:
		weight = e.smoothOneStep(p)
	default:
		weight = e.smooth(p, p.item*p.dim+p.channel)
	}
	if e.weight == nil || p.channel > 0 || weight == 1 && e.weight[p.item] == 1 {
		return
	}
	for row := range p.rows {
		if p.stepsOf(row) > 0 {
			e.endWeight[p.item+row] = weight
		}
	}
}

// copyValues is all that a decay of 0 does, and the first step of an average that has no bias.
func (e *exponential[F]) copyValues(p *panel[F]) {
	p.copyValues()
	var one panel[F]
	for row := 0; row < p.rows && e.average != nil; row++ {
		if one.takeRow(p, row) {
			for c, v := range one.x[(one.steps-1)*p.dim:][:p.channels] {
				e.average[one.item*p.dim+p.channel+c] = float64(v)
			}
		}
	}
}

// smoothOneStep takes the only step of several rows as the channels of one. The bits are the same either way.
func (e *exponential[F]) smoothOneStep(p *panel[F]) (weight float64) {
	flat, size := *p, p.rows*p.dim
	flat.rows, flat.dim = 1, size
	for at := 0; at < size; at += tileSize {
		flat.dst, flat.x, flat.channels = p.dst[at:], p.x[at:], min(tileSize, size-at)
		weight = e.smooth(&flat, p.item*p.dim+at)
	}
	return weight
}

// leastDecay stands in for smaller ones, whose powers would underflow and turn an infinity into NaN.
const leastDecay = 0x1p-100

// shares are the weights of the old average and of the new value.
func (e *exponential[F]) shares() (decay, rate float64) {
	if e.decay < leastDecay {
		return leastDecay, 1
	}
	return e.decay, 1 - e.decay
}

// fullWeight is so near 1 that debiasing no longer shows in an F.
func fullWeight[F view.Float]() float64 {
	if arith.Is64[F]() {
		return 1 - 0x1p-48
	}
	return 1 - 0x1p-36
}

// smooth runs the loop over a strip whose averages start at an index, and returns the weight behind the last ones.
func (e *exponential[F]) smooth(p *panel[F], firstAverage int) float64 {
	var args loop.EMA
	args.Decay, args.Rate = e.shares()
	args.Slow, args.Origin, args.Weight = loop.IsSlow(e.decay), loop.FromZero, 1
	switch {
	case e.weight != nil && e.weight[p.item] > 0:
		args.Origin, args.Weight = loop.FromAverage, e.weight[p.item]
	case e.start == check.FromFirst:
		args.Origin = loop.FromFirst
	case e.start == check.Debiased:
		args.Weight = 0
	}
	p.eachTile(&args.Tile, p.tileSteps(), func(row, step int) {
		if step == 0 {
			args.EndWeight = args.Weight
		}
		if e.average != nil {
			args.Average = &e.average[firstAverage+row*p.dim]
		}
		args.Debias = args.EndWeight < 1
		if wavg.On(p.pathFor(loop.ScanDim)).DecayingMean(&args); args.EndWeight > fullWeight[F]() {
			args.EndWeight = 1
		}
	})
	return args.EndWeight
}
