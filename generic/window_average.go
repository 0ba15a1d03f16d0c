package generic

import (
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/view"
)

// movingAverage is SMA, or WMA if its weights are rising.
func movingAverage[F Float](dst []F, b *Batch[F], window int, rising bool) {
	statistic := moving.Statistic{Kind: moving.Mean, Window: window}
	if rising {
		statistic.Kind = moving.RisingMean
	}
	eachKeptSeries(dst, b, nil, func(y []F, s moving.Series[F]) {
		total := 0.0
		if window < len(y) {
			withTails(window, 1, 0, func(tails, next []float64) {
				switch long := isWide[F]() && window > longestPlainSum; {
				case rising && long:
					total = slideRisingMeans[F, inChains](y, s.X, tails, next)
				case rising:
					total = slideRisingMeans[F, plainly](y, s.X, tails, next)
				case long:
					total = slideMeans[F, inChains](y, s.X, tails, next)
				default:
					total = slideMeans[F, plainly](y, s.X, tails, next)
				}
			})
		}
		if total += growingMeans(y, s.X[:min(window, len(y))], rising); !isFinite(total) {
			mendRare(y, s, statistic)
		}
		if isWide[F]() { // the rounding to float32 makes a flat window exact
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

// copyFlatWindows gives each window of equal steps their value. A full one has two equal steps among those that are half a window apart.
func copyFlatWindows[F Float](y, x []F, window int) {
	half := max(1, window/2)
	for i := 0; i < len(x); i += min(half, len(x)) {
		if i > 0 && (half >= len(x)-i || x[i] != x[i+half]) {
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
		i = (hi - 1) / half * half
	}
}
