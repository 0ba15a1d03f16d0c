// Package sum is the weighted sum along Len.
package sum

import (
	"github.com/wavg/wavg/internal/engine/legacy"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// Sum is kernels.Sum on a SIMD path.
func Sum(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.Sum(s.Outputs(dst), s.Batch) })
}

// Mean is kernels.Mean on a SIMD path.
func Mean(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.Mean(s.Outputs(dst), s.Batch) })
}

// WeightedMean is kernels.WeightedMean on a SIMD path.
func WeightedMean(path isa.Path, dst []float32, b *view.Batch[float32], weights []float32) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.WeightedMean(s.Outputs(dst), s.Batch, s.Positions(weights, 1)) })
}

// PositionMean is kernels.PositionMean on a SIMD path.
func PositionMean(path isa.Path, dst []float32, b *view.Batch[float32]) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.PositionMean(s.Outputs(dst), s.Batch) })
}

// SoftmaxPool is kernels.SoftmaxPool on a SIMD path.
func SoftmaxPool(path isa.Path, dst []float32, b *view.Batch[float32], scores []float32, temperature float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.SoftmaxPool(s.Outputs(dst), s.Batch, s.Positions(scores, 1), temperature) })
}
