package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², with a variance for each value. variance, unless nil, receives 1/Σσ⁻².
//
//go:noinline
func InverseVarianceMean(path isa.Path, dst, variance []float32, b *view.Batch[float32], variances []float32) []float32 {
	if isVector(b, blockLanes) && precisionMeanOfVector(path, dst, variance, b.Data, variances) {
		return dst
	}
	return precisionMean.run(job{path: path, dst: dst, second: variances, filler: greatestVariance}, b, variance)
}

var precisionMean = kernel[[]float32]{traits{cost: 80, shortRows: shortWeightedRows, uncounted: true}, func(t *tile, variance []float32) {
	s := partialOf[precisionSums](t)
	s.careful = false
	fold(t, s)
	mean := loop.PrecisionResult{Results: t.toResults(), PrecisionPlanes: s.planes()}
	wavg.On(t.path).PrecisionMean(&mean)
	combined := loop.PrecisionResult{Results: loop.Results{Result: &s.variance, Outputs: t.outputs()}, PrecisionPlanes: s.planes()}
	if variance != nil {
		wavg.On(t.path).CombinedVariance(&combined)
	}
	if mean.Rare { // as it is wherever the variance is
		s.careful = true
		fold(t, s)
		wavg.On(t.path).CarefulPrecisionMean(&mean)
	}
	t.deliver(t.dst)
	if combined.Rare {
		wavg.On(t.path).CarefulCombinedVariance(&combined)
	}
	if variance != nil {
		t.deliverFrom(&s.variance, variance)
	}
}}

// precisionSums is Σw·x and Σw, where w is in inverse proportion to the variance.
type precisionSums struct {
	sum, weight    loop.Plane[float64]
	seen           loop.Plane[uint32]
	wild, variance loop.Plane[float32]
	careful        bool
}

func (s *precisionSums) planes() loop.PrecisionPlanes {
	return loop.PrecisionPlanes{Sum: &s.sum, Weight: &s.weight, Seen: &s.seen, Wild: &s.wild}
}

func (s *precisionSums) fold(path isa.Path, k *loop.Block) {
	args := loop.PrecisionSums{Block: *k, PrecisionPlanes: s.planes()}
	if s.careful {
		wavg.On(path).CarefulPrecisionSums(&args)
	} else {
		wavg.On(path).PrecisionSums(&args)
	}
}

func (s *precisionSums) merge(other *precisionSums, from, n int) {
	mergeSum(&s.sum, &other.sum, from, n)
	mergeSum(&s.weight, &other.weight, from, n)
	if s.careful {
		mergeSum(&s.wild, &other.wild, from, n)
	} else {
		mergeOr(&s.seen, &other.seen, from, n)
	}
}
