package pool

import (
	"github.com/wavg/wavg/internal/engine/legacy"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// PowerMean is kernels.PowerMean on a SIMD path.
func PowerMean(path isa.Path, dst []float32, b *view.Batch[float32], p float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.PowerMean(s.Outputs(dst), s.Batch, p) })
}

// WeightedPowerMean is kernels.WeightedPowerMean on a SIMD path.
func WeightedPowerMean(path isa.Path, dst []float32, b *view.Batch[float32], weights []float32, p float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.WeightedPowerMean(s.Outputs(dst), s.Batch, s.Positions(weights, 1), p) })
}

// GeM is kernels.GeM on a SIMD path.
func GeM(path isa.Path, dst []float32, b *view.Batch[float32], p, eps float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.GeM(s.Outputs(dst), s.Batch, p, eps) })
}

// LehmerMean is kernels.LehmerMean on a SIMD path.
func LehmerMean(path isa.Path, dst []float32, b *view.Batch[float32], p float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.LehmerMean(s.Outputs(dst), s.Batch, p) })
}

// Softmax is kernels.Softmax on a SIMD path.
func Softmax(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64) []float32 {
	b.ClearGaps(dst, b.Dim)
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.Softmax(s.Positions(dst, b.Dim), s.Batch, temperature) })
}

// SoftmaxMean is kernels.SoftmaxMean on a SIMD path.
func SoftmaxMean(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.SoftmaxMean(s.Outputs(dst), s.Batch, temperature) })
}

// SoftArgmax is kernels.SoftArgmax on a SIMD path.
func SoftArgmax(path isa.Path, dst []float32, b *view.Batch[float32], temperature float64) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.SoftArgmax(s.Outputs(dst), s.Batch, temperature) })
}

// InverseVarianceMean is kernels.InverseVarianceMean on a SIMD path.
func InverseVarianceMean(path isa.Path, dst, variance []float32, b *view.Batch[float32], variances []float32) []float32 {
	return legacy.Each(dst, b, func(s legacy.Piece) {
		legacy.InverseVarianceMean(s.Outputs(dst), s.Outputs(variance), s.Batch, s.Positions(variances, len(variances)/max(b.Positions(), 1)))
	})
}

// InverseVariancePool is kernels.InverseVariancePool on a SIMD path.
func InverseVariancePool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) []float32 {
	b.ClearGaps(weights, 1)
	return legacy.Each(dst, b, func(s legacy.Piece) { legacy.InverseVariancePool(s.Outputs(dst), s.Positions(weights, 1), s.Batch) })
}
