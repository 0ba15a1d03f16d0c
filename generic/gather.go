package generic

import "github.com/wavg/wavg/internal/check"

// MeanOf is Σw·v/Σw over vectors of equal length. weights has one for each vector, or is nil for uniform.
// dst may be one of the vectors. See kernels.MeanOf.
func MeanOf[F Float, V ~[]F](dst []F, vectors []V, weights []F) []F {
	dst = check.MeanOf("generic.MeanOf", dst, vectors, weights)
	combine(dst, len(vectors), byWeights, func(i int) ([]F, float64) {
		return nonzero(vectors[i], weightAt(weights, i))
	})
	return dst
}

// GatherMean is the weighted mean of the rows that ids names, in a table whose rows have dim values.
// weights[i] goes with ids[i]; nil is uniform. See kernels.GatherMean.
func GatherMean[F Float, I Index](dst, table []F, dim int, ids []I, weights []F) []F {
	dst = check.GatherMean("generic.GatherMean", dst, table, dim, ids, weights)
	combine(dst, len(ids), byWeights, func(i int) ([]F, float64) {
		return nonzero(part(table, int(ids[i]), dim), weightAt(weights, i))
	})
	return dst
}
