package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// MeanOf is Σw·v/Σw over vectors of equal length: a centroid, or an average of checkpoints. dst may be one of the vectors.
//
// weights has one for each vector, or is nil for uniform, with the rules and the bound of [WeightedMean].
// Without vectors, dst may have any length and is set to zeros.
func MeanOf[V ~[]float32](dst []float32, vectors []V, weights []float32) []float32 {
	dst, inPlace := check.MeanOf("kernels.MeanOf", dst, vectors, weights)
	if path := isa.Current(); path.SIMD() {
		b := view.Slices(vectors, len(dst))
		return sum.MeanOf(path, dst, &b, weights, inPlace)
	}
	return generic.MeanOf(dst, vectors, weights)
}

// GatherMean is the weighted mean of the rows that ids names, in a row-major table whose rows have dim values:
// a sentence's static embedding, in one call. An id may repeat. One outside the table panics, whatever its weight.
//
// weights[i] goes with ids[i], and nil is uniform, with the rules and the bound of [WeightedMean]. No ids give zeros.
func GatherMean[I Index](dst, table []float32, dim int, ids []I, weights []float32) []float32 {
	dst = check.GatherMean("kernels.GatherMean", dst, table, dim, ids, weights)
	if path := isa.Current(); path.SIMD() {
		b := view.Lookup(view.Of(table), dim, integers.Of(ids))
		return sum.Mean(path, dst, &b, weights)
	}
	return generic.GatherMean(dst, table, dim, ids, weights)
}
