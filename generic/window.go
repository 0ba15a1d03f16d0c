package generic

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/moving"
)

// SMA writes, at each step, the mean of the last window kept steps. See kernels.SMA.
func SMA[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.SMA", dst, b.checked(), window)
	movingAverage(dst, &b, window, false)
	return dst
}

// WMA writes, at each step, the mean of the last window kept steps with weights 1, 2, …, the newest heaviest. See kernels.WMA.
func WMA[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.WMA", dst, b.checked(), window)
	movingAverage(dst, &b, window, true)
	return dst
}

// SMAStdDev is [SMA]. stdDev, unless nil, receives √(Σ(x − mean)²/(k − correction)) over the k steps of each window. See kernels.SMAStdDev.
func SMAStdDev[F Float](dst, stdDev []F, b Batch[F], window int, correction float64) []F {
	dst = check.SMAStdDev("generic.SMAStdDev", dst, stdDev, b.checked(), window, correction)
	// The deviations come first, since dst may be Data.
	eachKeptSeries(stdDev, &b, nil, func(r room, y []F, s moving.Series[F]) {
		movingDeviations(&r, y, s, moving.Statistic{Kind: moving.Deviation, Window: min(window, len(y)), Correction: correction})
	})
	movingAverage(dst, &b, window, false)
	return dst
}

// WeightedSMA writes, at each step, Σw·x/Σw over the last window kept steps. See kernels.WeightedSMA.
func WeightedSMA[F Float](dst []F, b Batch[F], weights []F, window int) []F {
	dst = check.WeightedSMA("generic.WeightedSMA", dst, b.checked(), weights, window)
	if weights == nil {
		return SMA(dst, b, window)
	}
	eachKeptSeries(dst, &b, weights, func(r room, y []F, s moving.Series[F]) {
		slide := func(x []F) (ordinary bool) {
			if arith.Is64[F]() && window > longestPlainSum {
				return slideWeightedMeans[F, inChains](&r, y, x, s.Weights, min(window, len(y)))
			}
			return slideWeightedMeans[F, plainly](&r, y, x, s.Weights, min(window, len(y)))
		}
		if slide(s.X) {
			return
		}
		if !arith.IsFinite(sum(s.X)) { // a weight of 0 skips its step, whatever that holds
			counted := sized[F](&r, forKept, len(y))
			for i, x := range s.X {
				if counted[i] = x; s.Weights[i] == 0 {
					counted[i] = 0
				}
			}
			slide(counted)
		}
		mendRare(y, s, moving.Statistic{Kind: moving.WeightedMean, Window: window})
	})
	return dst
}

// MovingMax writes, at each step, the greatest of the last window kept steps. See kernels.MovingMax.
func MovingMax[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.MovingMax", dst, b.checked(), window)
	movingLeast(dst, &b, window, -1)
	return dst
}

// MovingMin writes, at each step, the least of the last window kept steps. See kernels.MovingMin.
func MovingMin[F Float](dst []F, b Batch[F], window int) []F {
	dst = check.Window("generic.MovingMin", dst, b.checked(), window)
	movingLeast(dst, &b, window, 1)
	return dst
}

// movingLeast writes the step of each window for which sign·x is least.
func movingLeast[F Float](dst []F, b *Batch[F], window int, sign float64) {
	eachKeptSeries(dst, b, nil, func(r room, y []F, s moving.Series[F]) {
		slideLeast(&r, y, s.X, min(window, len(y)), sign)
	})
}

// movingDeviations tries the ordinary loop, and replaces what that cannot vouch for.
func movingDeviations[F Float](r *room, y []F, of moving.Series[F], s moving.Statistic) {
	bound := 1e-5
	if arith.Is64[F]() {
		bound = 1e-11
	}
	// Each of the additions that a term passes through costs the deviation at most so much of Σd².
	const loss = 1.5 * 0x1p-53
	reach, anyDoubted := bound/loss/float64(4+min(s.Window, moving.Chain)+s.Window/moving.Chain), false
	if s.Window > moving.Chain {
		anyDoubted = slideDeviations[F, inChains](r, y, of.X, s.Window, s.Correction, reach)
	} else {
		anyDoubted = slideDeviations[F, plainly](r, y, of.X, s.Window, s.Correction, reach)
	}
	if mendRare(y, of, s); !anyDoubted {
		return
	}
	right := sized[float64](r, forResults, len(y))
	of.Apply(s, right)
	for i := range y {
		if y[i] == doubted {
			y[i] = F(right[i])
		}
	}
}

// mendRare replaces the outputs that may have overflowed or underflowed on the way, as none of float32 can.
func mendRare[F Float](y []F, of moving.Series[F], s moving.Statistic) {
	if arith.Is64[F]() {
		of.Rare(s, func(step int, right float64) { y[step] = F(right) })
	}
}
