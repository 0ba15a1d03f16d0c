package legacy

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

const precisionCost parallel.Cost = 80

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², Count×Dim: of all weighted means of independent measurements, the one with the least variance.
// variances holds σ², in the shape of Data or one for each position, Count×Len.
// variance, unless nil, receives the variance of the result, 1/Σσ⁻², Count×Dim.
//
// Zero variances share all the weight, and a variance of +Inf takes none; a value without weight is skipped.
// A negative or NaN variance gives NaN in both outputs. Where nothing is kept, the mean is 0 and its variance +Inf.
//
// The error is at most 2e-6 × Σσ⁻²·|x|/Σσ⁻², and that of variance 2e-6 relative.
func InverseVarianceMean(dst, variance []float32, b Batch, variances []float32) []float32 {
	dst = check.InverseVarianceMean("kernels.InverseVarianceMean", dst, variance, viewOf(&b), variances)
	path := isa.Current()
	if rowInverseVarianceMean(path, dst, variance, &b, variances) {
		return dst
	}
	j := job{path: path, b: b, dst: dst, also: variance}
	if len(variances) == len(b.Data) {
		j.second = variances
		return j.run(&inverseVarianceMean)
	}
	j.scores = variances
	if !j.path.SIMD() {
		return j.run(&inverseVarianceMean)
	}
	return j.withDerivedWeights(sumCost, cachedPositions, func(group job) {
		for i, n := range elementwiseBlocks(group.weights) {
			wavg.OldPrecisions(group.path, &loop.Precisions{Dst: &group.weights[i], Variances: &group.scores[i], N: n})
		}
		group.derived = false // the mask has yet to be applied
		group.run(&inverseVarianceMean)
	})
}

// rowInverseVarianceMean is the short cut for a lone row: see rowMean.
func rowInverseVarianceMean(path isa.Path, dst, variance []float32, b *Batch, variances []float32) bool {
	if !isLoneRow(path, b) {
		return false
	}
	row := loop.Row{X: b.Data, Second: &variances[0]}
	wavg.OldRowPrecisionSums(path, &row)
	if !(float64(2*lightest(b.Len)) <= row.Weight && row.Weight <= 0x1p126 && rowQuotient(dst, row.Sum, row.Weight)) {
		return false
	}
	if variance != nil {
		variance[0] = float32(1 / row.Weight)
	}
	return true
}

var inverseVarianceMean = kernel{
	cost: precisionCost, shortRows: shortSums,
	tile: func(t *tile) {
		if t.scores == nil {
			t.sweep(wavg.OldPrecisionSums)
		} else {
			t.sweep(wavg.OldSum)
			t.weigh(true)
		}
		if t.also != nil {
			mean, own := t.dst, t.kernel
			t.dst, t.kernel = t.also, &combinedVariance
			t.deliver(wavg.OldCombinedVariance)
			t.dst, t.kernel = mean, own
		}
		t.deliverQuotient()
	},
	reference: func(j job) {
		if j.path.SIMD() && j.b.Len > 0 {
			j.also = nil // combinedVariance has written it
		}
		generic.InverseVarianceMean(j.dst, j.also, j.b, j.variances())
	},
}

var combinedVariance = kernel{
	reference: func(j job) {
		var mean [1]float32
		generic.InverseVarianceMean(mean[:], j.dst, j.b, j.variances())
	},
}

// variances are the scores if there is one for each position, and otherwise the second stream.
func (j *job) variances() []float32 {
	if j.scores != nil {
		return j.scores
	}
	return j.second
}
