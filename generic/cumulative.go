package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
)

// CumulativeMean writes, at each step, the mean of the kept steps so far. See kernels.CumulativeMean.
func CumulativeMean[F Float](dst []F, b Batch[F]) []F {
	dst = check.Mapped("generic.CumulativeMean", dst, b.checked())
	movingAverage(dst, &b, math.MaxInt, false)
	return dst
}
