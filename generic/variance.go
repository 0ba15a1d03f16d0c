package generic

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/unbounded"
)

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², Count×Dim. variances has one for each value, or for each position.
// variance, unless nil, receives 1/Σσ⁻², Count×Dim. See kernels.InverseVarianceMean.
func InverseVarianceMean[F Float](dst, variance []F, b Batch[F], variances []F) []F {
	dst = check.InverseVarianceMean("generic.InverseVarianceMean", dst, variance, b.checked(), variances)
	it := b.items()
	defer it.close()
	for it.next() {
		out, combined := it.pooled(dst), it.pooled(variance)
		if it.n == 0 {
			fill(out, 0)
			fill(combined, math.Inf(1))
			continue
		}
		if len(variances) != b.checked().Positions()*b.Dim {
			own := it.kept(variances)
			weights, lowest := inverseWeights(it, own)
			fill(combined, math.Abs(lowest)/weightedMean(out, it, weights))
			if hasUnderflowed[F](weights) {
				for c, mean := range out {
					if arith.IsFinite(float64(mean)) {
						out[c] = F(unbounded.InverseVarianceMean(it.channel(c), own))
					}
				}
			}
			continue
		}
		for first := 0; first < b.Dim; first += stripWidth {
			it.inverseVarianceMeans(out, combined, variances, first)
		}
	}
	return dst
}

// inverseVarianceMeans takes the channels from first on, of which each value has a variance of its own.
func (it *item[F]) inverseVarianceMeans(means, combined, variances []F, first int) {
	width := min(stripWidth, it.dim-first)
	var one [2]float64
	sums, totals := one[:1], one[1:]
	if it.dim == 1 {
		sums[0], totals[0] = sumOverVariances(it.channel(0), it.kept(variances))
	} else {
		both := sized[float64](&it.room, forSums, 2*width)
		sums, totals = both[:width], both[width:]
		it.addUp(both, first, width, func(x []F, rows []int, lo int) {
			for k, row := range rows {
				addOverVariances(sums, totals, x[row:], variances[(it.start+it.place(lo+k))*it.dim+first:])
			}
		})
	}
	for c, products := range sums {
		mean, variance := products/totals[c], 1/totals[c]
		if !arith.IsFinite(mean) || !arith.IsFinite(variance) || losesDigits(products, totals[c]) {
			// Beside the lowest variance no weight is above 1, and variances of 0 have a limit.
			own := it.pick(forKept, variances[first+c:], it.dim)
			weights, lowest := inverseWeights(it, own)
			total := sum(weights)
			if mean, variance = 0, math.Abs(lowest)/total; total != 0 {
				mean = quotient(it.channel(first+c), weights, total)
			}
			if arith.IsFinite(mean) && hasUnderflowed[F](weights) {
				mean = unbounded.InverseVarianceMean(it.channel(first+c), own)
			}
		}
		if means[first+c] = F(mean); combined != nil {
			combined[first+c] = F(variance)
		}
	}
}

// hasUnderflowed reports whether a weight has lost digits that a large F could bring to light.
func hasUnderflowed[F Float](weights []float64) bool {
	return arith.Is64[F]() && slices.ContainsFunc(weights, func(w float64) bool { return 0 < w && w < 0x1p-1022 })
}

// sumOverVariances is Σx/v and Σ1/v.
func sumOverVariances[F Float](x, variances []F) (products, total float64) {
	if half := len(x) / 2; half > blockLen {
		products, total = sumOverVariances(x[:half], variances)
		more, weight := sumOverVariances(x[half:], variances[half:])
		return products + more, total + weight
	}
	for k, v := range variances[:len(x)] {
		w := precision(v)
		products, total = products+w*float64(x[k]), total+w
	}
	return products, total
}

// addOverVariances is sumOverVariances for each channel of one row.
func addOverVariances[F Float](products, totals []float64, x, variances []F) {
	totals, x = totals[:len(products)], x[:len(products)]
	for c, v := range variances[:len(products)] {
		w := precision(v)
		products[c] += w * float64(x[c])
		totals[c] += w
	}
}

// precision is 1/variance, or NaN for a negative one.
func precision[F Float](variance F) float64 {
	if variance < 0 {
		return math.NaN()
	}
	return 1 / float64(variance)
}

// InverseVariancePool weights each position by the inverse of the variance of its own Dim ≥ 2 values, Count×Dim.
// weights, unless nil, receives the weight of each position. See kernels.InverseVariancePool.
func InverseVariancePool[F Float](dst, weights []F, b Batch[F]) []F {
	dst = check.InverseVariancePool("generic.InverseVariancePool", dst, weights, b.checked())
	if b.Dim == 0 {
		clear(weights)
		return dst
	}
	it := b.items()
	defer it.close()
	for it.next() {
		deviations := it.weights()
		for k := range deviations {
			deviations[k] = deviation(it.row(k))
		}
		w, _ := inverseWeights(it, deviations)
		for k, root := range w {
			if root != 0 {
				w[k] = max(root*root, faint)
			}
		}
		it.writeWeights(weights, w, weightedMean(it.pooled(dst), it, w))
	}
	b.checked().ClearGaps(weights, 1)
	return dst
}

// inverseWeights is the inverseWeight of each kept position of an item, and their lowest v, which may be the item's room for weights.
func inverseWeights[F, V Float](it *item[F], v []V) (weights []float64, lowest float64) {
	weights, lowest = it.weights(), least(v, 1)
	for k, v := range v {
		weights[k] = inverseWeight(float64(v), lowest)
	}
	return weights, lowest
}

// inverseWeight is lowest/v, or its limit. It is 0 only where that is so in exact arithmetic.
func inverseWeight(v, lowest float64) float64 {
	switch {
	case v > math.MaxFloat64:
		return 0
	case lowest > 0:
		return max(lowest/v, faint)
	case lowest != 0:
		return math.NaN()
	case v == 0:
		return 1
	}
	return 0
}

// deviation is √(Σ(x − mean)²/2n), a multiple of the standard deviation that is always in range.
// It is exactly 0 for equal values, and NaN if one is not finite.
func deviation[F Float](x []F) float64 {
	n := float64(len(x))
	mean := sum(x) / n
	squares := sumOfSquares(x, nil, mean)
	if isTrustedVariance[F](nil, mean, squares, squares/n, 1) {
		return math.Sqrt(squares / (2 * n))
	}
	return unbounded.Variance(x, nil, 0).Div(unbounded.Of(2)).Sqrt().Float()
}
