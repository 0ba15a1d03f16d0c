package kernels

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/moving"
)

// CumulativeMean writes, at each step along Len, the mean of the kept steps so far:
//
//	yₜ = (x₁ + … + xₜ) / t
//
// dst has the shape of Data, and may be Data. A masked step is a missing one: it is not counted, and its output
// repeats the previous, or is 0 before the first kept step. A NaN or an infinity stays in its channel's later outputs.
//
// The error is at most 2e-6 × the mean of |x| so far, at any length. Equal values give back their value exactly.
func CumulativeMean(dst []float32, b Batch) []float32 {
	dst = check.Mapped("kernels.CumulativeMean", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return smooth.MovingMean(path, dst, viewOf(&b), moving.Statistic{Kind: moving.Mean, Window: math.MaxInt})
	}
	return generic.CumulativeMean(dst, b)
}
