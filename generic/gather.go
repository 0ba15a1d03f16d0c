package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/view"
)

// MeanOf is Σw·v/Σw over vectors of equal length. weights has one for each vector, or is nil for uniform.
// dst may be one of the vectors. See kernels.MeanOf.
func MeanOf[F Float, V ~[]F](dst []F, vectors []V, weights []F) []F {
	dst, _ = check.MeanOf("generic.MeanOf", dst, vectors, weights)
	b := Batch[F](view.Slices(vectors, len(dst)))
	return b.means(dst, weights)
}

// GatherMean is the weighted mean of the rows that ids names, in a table whose rows have dim values.
// weights[i] goes with ids[i]; nil is uniform. See kernels.GatherMean.
func GatherMean[F Float, I Index](dst, table []F, dim int, ids []I, weights []F) []F {
	dst = check.GatherMean("generic.GatherMean", dst, table, dim, ids, weights)
	b := Batch[F](view.Lookup(view.Of(table), dim, integers.Of(ids)))
	return b.means(dst, weights)
}
