package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
)

const momentsCost parallel.Cost = 100

// MeanVariance is Σw·x/Σw, and the variance unless that is nil. Weights of nil are 1.
func MeanVariance(path isa.Path, dst, variance []float32, b *batch, weights []float32, correction float64) []float32 {
	return pooled(path, dst, variance, b, &formula{Kind: f64.MeanVariance, Side: weights, Correction: correction}, quickPass{momentsCost, byMoments})
}

// MeanStdDev is MeanVariance with the root of the variance.
func MeanStdDev(path isa.Path, dst, stdDev []float32, b *batch, weights []float32, correction float64) []float32 {
	return pooled(path, dst, stdDev, b, &formula{Kind: f64.MeanStdDev, Side: weights, Correction: correction}, quickPass{momentsCost, byMoments})
}

// byMoments takes the variance as the mean square less the squared mean. It is rare where the spread is too small beside the mean for that.
func byMoments(t *tile) {
	t.weigh()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Moments(args) })
	t.args.Bessel, t.args.StdDev, t.args.Count = t.besselFactors(), t.Kind == f64.MeanStdDev, t.args.Divisor
	if t.weights() != nil {
		t.args.Count = t.forEachOutput(&t.count, &t.terms)
	}
	wavg.On(t.path).Spread(&t.args)
}

// besselFactors is what corrects the variance of each output.
func (t *tile) besselFactors() *loop.Plane[float64] {
	switch {
	case t.Correction == 0:
		return t.forEveryOutput(&t.bessel, 1)
	case t.weights() == nil && t.runs == nil && !t.holes:
		return t.forEveryOutput(&t.bessel, t.weightsOf(0).Bessel(t.Correction))
	}
	for i := range t.items {
		t.itemBessel[i] = t.weightsOf(i).Bessel(t.Correction)
	}
	return t.forEachOutput(&t.bessel, &t.itemBessel)
}

// weightsOf sums up the weights of the tile's i-th item, once it has been weighed.
func (t *tile) weightsOf(i int) running.Weights {
	total, squares := t.totalWeight(i), t.totalSquares[i]
	if t.weights() == nil {
		return running.Counting(total)
	}
	if t.terms[i] <= 1 {
		return running.Weighing(total)
	}
	if pairs := float64(total*total) - squares; !(pairs < 0x1p-16*squares) {
		return running.Weights{Total: total, Squares: squares, Pairs: pairs}
	}
	return running.WeightsOf(&t.b, t.weights(), t.item+i) // one weight dominates, and the difference has lost its digits
}
