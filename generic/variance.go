package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
)

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², Count×Dim. variances has one for each value, or for each position.
// variance, unless nil, receives 1/Σσ⁻², Count×Dim. See kernels.InverseVarianceMean.
func InverseVarianceMean[F Float](dst, variance []F, b Batch[F], variances []F) []F {
	dst = check.InverseVarianceMean("generic.InverseVarianceMean", dst, variance, b.checked(), variances)
	it := b.items()
	defer it.close()
	for it.next() {
		out, combined := it.pooled(dst), it.pooled(variance)
		if len(variances) != b.checked().Positions()*b.Dim {
			weights, lowest := inverseWeights(&it, it.span(variances, 1))
			fill(combined, math.Abs(lowest)/weightedMean(out, &it, weights))
			continue
		}
		for first := 0; first < b.Dim; first += channelsPerPass {
			it.inverseVarianceMeans(out, combined, it.span(variances, b.Dim), first)
		}
	}
	return dst
}

// inverseVarianceMeans takes the channels from first on, of which each value has a variance of its own.
func (it *item[F]) inverseVarianceMeans(means, combined, variances []F, first int) {
	width := min(channelsPerPass, it.dim-first)
	sums, totals := it.room.totals[0][:width], it.room.totals[1][:width]
	clear(sums)
	clear(totals)
	for lo, hi := range it.blocks {
		x, stride := it.block(lo, hi, first, width)
		for c := range width {
			sum, total := sumOverVariances(x[c:], stride, variances[lo*it.dim+first+c:], it.dim)
			sums[c].add(sum)
			totals[c].add(total)
		}
	}
	for c := first; c < first+width; c++ {
		sum, total := sums[c-first].value(), totals[c-first].value()
		mean, variance := sum/total, 1/total
		if underflows := isWide[F]() && total < 0x1p-20 && math.Abs(sum) < 0x1p-900; underflows || !isFinite(variance) || !isFinite(mean) || !isFinite(total) {
			// Beside the lowest variance no weight is above 1, and variances of 0 have a limit.
			v := it.keptOf(variances, it.dim, c)
			lowest := least(v, 1)
			mean, total = meanBy(it.channel(c), func(k int) float64 { return inverseWeight(float64(v[k]), lowest) })
			variance = math.Abs(lowest) / total
		}
		if means[c] = F(mean); combined != nil {
			combined[c] = F(variance)
		}
	}
}

// sumOverVariances is Σx/v and Σ1/v. A variance of +Inf is skipped, and a negative one gives NaN.
func sumOverVariances[F Float](x []F, stride int, v []F, vStride int) (sum, total float64) {
	for i, j := 0, 0; i < len(x); i, j = i+stride, j+vStride {
		if w := 1 / float64(v[j]); w > 0 {
			sum, total = sum+w*float64(x[i]), total+w
		} else if !(v[j] > 0) {
			total = math.NaN()
		}
	}
	return sum, total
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
		for _, i := range it.kept {
			deviations[i] = deviation(it.row(i))
		}
		w, _ := inverseWeights(&it, deviations)
		for _, i := range it.kept {
			if w[i] != 0 {
				w[i] = max(w[i]*w[i], faint)
			}
		}
		it.writeWeights(weights, w, weightedMean(it.pooled(dst), &it, w))
	}
	b.checked().ClearGaps(weights, 1)
	return dst
}

// inverseWeights is the inverseWeight of each kept position of an item, and their lowest v, which may be the item's room for weights.
func inverseWeights[F, V Float](it *item[F], v []V) (weights []float64, lowest float64) {
	weights, lowest = it.weights(), math.Inf(1)
	for lo, hi := range it.blocks {
		lowest = min(lowest, least(v[lo:hi], 1))
	}
	for _, i := range it.kept {
		weights[i] = inverseWeight(float64(v[i]), lowest)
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
	ofScaled := func(scale float64) float64 {
		// Measured from the first value, a small spread loses nothing to a large mean.
		origin, sum := scale*float64(x[0]), 0.0
		for _, x := range x {
			sum += scale*float64(x) - origin
		}
		return math.Sqrt(sumOfSquares(x, scale, origin, sum/n) / (2 * n))
	}
	if d := ofScaled(1); inSquaringRange(d) {
		return d
	}
	scale := unitScale(largestMagnitude(x))
	return ofScaled(scale) / scale
}
