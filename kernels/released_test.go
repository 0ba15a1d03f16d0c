package kernels_test

import (
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// This file compiles only while every released name, field and signature stands. Add to it; never change a line.

type (
	integer interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
	maskFlag interface {
		~bool | integer | ~float32 | ~float64
	}
)

var (
	_ = releasedInKernels[[]float32, int, bool]
	_ = releasedInGeneric[float64, []float64, int, bool]
	_ = releasedConstraints[float32, int, bool]
)

func releasedConstraints[F generic.Float, I kernels.Index, M kernels.MaskElement]() {
	releasedInGeneric[F, []F, I, M]()
}

func releasedInKernels[V ~[]float32, I integer, M maskFlag]() {
	var (
		_ func() kernels.AdamConfig                                                             = kernels.DefaultAdam
		_ func(param, grad, m, v []float32, step int, cfg kernels.AdamConfig)                   = kernels.AdamStep
		_ func(w, bias, v []float32) *kernels.Attention                                         = kernels.NewAttention
		_ func(dst []float32, b kernels.Batch) []float32                                        = new(kernels.Attention).Scores
		_ func(dst, weights []float32, b kernels.Batch) []float32                               = new(kernels.Attention).Pool
		_ func(keep []M) kernels.Mask                                                           = kernels.MaskOf[M]
		_ func(n []I) kernels.Mask                                                              = kernels.Lengths[I]
		_ func(x []float32) kernels.Batch                                                       = kernels.Vector
		_ func(x []float32, length int) kernels.Batch                                           = kernels.Rows
		_ func(x []float32, count, length, dim int) kernels.Batch                               = kernels.Sequences
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.CumulativeMean
		_ func(span float64) float64                                                            = kernels.DecayFromSpan
		_ func(halfLife float64) float64                                                        = kernels.DecayFromHalfLife
		_ func(window float64) float64                                                          = kernels.DecayFromWindow
		_ func(step int) float64                                                                = kernels.WarmupTensorFlow
		_ func(gamma, power float64) func(step int) float64                                     = kernels.WarmupTimm
		_ func(dst []float32, b kernels.Batch, decay float64, start kernels.Start) []float32    = kernels.EMA
		_ func(dst []float32, b kernels.Batch) []float32                                        = new(kernels.EMAStream).Smooth
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.Max
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.Min
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.First
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.Last
		_ func(dst []float32, vectors []V, weights []float32) []float32                         = kernels.MeanOf[V]
		_ func(dst, table []float32, dim int, ids []I, weights []float32) []float32             = kernels.GatherMean[I]
		_ func(dst []float32, b kernels.Batch) []float32                                        = new(kernels.Holt).Smooth
		_ func(dst []float32, b kernels.Batch) []float32                                        = new(kernels.Holt).Predict
		_ func(dst []float32, steps int) []float32                                              = new(kernels.Holt).Forecast
		_ func(dst []float32, b kernels.Batch) []float32                                        = new(kernels.HoltWinters).Smooth
		_ func(dst []float32, b kernels.Batch) []float32                                        = new(kernels.HoltWinters).Predict
		_ func(dst []float32, steps int) []float32                                              = new(kernels.HoltWinters).Forecast
		_ func(b kernels.Batch)                                                                 = new(kernels.HoltWinters).Init
		_ func(dst []float32, b kernels.Batch, p float64) []float32                             = kernels.LehmerMean
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.Sum
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.Mean
		_ func(dst []float32, b kernels.Batch, weights []float32) []float32                     = kernels.WeightedMean
		_ func(dst []float32, b kernels.Batch) []float32                                        = kernels.PositionMean
		_ func(dst, weights []float32, b kernels.Batch) []float32                               = kernels.MinErrorPool
		_ func(dst, x []float32, dim int) []float32                                             = kernels.Normalize
		_ func() string                                                                         = kernels.Path
		_ func() []string                                                                       = kernels.Paths
		_ func(name string) error                                                               = kernels.SetPath
		_ func(dst []float32, b kernels.Batch, p float64) []float32                             = kernels.PowerMean
		_ func(dst []float32, b kernels.Batch, weights []float32, p float64) []float32          = kernels.WeightedPowerMean
		_ func(dst []float32, b kernels.Batch, p, eps float64) []float32                        = kernels.GeM
		_ func(params []V, cfg kernels.ShadowConfig) *kernels.Shadow                            = kernels.NewShadow[V]
		_ func()                                                                                = new(kernels.Shadow).Update
		_ func()                                                                                = new(kernels.Shadow).Swap
		_ func() bool                                                                           = new(kernels.Shadow).Swapped
		_ func(dst []float32, i int) []float32                                                  = new(kernels.Shadow).Average
		_ func() kernels.ShadowState                                                            = new(kernels.Shadow).State
		_ func(state kernels.ShadowState) error                                                 = new(kernels.Shadow).Restore
		_ func(dst []float32, b kernels.Batch, temperature float64) []float32                   = kernels.Softmax
		_ func(dst []float32, b kernels.Batch, scores []float32, temperature float64) []float32 = kernels.SoftmaxPool
		_ func(dst []float32, b kernels.Batch, temperature float64) []float32                   = kernels.SoftmaxMean
		_ func(dst []float32, b kernels.Batch, temperature float64) []float32                   = kernels.SoftArgmax
		_ func(n int) (previous int)                                                            = kernels.SetThreads
		_ func(avg, x []float32, decay float64)                                                 = kernels.EMAUpdate
		_ func(avg, x []V, decay float64)                                                       = kernels.EMAUpdateBatch[V]
		_ func(mean, x []float32, count int)                                                    = kernels.MeanUpdate
		_ func(avg, residual, x []float32, decay float64)                                       = kernels.EMAUpdateCompensated
		_ func(dst, avg []float32, decay float64, step int) []float32                           = kernels.Debias
		_ func(dst, variance []float32, b kernels.Batch, variances []float32) []float32         = kernels.InverseVarianceMean
		_ func(dst, weights []float32, b kernels.Batch) []float32                               = kernels.InverseVariancePool
		_ func(dst []float32, b kernels.Batch, window int) []float32                            = kernels.SMA
		_ func(dst []float32, b kernels.Batch, window int) []float32                            = kernels.WMA

		_ *[]float32         = &new(kernels.Batch).Data
		_ *int               = &new(kernels.Batch).Count
		_ *int               = &new(kernels.Batch).Len
		_ *int               = &new(kernels.Batch).Dim
		_ *kernels.Mask      = &new(kernels.Batch).Mask
		_ *float64           = &new(kernels.AdamConfig).LearningRate
		_ *float64           = &new(kernels.AdamConfig).Beta1
		_ *float64           = &new(kernels.AdamConfig).Beta2
		_ *float64           = &new(kernels.AdamConfig).Eps
		_ *float64           = &new(kernels.AdamConfig).WeightDecay
		_ *float64           = &new(kernels.EMAStream).Decay
		_ *kernels.Start     = &new(kernels.EMAStream).Start
		_ *int               = &new(kernels.EMAStream).Count
		_ *int               = &new(kernels.EMAStream).Dim
		_ *[]float64         = &new(kernels.EMAStream).Average
		_ *[]float64         = &new(kernels.EMAStream).Weight
		_ *float64           = &new(kernels.Holt).Alpha
		_ *float64           = &new(kernels.Holt).Beta
		_ *int               = &new(kernels.Holt).Count
		_ *int               = &new(kernels.Holt).Dim
		_ *[]float64         = &new(kernels.Holt).Level
		_ *[]float64         = &new(kernels.Holt).Trend
		_ *[]int             = &new(kernels.Holt).Pending
		_ *[]int             = &new(kernels.Holt).Gap
		_ *float64           = &new(kernels.HoltWinters).Alpha
		_ *float64           = &new(kernels.HoltWinters).Beta
		_ *float64           = &new(kernels.HoltWinters).Gamma
		_ *int               = &new(kernels.HoltWinters).Period
		_ *int               = &new(kernels.HoltWinters).Count
		_ *int               = &new(kernels.HoltWinters).Dim
		_ *int               = &new(kernels.HoltWinters).Phase
		_ *bool              = &new(kernels.HoltWinters).Multiplicative
		_ *[]float64         = &new(kernels.HoltWinters).Level
		_ *[]float64         = &new(kernels.HoltWinters).Trend
		_ *[]float64         = &new(kernels.HoltWinters).Season
		_ *[]int             = &new(kernels.HoltWinters).Pending
		_ *float64           = &new(kernels.ShadowConfig).Decay
		_ *func(int) float64 = &new(kernels.ShadowConfig).Warmup
		_ *bool              = &new(kernels.ShadowConfig).Debias
		_ *bool              = &new(kernels.ShadowConfig).Compensated
		_ *int               = &new(kernels.ShadowState).Version
		_ *int               = &new(kernels.ShadowState).Step
		_ *float64           = &new(kernels.ShadowState).Weight
		_ *bool              = &new(kernels.ShadowState).Debias
		_ *bool              = &new(kernels.ShadowState).Compensated
		_ *[]int             = &new(kernels.ShadowState).Index
		_ *[][]float32       = &new(kernels.ShadowState).Averages
		_ *[][]float32       = &new(kernels.ShadowState).Residuals

		_ *generic.Batch[float32] = new(kernels.Batch)
		_ *generic.Mask           = new(kernels.Mask)
		_ *generic.Start          = new(kernels.Start)
		_ *generic.AdamConfig     = new(kernels.AdamConfig)
		_ bool                    = kernels.Mask{} == kernels.Mask{}
	)
}

func releasedInGeneric[F ~float32 | ~float64, V ~[]F, I integer, M maskFlag]() {
	var (
		_ func() generic.AdamConfig                                                 = generic.DefaultAdam
		_ func(param, grad, m, v []F, step int, cfg generic.AdamConfig)             = generic.AdamStep[F]
		_ func(w, bias, v []F) *generic.Attention[F]                                = generic.NewAttention[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = new(generic.Attention[F]).Scores
		_ func(dst, weights []F, b generic.Batch[F]) []F                            = new(generic.Attention[F]).Pool
		_ func(keep []M) generic.Mask                                               = generic.MaskOf[M]
		_ func(n []I) generic.Mask                                                  = generic.Lengths[I]
		_ func(x []F) generic.Batch[F]                                              = generic.Vector[F]
		_ func(x []F, length int) generic.Batch[F]                                  = generic.Rows[F]
		_ func(x []F, count, length, dim int) generic.Batch[F]                      = generic.Sequences[F]
		_ func(m generic.Mask) generic.Batch[F]                                     = new(generic.Batch[F]).Masked
		_ func(item int) int                                                        = new(generic.Batch[F]).Kept
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.CumulativeMean[F]
		_ func(span float64) float64                                                = generic.DecayFromSpan
		_ func(halfLife float64) float64                                            = generic.DecayFromHalfLife
		_ func(window float64) float64                                              = generic.DecayFromWindow
		_ func(step int) float64                                                    = generic.WarmupTensorFlow
		_ func(gamma, power float64) func(step int) float64                         = generic.WarmupTimm
		_ func() string                                                             = new(generic.Start).String
		_ func(dst []F, b generic.Batch[F], decay float64, start generic.Start) []F = generic.EMA[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = new(generic.EMAStream[F]).Smooth
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.Max[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.Min[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.First[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.Last[F]
		_ func(dst []F, vectors []V, weights []F) []F                               = generic.MeanOf[F, V]
		_ func(dst, table []F, dim int, ids []I, weights []F) []F                   = generic.GatherMean[F, I]
		_ func(dst []F, b generic.Batch[F]) []F                                     = new(generic.Holt[F]).Smooth
		_ func(dst []F, b generic.Batch[F]) []F                                     = new(generic.Holt[F]).Predict
		_ func(dst []F, steps int) []F                                              = new(generic.Holt[F]).Forecast
		_ func(dst []F, b generic.Batch[F]) []F                                     = new(generic.HoltWinters[F]).Smooth
		_ func(dst []F, b generic.Batch[F]) []F                                     = new(generic.HoltWinters[F]).Predict
		_ func(dst []F, steps int) []F                                              = new(generic.HoltWinters[F]).Forecast
		_ func(b generic.Batch[F])                                                  = new(generic.HoltWinters[F]).Init
		_ func(dst []F, b generic.Batch[F], p float64) []F                          = generic.LehmerMean[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.Sum[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.Mean[F]
		_ func(dst []F, b generic.Batch[F], weights []F) []F                        = generic.WeightedMean[F]
		_ func(dst []F, b generic.Batch[F]) []F                                     = generic.PositionMean[F]
		_ func(dst, weights []F, b generic.Batch[F]) []F                            = generic.MinErrorPool[F]
		_ func(dst, x []F, dim int) []F                                             = generic.Normalize[F]
		_ func(dst []F, b generic.Batch[F], p float64) []F                          = generic.PowerMean[F]
		_ func(dst []F, b generic.Batch[F], weights []F, p float64) []F             = generic.WeightedPowerMean[F]
		_ func(dst []F, b generic.Batch[F], p, eps float64) []F                     = generic.GeM[F]
		_ func(dst []F, b generic.Batch[F], scores []F, temperature float64) []F    = generic.SoftmaxPool[F]
		_ func(dst []F, b generic.Batch[F], temperature float64) []F                = generic.SoftmaxMean[F]
		_ func(dst []F, b generic.Batch[F], temperature float64) []F                = generic.SoftArgmax[F]
		_ func(dst []F, b generic.Batch[F], temperature float64) []F                = generic.Softmax[F]
		_ func(avg, x []F, decay float64)                                           = generic.EMAUpdate[F]
		_ func(avg, x []V, decay float64)                                           = generic.EMAUpdateBatch[F, V]
		_ func(mean, x []F, count int)                                              = generic.MeanUpdate[F]
		_ func(avg, residual, x []F, decay float64)                                 = generic.EMAUpdateCompensated[F]
		_ func(dst, avg []F, decay float64, step int) []F                           = generic.Debias[F]
		_ func(dst, variance []F, b generic.Batch[F], variances []F) []F            = generic.InverseVarianceMean[F]
		_ func(dst, weights []F, b generic.Batch[F]) []F                            = generic.InverseVariancePool[F]
		_ func(dst []F, b generic.Batch[F], window int) []F                         = generic.SMA[F]
		_ func(dst []F, b generic.Batch[F], window int) []F                         = generic.WMA[F]

		_ *[]F           = &new(generic.Batch[F]).Data
		_ *int           = &new(generic.Batch[F]).Count
		_ *int           = &new(generic.Batch[F]).Len
		_ *int           = &new(generic.Batch[F]).Dim
		_ *generic.Mask  = &new(generic.Batch[F]).Mask
		_ *float64       = &new(generic.AdamConfig).LearningRate
		_ *float64       = &new(generic.AdamConfig).Beta1
		_ *float64       = &new(generic.AdamConfig).Beta2
		_ *float64       = &new(generic.AdamConfig).Eps
		_ *float64       = &new(generic.AdamConfig).WeightDecay
		_ *float64       = &new(generic.EMAStream[F]).Decay
		_ *generic.Start = &new(generic.EMAStream[F]).Start
		_ *int           = &new(generic.EMAStream[F]).Count
		_ *int           = &new(generic.EMAStream[F]).Dim
		_ *[]float64     = &new(generic.EMAStream[F]).Average
		_ *[]float64     = &new(generic.EMAStream[F]).Weight
		_ *float64       = &new(generic.Holt[F]).Alpha
		_ *float64       = &new(generic.Holt[F]).Beta
		_ *int           = &new(generic.Holt[F]).Count
		_ *int           = &new(generic.Holt[F]).Dim
		_ *[]float64     = &new(generic.Holt[F]).Level
		_ *[]float64     = &new(generic.Holt[F]).Trend
		_ *[]int         = &new(generic.Holt[F]).Pending
		_ *[]int         = &new(generic.Holt[F]).Gap
		_ *float64       = &new(generic.HoltWinters[F]).Alpha
		_ *float64       = &new(generic.HoltWinters[F]).Beta
		_ *float64       = &new(generic.HoltWinters[F]).Gamma
		_ *int           = &new(generic.HoltWinters[F]).Period
		_ *int           = &new(generic.HoltWinters[F]).Count
		_ *int           = &new(generic.HoltWinters[F]).Dim
		_ *int           = &new(generic.HoltWinters[F]).Phase
		_ *bool          = &new(generic.HoltWinters[F]).Multiplicative
		_ *[]float64     = &new(generic.HoltWinters[F]).Level
		_ *[]float64     = &new(generic.HoltWinters[F]).Trend
		_ *[]float64     = &new(generic.HoltWinters[F]).Season
		_ *[]int         = &new(generic.HoltWinters[F]).Pending
	)
}

func TestReleasedConstantsKeepTheirValues(t *testing.T) {
	const first, zero, debiased kernels.Start = kernels.FromFirst, kernels.FromZero, kernels.Debiased
	if got := [...]generic.Start{first, zero, debiased, generic.FromFirst, generic.FromZero, generic.Debiased}; got != [...]generic.Start{0, 1, 2, 0, 1, 2} {
		t.Errorf("the starts are %d", got)
	}
}
