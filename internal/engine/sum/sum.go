// Package sum is the weighted sum along Len, which serves Mean, Sum, WeightedMean, WeightedSum, PositionMean and SoftmaxPool.
//
// The kept rows of an item are a run, which gets its weights and its divisor (weights.go). One call of a loop folds and
// finishes many runs, straight into dst. A call of one run needs nothing more (single.go).
//
// In any other, a worker takes a few items at a time (worker.go, runs.go, fold.go). An item too long for one run is carried in float64 (long.go),
// and one whose results are not all finite is added up again in float64 (rare.go). Items of a few looked-up rows need no runs (bags.go).
package sum

import (
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

type batch = view.Batch[float32]

// A Formula says how to weigh the kept positions of an item, and whether to divide by the total weight.
type Formula struct {
	Weighting   Weighting
	Side        []float32 // the weights or the scores, one for each position
	Temperature float64   // of the scores
	Undivided   bool
	InPlace     bool // dst is one of the slices that make the batch
	Serial      bool // use no other goroutine, as the caller is already one of several
}

// A Weighting is a source of weights.
type Weighting uint8

// The weightings.
const (
	Uniform   Weighting = iota
	ByWeights           // those in Side
	ByRank              // 1, 2, 3 and so on
	ByScores            // the softmax of those in Side
)

// Sum is kernels.Sum on a SIMD path.
func Sum(path isa.Path, dst []float32, b *batch) []float32 {
	if isNarrow(b) {
		return pool.Sum(path, dst, b, nil)
	}
	return Pool(path, dst, b, &Formula{Undivided: true})
}

// Mean is kernels.Mean on a SIMD path.
func Mean(path isa.Path, dst []float32, b *batch) []float32 {
	if isNarrow(b) {
		return pool.Mean(path, dst, b, nil)
	}
	return Pool(path, dst, b, &Formula{})
}

// WeightedSum is kernels.WeightedSum on a SIMD path.
func WeightedSum(path isa.Path, dst []float32, b *batch, weights []float32) []float32 {
	if isNarrow(b) {
		return pool.Sum(path, dst, b, weights)
	}
	return Pool(path, dst, b, &Formula{Weighting: weightingOf(weights), Side: weights, Undivided: true})
}

// WeightedMean is kernels.WeightedMean on a SIMD path.
func WeightedMean(path isa.Path, dst []float32, b *batch, weights []float32) []float32 {
	if isNarrow(b) {
		return pool.Mean(path, dst, b, weights)
	}
	return Pool(path, dst, b, &Formula{Weighting: weightingOf(weights), Side: weights})
}

// MeanOf is kernels.MeanOf on a SIMD path, with the vectors as a batch.
func MeanOf(path isa.Path, dst []float32, vectors *batch, weights []float32, inPlace bool) []float32 {
	return Pool(path, dst, vectors, &Formula{Weighting: weightingOf(weights), Side: weights, InPlace: inPlace})
}

func weightingOf(weights []float32) Weighting {
	if weights == nil {
		return Uniform
	}
	return ByWeights
}

// PositionMean is kernels.PositionMean on a SIMD path.
func PositionMean(path isa.Path, dst []float32, b *batch) []float32 {
	if isNarrow(b) {
		return pool.PositionMean(path, dst, b)
	}
	return Pool(path, dst, b, &Formula{Weighting: ByRank})
}

// SoftmaxPool is kernels.SoftmaxPool on a SIMD path.
func SoftmaxPool(path isa.Path, dst []float32, b *batch, scores []float32, temperature float64) []float32 {
	return Pool(path, dst, b, &Formula{Weighting: ByScores, Side: scores, Temperature: temperature})
}

// isNarrow reports whether the batch is rows of one channel, along which package pool fills the lanes.
func isNarrow(b *batch) bool { return b.Dim == 1 && b.Source() <= view.InValues }

// Pool sets dst, Count×Dim, to the formula's result for each item of a batch that is already checked.
func Pool(path isa.Path, dst []float32, b *batch, f *Formula) []float32 {
	if len(dst) > 0 && !f.single(path, dst, b) {
		f.inGroups(path, dst, b)
	}
	return dst
}
