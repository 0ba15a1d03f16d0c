package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/running"
)

// MeanVariance is μ = Σw·x/Σw, Count×Dim. variance, unless nil, receives Σw(x−μ)²/(Σw − correction·Σw²/Σw).
// An item's nonzero weights should lie within a factor of 1e300 of each other. See kernels.MeanVariance.
func MeanVariance[F Float](dst, variance []F, b Batch[F], weights []F, correction float64) []F {
	dst = check.MeanAndSpread("generic.MeanVariance", dst, "variance", variance, b.checked(), weights, correction)
	return b.meanAndSpread(dst, variance, weights, correction, func(scaled, unit float64) float64 { return scaled / unit / unit })
}

// MeanStdDev is [MeanVariance] with the root of the variance. See kernels.MeanStdDev.
func MeanStdDev[F Float](dst, stdDev []F, b Batch[F], weights []F, correction float64) []F {
	dst = check.MeanAndSpread("generic.MeanStdDev", dst, "stdDev", stdDev, b.checked(), weights, correction)
	return b.meanAndSpread(dst, stdDev, weights, correction, func(scaled, unit float64) float64 { return math.Sqrt(scaled) / unit })
}

// meanAndSpread sets spread to what finish makes of the variance of unit·x.
func (b *Batch[F]) meanAndSpread(dst, spread, weights []F, correction float64, finish func(scaled, unit float64) float64) []F {
	it := b.items()
	defer it.close()
	for it.next() {
		scaled, sums, heaviest := scaledWeights(&it, it.span(weights, 1))
		means, spreads, bessel := it.pooled(dst), it.pooled(spread), sums.Bessel(correction)
		for c := range means {
			mean, variance, unit := sums.Total, sums.Total, 1.0 // zeros, or NaNs
			if sums.Total > 0 {
				mean, variance, unit = moments(it.channel(c), scaled, sums.Total, heaviest)
			}
			if means[c] = F(mean); spreads != nil {
				spreads[c] = F(finish(variance*bessel, unit))
			}
		}
	}
	return dst
}

// scaledWeights gives the weights of the kept positions, scaled so that their squares stay in range, and which is the heaviest.
func scaledWeights[F Float](it *item[F], weights []F) (scaled []float64, sums running.Weights, heaviest int) {
	scaled = it.weights()[:0]
	for k, i := range it.kept {
		if scaled = append(scaled, running.WeightAt(weights, i)); scaled[k] > scaled[heaviest] {
			heaviest = k
		}
	}
	if len(scaled) > 0 {
		unit := unitScale(scaled[heaviest])
		for k := range scaled {
			if scaled[k] != 0 {
				scaled[k] = math.Copysign(max(math.Abs(scaled[k])*unit, faint), scaled[k])
			}
			sums = sums.Merge(running.Weighing(scaled[k]))
		}
	}
	return scaled, sums, heaviest
}

// moments gives the mean of x, and the variance of unit·x for a unit that keeps the squares in range.
// It measures from the heaviest value, which is never far from the mean, so that a large mean takes no digits from the spread.
func moments[F Float](x []F, weights []float64, total float64, heaviest int) (mean, variance, unit float64) {
	var largest, special float64
	for k, w := range weights {
		if v := float64(x[k]); w != 0 && !(math.Abs(v) <= largest) {
			if isFinite(v) {
				largest = math.Abs(v)
			} else {
				special += v
			}
		}
	}
	if special != 0 {
		return special, math.NaN(), 1
	}
	unit = min(0x1p300*unitScale(largest), 0x1p1023) // large, so that a small square times a small weight does not underflow
	origin := float64(x[heaviest]) * unit
	offset := meanFrom(origin, x, weights, total, unit)
	if mean = origin + offset; math.Abs(mean) < math.Abs(origin)/256 { // the two have cancelled
		mean = meanFrom(0, x, weights, total, unit)
	}
	var squares tally
	for k, w := range weights {
		if w != 0 {
			deviation := float64(x[k])*unit - origin - offset
			squares.add(w * deviation * deviation)
		}
	}
	return mean / unit, squares.value() / total, unit
}

// meanFrom is the weighted mean of unit·x − origin.
func meanFrom[F Float](origin float64, x []F, weights []float64, total, unit float64) float64 {
	var sum tally
	for k, w := range weights {
		if w != 0 {
			sum.add(w * (float64(x[k])*unit - origin))
		}
	}
	return sum.value() / total
}
