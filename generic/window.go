package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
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
	eachKeptSeries(stdDev, &b, nil, func(y []float64, s moving.Series) {
		moving.Apply(&momentsPool, y, window,
			func(i int) moving.Moments { return moving.MomentsOf(s.X[i]) },
			func(m moving.Moments) float64 { return m.Deviation(correction) })
		mendRare[F](y, s, moving.Statistic{Kind: moving.Deviation, Window: window, Correction: correction})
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
	eachKeptSeries(dst, &b, weights, func(y []float64, s moving.Series) {
		moving.Apply(&productsPool, y, window, func(i int) moving.Products { return moving.ProductsOf(s.X[i], s.Weights[i]) }, moving.Products.Mean)
		mendRare[F](y, s, moving.Statistic{Kind: moving.WeightedMean, Window: window})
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
	eachKeptSeries(dst, b, nil, func(y []float64, s moving.Series) {
		moving.Apply(&leastPool, y, window,
			func(i int) moving.Least { return moving.Least{Value: sign * s.X[i]} },
			func(l moving.Least) float64 { return sign * l.Value })
	})
}

var (
	momentsPool  scratch.Pool[moving.Moments]
	productsPool scratch.Pool[moving.Products]
	leastPool    scratch.Pool[moving.Least]
	stepPool     scratch.Pool[int]
)

// mendRare replaces the outputs that may have overflowed or underflowed on the way, as none of float32 can.
func mendRare[F Float](y []float64, of moving.Series, s moving.Statistic) {
	if isWide[F]() {
		s.Rare(of, func(step int, right float64) { y[step] = right })
	}
}

// eachKeptSeries asks formula for the outputs y of the kept steps of each channel of each item. A masked step repeats the output before it.
func eachKeptSeries[F Float](dst []F, b *Batch[F], weights []F, formula func(y []float64, s moving.Series)) {
	eachTimeline(dst, b.checked(), func(_ int, s timeline[F]) {
		steps, room := stepPool.Get(s.steps), scratch.Float64.Get(3*s.steps)
		defer stepPool.Put(steps)
		defer scratch.Float64.Put(room)
		kept := steps.Values[:0]
		for lo, hi := s.nextKept(0, nil); lo < hi; lo, hi = s.nextKept(hi, nil) {
			for step := lo; step < hi; step++ {
				kept = append(kept, step)
			}
		}
		y, series := room.Values[:len(kept)], moving.Series{X: room.Values[s.steps:][:len(kept)]}
		if weights != nil {
			series.Weights = room.Values[2*s.steps:][:len(kept)]
			for i, step := range kept {
				series.Weights[i] = float64(weights[s.first+step])
			}
		}
		for c := range s.dim {
			for i, step := range kept {
				series.X[i] = float64(s.x[step*s.dim+c])
			}
			formula(y, series)
			for i, step := range kept {
				s.dst[step*s.dim+c] = F(y[i])
			}
		}
		// Only now are the outputs there for the masked steps to repeat.
		for lo, hi := s.nextKept(0, nil); lo < hi; lo, hi = s.nextKept(hi, nil) {
		}
	})
}
