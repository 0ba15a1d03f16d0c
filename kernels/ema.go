package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

// Start says how an exponential moving average begins. It prints as the name of its constant.
type Start = generic.Start

// The starts. Their values are part of a stored [EMAStream].
const (
	FromFirst = generic.FromFirst // the zero value: the first output is the first value, as in pandas with adjust=False
	FromZero  = generic.FromZero  // the average before the first step is 0
	Debiased  = generic.Debiased  // FromZero divided by 1−decayᵗ, as in pandas with adjust=True
)

// EMA writes the exponential moving average along Len:
//
//	yₜ = decay·yₜ₋₁ + (1−decay)·xₜ
//
// decay, in [0, 1), weights the old average: it is 1 minus pandas' alpha. Decay 0 copies.
// dst has the shape of Data, and may be Data. A masked step is a missing one, as with pandas' ignore_na=True:
// nothing decays, and its output repeats the previous, or is 0 before the first kept step.
// Unless decay is 0, a NaN or an infinity stays in its channel's later outputs.
//
// The error is at most 2e-6 × the largest |x| so far, at any length and decay.
// For a series that arrives in pieces, use [EMAStream].
func EMA(dst []float32, b Batch, decay float64, start Start) []float32 {
	dst = check.EMA("kernels.EMA", dst, viewOf(&b), decay, int(start))
	(&exponential{decay: decay, start: start}).run(dst, &b)
	return dst
}

// EMAStream is an [EMA] that goes on from one batch to the next: a series cut into chunks of any size gives
// the result of one call, within EMA's bound.
//
// Set Decay and Start, and leave the rest zero; or set Average too, to go on from a known value. Decay may change between calls.
// The fields are the whole state, so encoding/gob saves and restores it. One goroutine may use it at a time.
type EMAStream struct {
	Decay float64 // weight of the old average, in [0, 1)
	Start Start

	Count, Dim int       // the shape of every batch; taken from the first when zero
	Average    []float64 // Count×Dim: the latest output
	Weight     []float64 // Count: 0 before an item's first kept step, then 1, or 1−decayᵗ when Debiased; empty beside a given Average means 1
}

// Smooth writes the average at each step of b, and updates the state in place. dst has the shape of Data, and may be Data.
// It panics, changing nothing, if b's Count or Dim is not the stream's, or if the state does not fit them.
func (s *EMAStream) Smooth(dst []float32, b Batch) []float32 {
	dst = check.EMAStreamSteps("kernels.EMAStream.Smooth", dst, viewOf(&b), (*check.EMAStream[Start])(s))
	(&exponential{s.Decay, s.Start, s.Average, s.Weight}).run(dst, &b)
	return dst
}

// exponential is EMA or, with a state, EMAStream.
type exponential struct {
	decay           float64
	start           Start
	average, weight []float64
}

func (e *exponential) run(dst []float32, b *Batch) {
	var s stretch
	if s.takeLone(dst, b) && e.decay > 0 {
		e.setWeight(&s, e.smooth(&s))
		return
	}
	var c seriesCall
	switch {
	case !c.start(s.path, dst, b):
	case c.splitsItems():
		shared := *e
		c.splitItems(1, shared.items)
	default:
		e.items(&c)
	}
}

func (e *exponential) items(c *seriesCall) {
	var s stretch
	count, dim := c.b.Count, c.b.Dim
	switch {
	case !c.path.SIMD() || e.decay == 0: // decay 0 only copies
		if e.average == nil {
			generic.EMA(c.dst, c.b, e.decay, e.start)
			return
		}
		stream := generic.EMAStream[float32]{
			Decay: e.decay, Start: e.start,
			Average: e.average[c.firstItem*dim:][:count*dim], Weight: e.weight[c.firstItem:][:count],
		}
		stream.Smooth(c.dst, c.b)
	case mask.KeepsAll(c.b.Mask):
		for item := 0; item < count; item += s.rows {
			c.rows(&s, item, e.alike(c.firstItem+item, count-item))
			e.advance(&s)
		}
	default:
		kept := keptStretches{averages: e.average}
		for kept.next(c, &s) {
			e.advance(&s)
		}
	}
}

// alike counts the items, from first on and at most n, that have the same weight behind them.
func (e *exponential) alike(first, n int) int {
	if e.weight != nil {
		for i, w := range e.weight[first:][:n] {
			if w != e.weight[first] {
				return i
			}
		}
	}
	return n
}

// advance moves items that are alike through a stretch.
func (e *exponential) advance(s *stretch) {
	var weight float64
	switch {
	case s.steps == 1 && s.rows > 1:
		weight = e.smoothOneStep(s)
	case s.sharesChannels():
		shared, end := *e, new(float64)
		s.splitChannels(func(strip stretch) {
			if w := shared.smooth(&strip); strip.channel == 0 {
				*end = w
			}
		})
		weight = *end
	case s.channels > tileChannels:
		s.eachStrip(0, s.channels, func(strip stretch) { weight = e.smooth(&strip) })
	default:
		weight = e.smooth(s)
	}
	e.setWeight(s, weight)
}

func (e *exponential) setWeight(s *stretch, weight float64) {
	if e.weight != nil {
		for i := range s.rows {
			e.weight[s.item+i] = weight
		}
	}
}

// smoothOneStep takes the only step of several items as channels. The bits are the same either way.
func (e *exponential) smoothOneStep(s *stretch) (weight float64) {
	flat, own := *s, *e
	flat.rows, flat.item, flat.channels, flat.dim = 1, 0, s.rows*s.dim, s.rows*s.dim
	if e.average != nil {
		own.average, own.weight = e.average[s.item*s.dim:], e.weight[s.item:]
	}
	flat.eachStrip(0, flat.channels, func(strip stretch) { weight = own.smooth(&strip) })
	return weight
}

const (
	// leastDecay stands in for smaller ones, whose powers would underflow and turn an infinity into NaN.
	leastDecay = 0x1p-100
	// fullWeight is so near 1 that debiasing changes nothing any more.
	fullWeight = 1 - 0x1p-36
)

// smooth runs the loop over a stretch, tile by tile, and returns the weight behind its last averages.
func (e *exponential) smooth(s *stretch) float64 {
	var args loop.EMA
	if args.Decay, args.Rate = e.decay, 1-e.decay; e.decay < leastDecay {
		args.Decay = leastDecay
	}
	origin, weight := loop.FromZero, 1.0
	switch {
	case e.weight != nil && e.weight[s.item] > 0:
		origin, weight = loop.FromAverage, e.weight[s.item]
	case e.start == FromFirst:
		origin = loop.FromFirst
	case e.start == Debiased:
		weight = 0
	}
	rows, steps := s.tileShape()
	if e.average == nil && steps < s.steps {
		average := scratch.Float64.Get(s.channels)
		defer scratch.Float64.Put(average)
		args.Average = &average.Values[0]
	}
	for row := 0; row < s.rows; row += rows {
		if e.average != nil {
			args.Average = &e.average[(s.item+row)*s.dim+s.channel]
		}
		args.Origin, args.Weight = origin, weight
		for step := 0; step < s.steps; step += steps {
			s.tile(&args.Tile, row, rows, step, steps)
			args.Debias, args.EndWeight = args.Weight < 1, 1
			wavg.DecayingMean(s.path, &args)
			if args.Origin, args.Weight = loop.FromAverage, args.EndWeight; args.Weight > fullWeight {
				args.Weight = 1
			}
		}
	}
	return args.Weight
}
