package generic

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/view"
)

// movingAverage is SMA, or WMA if its weights are rising.
func movingAverage[F Float](dst []F, b *Batch[F], window int, rising bool) {
	statistic := moving.Statistic{Kind: moving.Mean, Window: window}
	if rising {
		statistic.Kind = moving.RisingMean
	}
	eachKeptSeries(dst, b, nil, func(r room, y []F, s moving.Series[F]) {
		finite := true
		switch long := arith.Is64[F]() && window > longestPlainSum; {
		case window >= len(y):
		case rising && long:
			finite = slideRisingMeans[F, inChains](&r, y, s.X, window)
		case rising:
			finite = slideRisingMeans[F, plainly](&r, y, s.X, window)
		case long:
			finite = slideMeans[F, inChains](&r, y, s.X, window)
		default:
			finite = slideMeans[F, plainly](&r, y, s.X, window)
		}
		if total := growingMeans(y, s.X[:min(window, len(y))], rising); !finite || !arith.IsFinite(total) {
			mendRare(y, s, statistic)
		}
		if arith.Is64[F]() { // the rounding to float32 makes a flat window exact
			copyFlatWindows(y, s.X, window)
		}
	})
}

// growingMeans writes the mean of all the steps so far. It returns the total of the means, which shows any overflow.
func growingMeans[F Float](y, x []F, rising bool) (total float64) {
	sum, weight, weights := emptySum[inChains](), 1.0, 0.0
	for i, v := range x {
		sum, weights = sum.plus(i, weight*float64(v)), weights+weight
		mean := sum.sum() / weights
		y[i], total = F(mean), total+mean
		if rising {
			weight++
		}
	}
	return total
}

// copyFlatWindows gives each window of equal steps their value. Any window has the start of a block, so only those need a look.
func copyFlatWindows[F Float](y, x []F, window int) {
	window = min(window, len(x))
	for i := 0; i < len(x); i += window {
		if i > 0 && window > 1 && x[i] != x[i-1] && (i+1 == len(x) || x[i] != x[i+1]) {
			continue
		}
		lo, hi := i, i+1
		for lo > 0 && x[lo-1] == x[i] {
			lo--
		}
		for hi < len(x) && x[hi] == x[i] {
			hi++
		}
		if lo > 0 {
			lo += min(window-1, hi-lo)
		}
		view.Copy(y[lo:hi], x[lo:hi])
		i = (hi - 1) / window * window
	}
}
