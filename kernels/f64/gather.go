package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	engine "github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// MeanOf is Σw·v/Σw over vectors of equal length. weights has one for each vector, or is nil for uniform.
// dst may be one of the vectors. See kernels.MeanOf.
func MeanOf[V ~[]float64](dst []float64, vectors []V, weights []float64) []float64 {
	dst, _ = check.MeanOf("f64.MeanOf", dst, vectors, weights)
	if path := isa.Current(); path.SIMD() {
		b := view.Slices(vectors, len(dst))
		return engine.Pool(path, dst, nil, &b, &formula{Kind: engine.Mean, Side: weights})
	}
	return generic.MeanOf(dst, vectors, weights)
}

// GatherMean is the weighted mean of the rows that ids names, in a table whose rows have dim values.
// weights[i] goes with ids[i], and nil is uniform. See kernels.GatherMean.
func GatherMean[I Index](dst, table []float64, dim int, ids []I, weights []float64) []float64 {
	dst = check.GatherMean("f64.GatherMean", dst, table, dim, ids, weights)
	if path := isa.Current(); path.SIMD() {
		b := view.Lookup(view.Of(table), dim, integers.Of(ids))
		return engine.Pool(path, dst, nil, &b, &formula{Kind: engine.Mean, Side: weights})
	}
	return generic.GatherMean(dst, table, dim, ids, weights)
}
