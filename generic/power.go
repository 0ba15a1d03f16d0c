package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
)

// PowerMean is (Σxᵖ/n)^(1/p), Count×Dim; p = 0 is the geometric mean. See kernels.PowerMean.
func PowerMean[F Float](dst []F, b Batch[F], p float64) []F {
	const fn check.Func = "generic.PowerMean"
	fn.Power(p)
	return b.powerMean(check.Pooled(fn, dst, b.checked()), nil, p, math.Inf(-1))
}

// WeightedPowerMean is (Σw·xᵖ/Σw)^(1/p), Count×Dim. weights has one for each position, or is nil for uniform.
// An item's nonzero weights should lie within a factor of 1e300 of each other. See kernels.WeightedPowerMean.
func WeightedPowerMean[F Float](dst []F, b Batch[F], weights []F, p float64) []F {
	const fn check.Func = "generic.WeightedPowerMean"
	fn.Power(p)
	return b.powerMean(check.Weighted(fn, dst, b.checked(), weights), weights, p, math.Inf(-1))
}

// GeM is the [PowerMean] of max(x, eps), Count×Dim. See kernels.GeM.
func GeM[F Float](dst []F, b Batch[F], p, eps float64) []F {
	const fn check.Func = "generic.GeM"
	fn.Power(p)
	fn.Floor(eps)
	return b.powerMean(check.Pooled(fn, dst, b.checked()), nil, p, eps)
}

// powerMean is (Σw·max(x, floor)ᵖ/Σw)^(1/p).
func (b *Batch[F]) powerMean(dst, weights []F, p, floor float64) []F {
	if p == 1 && weights == nil && floor < 0 {
		return b.means(dst, nil)
	}
	power := newExponent(p)
	it := b.items()
	defer it.close()
	for it.next() {
		out, w := it.pooled(dst), newShares(it.keptOf(it.span(weights, 1), 1, 0), it.n)
		if !(w.total > 0) {
			fill(out, w.total)
			continue
		}
		if weights == nil && power.factors > 0 && p > 1 {
			for first := 0; first < len(out); first += channelsPerPass {
				it.wholePowerMeans(out, first, &power, floor)
			}
			continue
		}
		for c := range out {
			out[c] = F(powerMean(it.channel(c), &w, &power, floor))
		}
	}
	return dst
}

// wholePowerMeans multiplies out a small whole power, for the channels from first on.
// Only a sum near the ends of the range needs the care of powerMean.
func (it *item[F]) wholePowerMeans(means []F, first int, power *exponent, floor float64) {
	sums := it.room.totals[0][:min(channelsPerPass, it.dim-first)]
	clear(sums)
	for lo, hi := range it.blocks {
		x, stride := it.block(lo, hi, first, len(sums))
		for c := range sums {
			sums[c].add(sumOfPowers(x[c:], stride, power.factors, floor))
		}
	}
	for c, sum := range sums {
		if mean := sum.value() / float64(it.n); 0x1p-900 < math.Abs(mean) && math.Abs(mean) < 0x1p900 {
			means[first+c] = F(wholeRoot(mean, power.factors))
		} else {
			uniform := newShares[F](nil, it.n)
			means[first+c] = F(powerMean(it.channel(first+c), &uniform, power, floor))
		}
	}
}

// sumOfPowers is Σmax(x, floor)ⁿ, of values that are stride apart.
func sumOfPowers[F Float](x []F, stride int, n uint, floor float64) (sum float64) {
	for i := 0; i < len(x); i += stride {
		sum += wholePower(atLeast(x[i], floor), n)
	}
	return sum
}

// shares are the weights of the kept positions, scaled to at most 1.
type shares[F Float] struct {
	weights []F // nil for ones
	scale   float64
	total   float64 // NaN if a weight is negative or not finite
}

func newShares[F Float](weights []F, n int) shares[F] {
	if len(weights) == 0 {
		return shares[F]{scale: 1, total: float64(n)}
	}
	lo, hi := extremes(weights)
	if !(lo >= 0 && isFinite(hi)) {
		return shares[F]{total: math.NaN()}
	}
	var total tally
	scale := unitScale(hi)
	for _, w := range weights {
		total.add(scale * float64(w))
	}
	return shares[F]{weights, scale, total.value()}
}

// at is the k-th share, and whether its position counts.
func (s *shares[F]) at(k int) (share float64, counts bool) {
	if s.weights == nil {
		return 1, true
	}
	return s.scale * float64(s.weights[k]), s.weights[k] != 0
}

// powerMean is that of one channel.
func powerMean[F Float](x []F, w *shares[F], power *exponent, floor float64) float64 {
	// No power overflows, and none that matters underflows, once the values are divided by the one whose power is largest.
	lo, hi := math.Inf(1), math.Inf(-1)
	for k, x := range x {
		if _, counts := w.at(k); counts && !(lo < float64(x) && float64(x) < hi) {
			lo, hi = min(lo, float64(x)), max(hi, float64(x))
		}
	}
	pivot, settled := power.pivot(max(lo, floor), max(hi, floor))
	if settled {
		return pivot
	}
	var powers, excesses tally
	for k, x := range x {
		if share, counts := w.at(k); counts {
			term, excess := power.term(atLeast(x, floor), pivot)
			powers.add(share * term)
			excesses.add(share * excess)
		}
	}
	return power.root(powers.value()/w.total, excesses.value()/w.total, pivot)
}

// atLeast is max(x, floor).
func atLeast[F Float](x F, floor float64) float64 {
	if float64(x) < floor {
		return floor
	}
	return float64(x)
}
