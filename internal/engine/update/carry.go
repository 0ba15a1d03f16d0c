package update

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// Carry adds as many float32 sums to their float64 totals, on one goroutine.
func Carry(path isa.Path, totals []float64, sums []float32) {
	const perCall = 1 << 14
	for i := 0; i < len(totals); i += perCall {
		wavg.On(path).Carry(&loop.TwoWidths{Wide: &totals[i], Narrow: &sums[i], N: min(perCall, len(totals)-i)})
	}
}
