package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/testkit"
)

// notKernels are the exported functions that run no loop of assembly.
var notKernels = strings.Fields(`
	Vector Rows Sequences MaskOf NotNaN Bitmap Lengths Offsets Ranges Every Float64 Float32 Float16 BFloat16 Int8 Lookup Stack
	Path Paths SetPath SetThreads MeanAccumulator.Weight
	DefaultAdam DecayFromSpan DecayFromHalfLife DecayFromWindow WarmupTensorFlow WarmupTimm
	Shadow.MarshalText Attention.MarshalText MeanAccumulator.MarshalText PowerAccumulator.MarshalText SoftmaxAccumulator.MarshalText
	MeanAccumulator.UnmarshalText PowerAccumulator.UnmarshalText SoftmaxAccumulator.UnmarshalText
	Shadow.Swapped Shadow.State Shadow.Restore HoltWinters.Init TimedEMAStream.MarshalBinary TimedEMAStream.UnmarshalBinary`)

func TestTableIsComplete(t *testing.T) {
	for folder, precision := range map[string]draw.Precision{"kernels": draw.Float32, "kernels/f64": draw.Float64} {
		known := slices.Clone(notKernels)
		for _, k := range table {
			if k.precision == precision {
				known = append(append(known, k.name), k.covers...)
			}
		}
		for _, name := range testkit.ExportedBy(t, "../"+folder) {
			if !slices.Contains(known, name) {
				t.Errorf("%s.%s needs a row in table.go, or a place in notKernels", folder, name)
			}
		}
	}
}

func TestEveryRowHasATarget(t *testing.T) {
	targets := testkit.Exported(t, "targets_test.go")
	for _, k := range table {
		if !slices.Contains(targets, "Fuzz"+k.name) {
			t.Errorf("targets_test.go lacks Fuzz%s", k.name)
		}
	}
}
