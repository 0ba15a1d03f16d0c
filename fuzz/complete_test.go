package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
)

// notKernels are the exported functions that run no loop of assembly.
var notKernels = strings.Fields(`
	Vector Rows Sequences MaskOf NotNaN Bitmap Lengths Offsets Ranges Every Float32 Float16 BFloat16 Int8 Lookup Stack
	Path Paths SetPath SetThreads MeanAccumulator.Weight
	DefaultAdam DecayFromSpan DecayFromHalfLife DecayFromWindow WarmupTensorFlow WarmupTimm
	Shadow.MarshalText Attention.MarshalText MeanAccumulator.MarshalText PowerAccumulator.MarshalText SoftmaxAccumulator.MarshalText
	MeanAccumulator.UnmarshalText PowerAccumulator.UnmarshalText SoftmaxAccumulator.UnmarshalText
	Shadow.Swapped Shadow.State Shadow.Restore HoltWinters.Init TimedEMAStream.MarshalBinary TimedEMAStream.UnmarshalBinary`)

func TestTableIsComplete(t *testing.T) {
	known, targets := slices.Clone(notKernels), testkit.Exported(t, "targets_test.go")
	for _, k := range table {
		known = append(append(known, k.name), k.covers...)
		if !slices.Contains(targets, "Fuzz"+k.name) {
			t.Errorf("targets_test.go lacks Fuzz%s", k.name)
		}
	}
	for _, name := range testkit.ExportedBy(t, "../kernels") {
		if !slices.Contains(known, name) {
			t.Errorf("kernels.%s needs a row in table.go, or a place in notKernels", name)
		}
	}
}
