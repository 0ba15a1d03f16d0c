package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/unbounded"
)

// MeanVariance is μ = Σw·x/Σw, Count×Dim. variance, unless nil, receives Σw(x−μ)²/(Σw − correction·Σw²/Σw).
// See kernels.MeanVariance.
func MeanVariance[F Float](dst, variance []F, b Batch[F], weights []F, correction float64) []F {
	dst = check.MeanAndSpread("generic.MeanVariance", dst, "variance", variance, b.checked(), weights, correction)
	return b.meanAndSpread(dst, variance, weights, correction, false)
}

// MeanStdDev is [MeanVariance] with the root of the variance. See kernels.MeanStdDev.
func MeanStdDev[F Float](dst, stdDev []F, b Batch[F], weights []F, correction float64) []F {
	dst = check.MeanAndSpread("generic.MeanStdDev", dst, "stdDev", stdDev, b.checked(), weights, correction)
	return b.meanAndSpread(dst, stdDev, weights, correction, true)
}

// meanAndSpread takes one pass for the means, and one for the squares around them. spread gets the variance, or its root.
func (b *Batch[F]) meanAndSpread(dst, spread, weights []F, correction float64, root bool) []F {
	it := b.items()
	defer it.close()
	for it.next() {
		means, spreads, w := it.pooled(dst), it.pooled(spread), it.kept(weights)
		total, bessel := weightsOfSpread(w, it.n, correction)
		if !(total > 0) { // zeros, or NaNs
			fill(means, total)
			fill(spreads, total)
			continue
		}
		if spreads == nil {
			quotients(means, it, w, total)
			continue
		}
		for first := 0; first < it.dim; first += stripWidth {
			var one [2]float64
			centres, squares := one[:1], one[1:]
			if it.dim == 1 {
				x := it.channel(0)
				centres[0] = quotient(x, w, total)
				squares[0] = sumOfSquares(x, w, centres[0])
			} else {
				centres, squares = it.stripSquares(first, w, total)
			}
			for c, mean := range centres {
				variance := squares[c] / total
				if !isTrustedVariance(w, mean, squares[c], variance, bessel) {
					variance = carefulSpread(it.channel(first+c), w, correction, root)
				} else if variance *= bessel; root {
					variance = math.Sqrt(variance)
				}
				means[first+c], spreads[first+c] = F(mean), F(variance)
			}
		}
	}
	return dst
}

// weightsOfSpread is Σw, or NaN if a weight is negative or not finite, and the factor that corrects a variance.
func weightsOfSpread[F Float](weights []F, n int, correction float64) (total, bessel float64) {
	if weights == nil {
		return float64(n), running.Counting(float64(n)).Bessel(correction)
	}
	total, signed := sumAndSigns(weights)
	if signed && !(least(weights, 1) >= 0) || !arith.IsFinite(total) && !arith.IsFinite(greatest(weights)) {
		return math.NaN(), 1
	}
	if correction == 0 {
		return total, 1
	}
	var sums running.Weights
	unit := unitScale(greatest(weights)) // so that their squares stay in range
	for _, w := range weights {
		sums = sums.Merge(running.Weighing(unit * float64(w)))
	}
	return total, sums.Bessel(correction)
}

// stripSquares is the mean and Σw·(x − mean)² of each channel in the strip from first on.
func (it *item[F]) stripSquares(first int, weights []F, total float64) (_, _ []float64) {
	width := min(stripWidth, it.dim-first)
	both := sized[float64](&it.room, forResults, 2*width)
	means, squares := both[:width], both[width:]
	stripQuotients(means, it, first, weights, total)
	it.addUp(squares, first, width, func(x []F, rows []int, lo int) { addSquares(squares, means, x, rows, from(weights, lo)) })
	return means, squares
}

// addSquares adds w·(x − mean)² to the sum of each channel. It takes rows in pairs, and gives an odd one a twin of weight 0.
func addSquares[F Float](sums, means []float64, x []F, rows []int, weights []F) {
	means = means[:len(sums)]
	for k := 0; k < len(rows); k += 2 {
		x0, w0 := x[rows[k]:][:len(sums)], arith.WeightAt(weights, k)
		x1, w1 := x0, 0.0
		if k+1 < len(rows) {
			x1, w1 = x[rows[k+1]:][:len(sums)], arith.WeightAt(weights, k+1)
		}
		for c, mean := range means {
			d0, d1 := float64(x0[c])-mean, float64(x1[c])-mean
			sums[c] += w0*d0*d0 + w1*d1*d1
		}
	}
}

// isTrustedVariance reports whether nothing has left the range, and the spread is far above the rounding of the mean.
func isTrustedVariance[F Float](weights []F, mean, squares, variance, bessel float64) bool {
	if squares == 0 { // the values are equal, unless their squares can have underflowed
		return !arith.Is64[F]() || weights == nil && math.Abs(mean) > 0x1p-400
	}
	if math.IsNaN(mean) {
		return true
	}
	if squares < 0x1p-900 || variance < 0x1p-900 {
		return false
	}
	return variance > 0x1p-50*mean*mean && variance*bessel < 0x1p1000 && bessel < 0x1p500
}

// carefulSpread is the variance of one channel, or its root, for any input.
func carefulSpread[F Float](x, weights []F, correction float64, root bool) float64 {
	variance := unbounded.Variance(x, weights, correction)
	if root {
		return variance.Sqrt().Float()
	}
	return variance.Float()
}
