package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², with a variance for each value. variance, unless nil, receives 1/Σσ⁻².
func InverseVarianceMean(path isa.Path, dst, variance []float32, b *batch, variances []float32) []float32 {
	return pooled(path, dst, variance, b, &formula{Kind: f64.InverseVarianceMean, Side: variances}, quickPass{80, byPrecisions})
}

func byPrecisions(t *tile) {
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).PrecisionSums(args) })
	wavg.On(t.path).PrecisionMean(&t.args)
}
