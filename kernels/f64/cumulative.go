package f64

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/smooth"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/moving"
)

// CumulativeMean writes, at each step, the mean of the kept steps so far. See kernels.CumulativeMean.
func CumulativeMean(dst []float64, b Batch) []float64 {
	dst = check.Mapped("f64.CumulativeMean", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return smooth.Moving(path, dst, viewOf(&b), nil, moving.Statistic{Kind: moving.Mean, Window: math.MaxInt})
	}
	return generic.CumulativeMean(dst, b)
}
