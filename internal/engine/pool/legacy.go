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
