package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/internal/testkit"
)

// notTimed are the exported functions that make views, change settings, or set up, save and read out state.
var notTimed = strings.Fields(`
	Vector Rows Sequences MaskOf Lengths NotNaN Bitmap Offsets Ranges Every Float32 Float16 BFloat16 Int8 Float64 Lookup Stack
	Path Paths SetPath SetThreads
	DefaultAdam DecayFromSpan DecayFromHalfLife DecayFromWindow WarmupTensorFlow WarmupTimm
	NewAttention Attention.Set HoltWinters.Init TimedEMAStream.MarshalBinary TimedEMAStream.UnmarshalBinary
	MeanAccumulator.Merge MeanAccumulator.Mean MeanAccumulator.Variance MeanAccumulator.Weight
	NewPowerAccumulator PowerAccumulator.Merge PowerAccumulator.Mean
	NewSoftmaxAccumulator SoftmaxAccumulator.Merge SoftmaxAccumulator.Mean SoftmaxAccumulator.LogSumExp
	MeanAccumulator.MarshalBinary PowerAccumulator.MarshalBinary SoftmaxAccumulator.MarshalBinary
	MeanAccumulator.UnmarshalBinary PowerAccumulator.UnmarshalBinary SoftmaxAccumulator.UnmarshalBinary
	Shadow.MarshalText Attention.MarshalText MeanAccumulator.MarshalText PowerAccumulator.MarshalText SoftmaxAccumulator.MarshalText
	MeanAccumulator.UnmarshalText PowerAccumulator.UnmarshalText SoftmaxAccumulator.UnmarshalText
	NewShadow Shadow.Average Shadow.Swapped Shadow.State Shadow.Restore`)

func TestEveryKernelIsTimed(t *testing.T) {
	for _, name := range testkit.ExportedBy(t, "../kernels") {
		if _, err := workload.Find(name); err != nil && !slices.Contains(notTimed, name) {
			t.Errorf("kernels.%s needs a row in internal/workload, or a place in notTimed", name)
		}
	}
	for _, name := range testkit.ExportedBy(t, "../kernels/f64") {
		if slices.Contains(notTimed, name) {
			continue
		}
		if k, err := workload.Find(name); err != nil || k.Defaults()[0].With("type=float64").Check() != nil {
			t.Errorf("f64.%s needs a row that has both precisions", name)
		}
	}
}
