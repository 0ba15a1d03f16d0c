package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/unbounded"
)

// PowerMean is (Σxᵖ/n)^(1/p), Count×Dim; p = 0 is the geometric mean. See kernels.PowerMean.
func PowerMean[F Float](dst []F, b Batch[F], p float64) []F {
	const fn check.Func = "generic.PowerMean"
	fn.Power(p)
	return b.powerMean(check.Pooled(fn, dst, b.checked()), nil, p, math.Inf(-1))
}

// WeightedPowerMean is (Σw·xᵖ/Σw)^(1/p), Count×Dim. weights has one for each position, or is nil for uniform.
// See kernels.WeightedPowerMean.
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
		if weights == nil && it.n > 0 && power.isDirect() {
			for first := 0; first < it.dim; first += stripWidth {
				it.directPowerMeans(it.pooled(dst)[first:min(first+stripWidth, it.dim)], first, &power, floor)
			}
			continue
		}
		out, w := it.pooled(dst), newShares(it.kept(weights), it.n)
		if !(w.total > 0) {
			fill(out, w.total)
			continue
		}
		for c := range out {
			out[c] = F(powerMean(it.channel(c), &w, &power, floor))
		}
	}
	return dst
}

// directPowerMeans sums the powers as they are, for the channels from first on.
// Only a sum near the ends of the range needs the care of powerMean.
func (it *item[F]) directPowerMeans(means []F, first int, power *exponent, floor float64) {
	var one [1]float64
	sums := one[:]
	if it.dim == 1 {
		sums[0] = sumOfPowers(it.channel(0), power.factors, floor)
	} else {
		sums = sized[float64](&it.room, forSums, len(means))
		it.addUp(sums, first, len(sums), func(x []F, rows []int, _ int) { addPowers(sums, x, rows, power.factors, floor) })
	}
	for c, sum := range sums {
		if mean := sum / float64(it.n); 0x1p-900 < math.Abs(mean) && math.Abs(mean) < 0x1p900 {
			means[c] = F(directRoot(mean, power.factors))
		} else {
			uniform := newShares[F](nil, it.n)
			means[c] = F(powerMean(it.channel(first+c), &uniform, power, floor))
		}
	}
}

// sumOfPowers is Σmax(x, floor)ⁿ, with n as in directPowers.
func sumOfPowers[F Float](x []F, n uint, floor float64) float64 {
	if half := len(x) / 2; half > blockLen {
		return sumOfPowers(x[:half], n, floor) + sumOfPowers(x[half:], n, floor)
	}
	var a, b float64
	for ; len(x) > 2; x = x[2:] {
		p, q := directPowers(atLeast(x[0], floor), atLeast(x[1], floor), n)
		a, b = a+p, b+q
	}
	for _, x := range x {
		p, _ := directPowers(atLeast(x, floor), 0, n)
		a += p
	}
	return a + b
}

// addPowers is sumOfPowers for each channel of some rows.
func addPowers[F Float](sums []float64, x []F, rows []int, n uint, floor float64) {
	for ; len(rows) >= 2; rows = rows[2:] {
		x0, x1 := x[rows[0]:][:len(sums)], x[rows[1]:][:len(sums)]
		for c := range sums {
			p, q := directPowers(atLeast(x0[c], floor), atLeast(x1[c], floor), n)
			sums[c] += p + q
		}
	}
	for _, row := range rows {
		for c, x := range x[row:][:len(sums)] {
			p, _ := directPowers(atLeast(x, floor), 0, n)
			sums[c] += p
		}
	}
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
	if !(lo >= 0 && arith.IsFinite(hi)) {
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

// extremes are those of the values that count.
func (s *shares[F]) extremes(x []F) (lo, hi float64) {
	if s.weights == nil {
		return extremes(x)
	}
	lo, hi = math.Inf(1), math.Inf(-1)
	for k, x := range x {
		if s.weights[k] != 0 && !(lo < float64(x) && float64(x) < hi) {
			lo, hi = min(lo, float64(x)), max(hi, float64(x))
		}
	}
	return lo, hi
}

// powerMean is that of one channel.
func powerMean[F Float](x []F, w *shares[F], power *exponent, floor float64) float64 {
	// No power overflows, and none that matters underflows, once the values are divided by the one whose power is largest.
	lo, hi := w.extremes(x)
	pivot, settled := power.pivot(max(lo, floor), max(hi, floor))
	if settled {
		return pivot
	}
	var powers, excesses tally
	var logs [blockLen]float64
	for first := 0; first < len(x); first += blockLen {
		block := x[first:min(first+blockLen, len(x))]
		if power.factors == 0 { // in a loop of their own, the logarithms overlap in time
			for k, x := range block {
				logs[k] = portable.LogRatio(math.Abs(atLeast(x, floor)), pivot)
			}
		}
		var sum, excess float64
		for k, x := range block {
			if share, counts := w.at(first + k); counts {
				term, over := power.term(atLeast(x, floor), pivot, logs[k])
				sum, excess = sum+share*term, excess+share*over
			}
		}
		powers.add(sum)
		excesses.add(excess)
	}
	mean := powers.value() / w.total
	if w.weights != nil && unbounded.HidesPowers(mean, power.p, lo, hi) {
		return unbounded.PowerMean(x, w.weights, power.p, pivot)
	}
	largest := max(-lo, hi, floor) // rounding could take the root past it, and out of range
	return min(max(power.root(mean, excesses.value()/w.total, pivot), -largest), largest)
}

// atLeast is max(x, floor).
func atLeast[F Float](x F, floor float64) float64 {
	if float64(x) < floor {
		return floor
	}
	return float64(x)
}
