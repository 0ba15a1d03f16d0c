// Package sum is the weighted sum along Len, which serves Mean, Sum, WeightedMean, WeightedSum, PositionMean and SoftmaxPool.
//
// One call of a loop adds up the runs of many items and divides them, straight into dst. It reads the rows as they are stored (rows.go).
// A call of one run needs nothing more (single.go). In any other, a worker takes a group of runs at a time (worker.go, group.go).
// An item too long for one run is carried in float64 (long.go), and items of a few looked-up rows need no runs (bags.go).
//
// A result that is not finite is rare, and the float64 engine works it out again. Weights that float32 cannot serve are sent there as NaN (divisor.go).
package sum

import (
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

type (
	batch  = view.Batch[float32]
	source = weights.Source
)

// A Formula says how to weigh the kept positions of an item, and whether to divide by the total weight.
type Formula struct {
	Weights   source
	Undivided bool // only for weights that are uniform or given
	InPlace   bool // the batch is made of slices, and dst is one of them
	Serial    bool // use no other goroutine, as the caller is already one of several
}

// Pool sets dst, Count×Dim, to the formula's result for each item of a batch that is already checked.
func Pool(path isa.Path, dst []float32, b *batch, f *Formula) []float32 {
	if len(dst) > 0 && !f.single(path, dst, b) {
		f.onWorkers(path, dst, b)
	}
	return dst
}

// Sum is kernels.WeightedSum on a SIMD path, or with nil weights kernels.Sum.
func Sum(path isa.Path, dst []float32, b *batch, given []float32) []float32 {
	if isOneChannel(b) {
		return pool.Sum(path, dst, b, given)
	}
	return Pool(path, dst, b, (&Formula{Undivided: true}).by(given))
}

// Mean is kernels.WeightedMean on a SIMD path, or with nil weights kernels.Mean.
func Mean(path isa.Path, dst []float32, b *batch, given []float32) []float32 {
	if isOneChannel(b) {
		return pool.Mean(path, dst, b, given)
	}
	return Pool(path, dst, b, new(Formula).by(given))
}

// MeanOf is kernels.MeanOf on a SIMD path, with the vectors as a batch.
func MeanOf(path isa.Path, dst []float32, vectors *batch, given []float32, inPlace bool) []float32 {
	return Pool(path, dst, vectors, (&Formula{InPlace: inPlace}).by(given))
}

// PositionMean is kernels.PositionMean on a SIMD path.
func PositionMean(path isa.Path, dst []float32, b *batch) []float32 {
	if isOneChannel(b) {
		return pool.PositionMean(path, dst, b)
	}
	return Pool(path, dst, b, &Formula{Weights: source{Kind: weights.Ranks}})
}

// SoftmaxPool is kernels.SoftmaxPool on a SIMD path.
func SoftmaxPool(path isa.Path, dst []float32, b *batch, scores []float32, temperature float64) []float32 {
	return Pool(path, dst, b, &Formula{Weights: source{Kind: weights.Scores, Values: scores, Temperature: temperature}})
}

// by gives f some weights, unless they are nil. It sets them in place, as copying a Source would add a tenth to a small call.
func (f *Formula) by(given []float32) *Formula {
	if given != nil {
		f.Weights.Kind, f.Weights.Values = weights.Given, given
	}
	return f
}

// isOneChannel reports whether the values are a plain series. Package pool fills the lanes with its positions.
func isOneChannel(b *batch) bool { return b.Dim == 1 && b.Source() <= view.InValues }

// inFloat64 is the same formula for the float64 engine.
func (f *Formula) inFloat64() f64.Formula[float32] {
	kind := f64.Mean
	switch {
	case f.Undivided:
		kind = f64.Sum
	case f.Weights.Kind == weights.Ranks:
		kind = f64.PositionMean
	case f.Weights.Kind == weights.Scores:
		kind = f64.SoftmaxPool
	}
	return f64.Formula[float32]{Kind: kind, Side: f.Weights.Values, Temperature: f.Weights.Temperature}
}
