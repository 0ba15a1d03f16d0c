// Package gradient has the backward passes of WeightedMean, SoftmaxPool and GeM.
package gradient

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	// mostPositions is how many shares one call of a loop takes.
	mostPositions = 1 << 12
	// mostChannels is the widest piece of a row that one call of a loop takes.
	mostChannels = 1 << 11
	// dominated is the total of a softmax below which one position has nearly all the weight.
	dominated = 1 + 0x1p-20
)

// Shares are the weights of one item's positions in float64, since a gradient by them is a small difference of large sums.
// The mean is Σ share·x / Total, and a position whose share is 0 is skipped.
type Shares struct {
	Values []float64
	Total  float64 // 0 if the item keeps nothing, and NaN if its mean is
}

// weightShares takes weights as they are. room has their length.
func weightShares(path isa.Path, room []float64, given []float32) Shares {
	var total, gross float64
	for i := 0; i < len(room); i += mostPositions {
		args := loop.WeightShares{Shares: &room[i], Weights: &given[i], N: min(mostPositions, len(room)-i)}
		wavg.On(path).WeightShares(&args)
		total, gross = total+args.Sum, gross+args.Gross
	}
	switch {
	case !(gross <= math.MaxFloat64):
		total = math.NaN()
	case weights.Cancels(total, gross):
		var unrounded exact.Total
		unrounded.Add(given)
		total = unrounded.Float64()
	}
	return Shares{room, total}
}

// SoftmaxShares is exp((score − the largest)/temperature). room has the length of scores.
func SoftmaxShares(path isa.Path, room []float64, scores []float32, temperature float64) Shares {
	top := weights.Top(path, scores, weights.NoTop)
	shares := sharesBelow(path, room, scores, top, temperature)
	if top > math.MaxFloat32 && math.IsNaN(shares.Total) { // beside a NaN, +Inf beats no score
		return sharesBelow(path, room, scores, math.MaxFloat32, temperature)
	}
	return shares
}

// sharesBelow is SoftmaxShares from a given top score.
func sharesBelow(path isa.Path, room []float64, scores []float32, top float32, temperature float64) Shares {
	shares, args := Shares{Values: room}, loop.ScoreShares{Top: float64(top), Scale: weights.Rate(temperature)}
	for i := 0; i < len(room); i += mostPositions {
		args.Shares, args.Scores, args.N = &room[i], &scores[i], min(mostPositions, len(room)-i)
		wavg.On(path).ScoreShares(&args)
		shares.Total += args.Sum
	}
	return shares
}

// ScoreGradients takes each position's x·dy, its dot. It sets dst to share·(dot − the mean dot)/(Total·temperature), and overwrites dots.
func (s Shares) ScoreGradients(path isa.Path, dst []float32, dots []float64, temperature float64) {
	mean := s.centre(path, dots, 0)
	if s.Total < dominated { // the top position is then nearer to the mean than the rounding of that mean
		mean = s.centre(path, dots, mean)
	}
	s.gradients(path, dst, dots, loop.ShareGradients{Origin: mean, Factor: weights.Rate(temperature) / math.Log2E / s.Total, OfScores: true})
}

// weightGradients sets dst to (dot − the mean dot)/Total.
func (s Shares) weightGradients(path isa.Path, dst []float32, dots []float64) {
	s.gradients(path, dst, dots, loop.ShareGradients{Origin: s.centre(path, dots, 0), Factor: 1 / s.Total})
}

// centre subtracts origin from dots, and returns their weighted mean.
func (s Shares) centre(path isa.Path, dots []float64, origin float64) (mean float64) {
	for i := 0; i < len(dots); i += mostPositions {
		args := loop.CentreDots{Dots: &dots[i], Shares: &s.Values[i], N: min(mostPositions, len(dots)-i), Origin: origin}
		wavg.On(path).CentreDots(&args)
		mean += args.Sum
	}
	return mean / s.Total
}

func (s Shares) gradients(path isa.Path, dst []float32, dots []float64, args loop.ShareGradients) {
	for i := 0; i < len(dots); i += mostPositions {
		args.Dst, args.Dots, args.Shares, args.N = &dst[i], &dots[i], &s.Values[i], min(mostPositions, len(dots)-i)
		wavg.On(path).ShareGradients(&args)
	}
}

// Spread writes dy·share/Total for positions lo to hi, into rows of dst that are stride apart.
func (s Shares) Spread(path isa.Path, dst []float32, stride, lo, hi int, dy []float32) {
	for channel := 0; channel < len(dy); channel += mostChannels {
		args := loop.Outer{V: &dy[channel], Dim: min(mostChannels, len(dy)-channel), Stride: stride, Factor: 1 / s.Total}
		for i, step := lo, rowsInCall(args.Dim); i < hi; i += step {
			args.Dst, args.Shares, args.Rows = &dst[(i-lo)*stride+channel], &s.Values[i], min(step, hi-i)
			wavg.On(path).Outer(&args)
		}
	}
}

// Dots sets dots to x·dy for as many positions of b, from first on. What a masked position gets is arbitrary.
func Dots(path isa.Path, dots []float64, b *view.Batch[float32], first int, dy []float32) {
	view.Clear(dots)
	x, stride, inPlace := b.Strided()
	if !inPlace {
		block := scratch.Float32.Get(4 * mostChannels)
		defer scratch.Float32.Put(block)
		x = block.Values
	}
	for channel := 0; channel < len(dy); channel += mostChannels {
		args := loop.RowDots{V: &dy[channel], Dim: min(mostChannels, len(dy)-channel), Stride: stride}
		for i, step := 0, rowsInCall(args.Dim); i < len(dots); i += step {
			args.Dots, args.Rows = &dots[i], min(step, len(dots)-i)
			if inPlace {
				args.X = &x[(first+i)*stride+channel]
			} else {
				read.Positions(path, x[:args.Rows*args.Dim], b, first+i, first+i+args.Rows, channel, args.Dim)
				args.X, args.Stride = &x[0], args.Dim
			}
			wavg.On(path).RowDots(&args)
		}
	}
}

// rowsInCall is how many rows of so many channels fill the first cache: a multiple of the four that share their loads.
func rowsInCall(channels int) int { return mostChannels / max(channels, 4) * 4 }
