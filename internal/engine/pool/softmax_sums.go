package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// SoftmaxMean is Σ softmax(x/T)·x for each channel.
//
//go:noinline
func SoftmaxMean(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64) []float32 {
	c, k := softening{splitTemperature(temperature), ofValues}, &softMean
	if isModerate(&c.temperature) {
		k = &moderateMean
	}
	return k.run(job{path: path, dst: dst, filler: leastValue}, b, c)
}

// SoftArgmax is Σ softmax(x/T)·position for each channel.
//
//go:noinline
func SoftArgmax(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64) []float32 {
	return softMean.run(job{path: path, dst: dst, filler: leastValue}, b, softening{splitTemperature(temperature), ofPositions})
}

// LogSumExp is T·log Σexp(x/T) for each channel, for a finite T.
//
//go:noinline
func LogSumExp(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64) []float32 {
	return logSumExp.run(job{path: path, dst: dst, filler: leastValue}, b, logarithm{softening{splitTemperature(temperature), ofNothing}, math.Abs(temperature) * math.Ln2})
}

// A softening is a temperature, and what the exponentials weigh.
type softening struct {
	temperature loop.Temperature
	of          subject
}

type subject int

const (
	ofNothing subject = iota
	ofValues
	ofPositions
)

var softMean = kernel[softening]{softTraits, func(t *tile, c softening) {
	s := t.startSoftSums(&c)
	s.gather(t)
	args := loop.Quotient{Results: t.toResults(), Sum: &s.sum, Weight: &s.weight}
	if wavg.On(t.path).Quotient(&args); args.Rare {
		s.settle(t)
	}
	t.deliver(t.dst)
}}

type logarithm struct {
	softening
	unit float64 // T·ln 2
}

var logSumExp = kernel[logarithm]{softTraits, func(t *tile, c logarithm) {
	s := t.startSoftSums(&c.softening)
	s.gather(t)
	args := loop.LogSum{Results: t.toResults(), Peak: s.exponents.Peak, Weight: &s.weight, Unit: c.unit}
	if wavg.On(t.path).LogSum(&args); args.Rare {
		s.careful = true
		s.gather(t)
		wavg.On(t.path).CarefulLogSum(&args)
	}
	t.deliver(t.dst)
}}

// softSums is Σe of the exponentials e, and Σe·x or Σe·position.
type softSums struct {
	weight, sum loop.Plane[float64]
	exponents   loop.Exponents
	of          subject
	careful     bool
}

// startSoftSums makes the first pass. A rare peak needs no care yet, as it makes NaN of its sums.
func (t *tile) startSoftSums(c *softening) *softSums {
	s := partialOf[softSums](t)
	s.of, s.careful = c.of, false
	t.findTops().exponents(t, &s.exponents, &c.temperature)
	return s
}

// gather folds the tile, and counts positions from the start of each item rather than of its run.
func (s *softSums) gather(t *tile) {
	fold(t, s)
	for i := 0; s.of == ofPositions && t.ragged && i < t.items; i++ {
		if lead := float64(t.lead(i)); lead != 0 {
			sums := s.sum[t.output(i, 0):][:t.channels]
			for channel, weight := range s.weight[t.output(i, 0):][:len(sums)] {
				sums[channel] += float64(lead * weight)
			}
		}
	}
}

// settle replaces the rare results with quotients of careful sums.
func (s *softSums) settle(t *tile) {
	s.careful = true
	s.gather(t)
	wavg.On(t.path).CarefulQuotient(&loop.Quotient{Results: t.toResults(), Sum: &s.sum, Weight: &s.weight})
}

func (s *softSums) fold(path isa.Path, k *loop.Block) {
	var args loop.SoftSums
	args.Block, args.Exponents, args.Weight, args.Sum = *k, s.exponents, &s.weight, &s.sum
	switch {
	case s.careful:
		if s.of == ofPositions {
			args.ByPosition = 1
		}
		wavg.On(path).CarefulSoftSums(&args)
	case s.of == ofValues:
		wavg.On(path).SoftValueSums(&args)
	case s.of == ofPositions:
		wavg.On(path).SoftPositionSums(&args)
	default:
		wavg.On(path).SoftTotals(&args)
	}
}

func (s *softSums) merge(other *softSums, from, n int) {
	mergeSum(&s.weight, &other.weight, from, n)
	if s.of != ofNothing {
		mergeSum(&s.sum, &other.sum, from, n)
	}
}
