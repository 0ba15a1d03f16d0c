package generic

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/scratch"
)

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², Count×Dim. variances has Data's shape, or Count×Len.
// variance, unless nil, receives 1/Σσ⁻², Count×Dim. See kernels.InverseVarianceMean.
func InverseVarianceMean[F Float](dst, variance []F, b Batch[F], variances []F) []F {
	dst = check.InverseVarianceMean("generic.InverseVarianceMean", dst, variance, b.checked(), variances)
	if len(variances) == b.Count*b.Len {
		b.sharedVarianceMean(dst, variance, variances)
		return dst
	}
	for s := range b.strips(nil) {
		v := s
		v.data = part(variances, s.out/s.dim, len(s.data))
		means, totals, ordinary := s.precisionMeans(&v)
		var combined [stripWidth]float64
		if slices.Contains(ordinary[:s.width], false) {
			spans := v.spans()
			shares := s.means(dst, func(c, i int, _ float64) (float64, bool) { return inverseWeight(float64(v.at(i)[c]), spans[c].lo) })
			for c := range s.width {
				combined[c] = math.Abs(spans[c].lo) / shares[c]
			}
		}
		for c := range s.width {
			if ordinary[c] {
				dst[s.out+c], combined[c] = F(means[c]), 1/totals[c]
			}
			if variance != nil {
				variance[s.out+c] = F(combined[c])
			}
		}
	}
	return dst
}

// precisionMeans takes 1/v itself for the weight, in one pass, and reports in which channels that was safe.
func (s *strip[F]) precisionMeans(v *strip[F]) (means, totals [stripWidth]float64, ordinary [stripWidth]bool) {
	var sums [stripWidth]struct{ products, weights tally }
	for lo, hi := range s.blocks {
		x, variances := s.data[lo*s.dim+s.first:hi*s.dim], v.data[lo*s.dim+s.first:]
		for c := range s.width {
			var products, weights float64
			for i := c; i < len(x); i += s.dim {
				w := 1 / float64(variances[i])
				if w > 0 {
					products += float64(w * float64(x[i]))
					weights += w
				} else if !(variances[i] > 0) {
					weights = math.NaN()
				}
			}
			sums[c].products.add(products)
			sums[c].weights.add(weights)
		}
	}
	for c := range s.width {
		totals[c] = sums[c].weights.value()
		means[c], ordinary[c] = quotient(sums[c].products.value(), totals[c])
		ordinary[c] = ordinary[c] && totals[c] > 0x1p-900 && isFinite(means[c])
	}
	return means, totals, ordinary
}

// sharedVarianceMean is InverseVarianceMean with one variance for all the channels of a position.
func (b *Batch[F]) sharedVarianceMean(dst, variance, variances []F) {
	for item := range b.outputs() {
		s, variances := b.sequence(item), part(variances, item, b.Len)
		least := math.Inf(1)
		for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
			least = min(least, float64(leastOf(variances[lo:hi], 1)))
		}
		total := combine(part(dst, item, b.Dim), b.Len, byWeights, func(i int) ([]F, float64) {
			if w, kept := inverseWeight(float64(variances[i]), least); kept {
				return s.keptRow(i), w
			}
			return nil, 0
		})
		out := part(variance, item, b.Dim)
		for c := range out {
			out[c] = F(math.Abs(least) / total)
		}
	}
}

// InverseVariancePool weights each position by the inverse of the variance of its own Dim ≥ 2 values, Count×Dim.
// weights, unless nil, receives the weights, Count×Len. See kernels.InverseVariancePool.
func InverseVariancePool[F Float](dst, weights []F, b Batch[F]) []F {
	dst = check.InverseVariancePool("generic.InverseVariancePool", dst, weights, b.checked())
	if len(b.Data) == 0 {
		clear(dst)
		clear(weights)
		return dst
	}
	buffer := scratch.Float64.Get(b.Len)
	defer scratch.Float64.Put(buffer)
	spreads := buffer.Values
	for item := range b.Count {
		s, least := b.sequence(item), math.Inf(1)
		for i := range spreads {
			spreads[i] = math.Inf(1)
			if row := s.keptRow(i); row != nil {
				spreads[i] = spread(row)
			}
			least = min(least, spreads[i])
		}
		term := func(i int) ([]F, float64) {
			if w, kept := inverseWeight(spreads[i], least); kept {
				return s.keptRow(i), float64(w * w)
			}
			return nil, 0
		}
		total := combine(part(dst, item, b.Dim), b.Len, byWeights, term)
		out := part(weights, item, b.Len)
		for i := range out {
			out[i] = 0
			if row, w := term(i); row != nil {
				out[i] = F(w / total)
			}
		}
	}
	return dst
}

// inverseWeight is least/v, or its limit, and whether that is above 0 in exact arithmetic.
func inverseWeight(v, least float64) (weight float64, kept bool) {
	switch {
	case math.IsInf(v, 1):
		return 0, false
	case least > 0:
		return least / v, true
	case least != 0:
		return math.NaN(), true
	case v == 0:
		return 1, true
	}
	return 0, false
}

// spread is a fixed multiple of the standard deviation of x, which unlike the variance is always in range.
// It is exactly 0 for equal values, and NaN if one is not finite.
func spread[F Float](x []F) float64 {
	n := float64(len(x))
	deviation := func(scale float64) float64 {
		origin := float64(float64(x[0]) * scale)
		mean := 0.0
		for _, v := range x {
			mean += float64(float64(v)*scale) - origin
		}
		mean /= n
		return math.Sqrt(sumOfSquares(x, scale, origin, mean) / (2 * n))
	}
	if d := deviation(1); inSquaringRange(d) {
		return d
	}
	scale := unitScale(largestMagnitude(x))
	return deviation(scale) / scale
}
