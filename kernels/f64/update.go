package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
)

// EMAUpdate sets avg = decay·avg + (1−decay)·x, for decay in [0, 1].
// A result below the smallest normal float64 becomes 0. See kernels.EMAUpdate.
func EMAUpdate(avg, x []float64, decay float64) {
	check.EMAUpdate("f64.EMAUpdate", avg, x, decay)
	if path := isa.Current(); path.SIMD() {
		update.Blend(path, avg, x, decay, 1-decay)
		return
	}
	generic.EMAUpdate(avg, x, decay)
}

// MeanUpdate sets mean += (x − mean)/count, where count includes x. See kernels.MeanUpdate.
func MeanUpdate(mean, x []float64, count int) {
	check.MeanUpdate("f64.MeanUpdate", mean, x, count)
	if path := isa.Current(); path.SIMD() {
		rate := 1 / float64(count)
		update.Blend(path, mean, x, 1-rate, rate)
		return
	}
	generic.MeanUpdate(mean, x, count)
}
