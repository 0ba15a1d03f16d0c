package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/unbounded"
	"github.com/wavg/wavg/internal/view"
)

// The functions here take a weight for each kept position, or nil for ones. They multiply and add as anyone would,
// and leave to carefulQuotient the results that may have overflowed, underflowed, or met a value that is not finite.

// weightedMean sets dst to Σw·x/Σw, or to zeros if Σw is 0. It returns Σw.
func weightedMean[F, W Float](dst []F, it *item[F], weights []W) float64 {
	total := totalWeight(weights, it.n)
	quotients(dst, it, weights, total)
	return total
}

// totalWeight is Σw of n positions, however much the weights cancel.
func totalWeight[W Float](weights []W, n int) float64 {
	if weights == nil {
		return float64(n)
	}
	total, signed := sumAndSigns(weights)
	if arith.IsFinite(total) && (!signed || math.Abs(total) >= -least(weights, 1)*float64(n)/256) {
		return total
	}
	return math.Ldexp(exactSum(weights))
}

func exactSum[F Float](x []F) (frac float64, exp int) {
	var sum exact.Sum
	for _, x := range x {
		sum.Add(float64(x))
	}
	return sum.Frexp()
}

// quotients sets dst to Σw·x/divisor, or to zeros if that is 0. dst may be one of the positions.
func quotients[F, W Float](dst []F, it *item[F], weights []W, divisor float64) {
	switch {
	case divisor == 0 || it.n == 0:
		view.Clear(dst)
	case it.dim == 1:
		dst[0] = F(quotient(it.channel(0), weights, divisor))
	default:
		for first := 0; first < len(dst); first += stripWidth {
			stripQuotients(dst[first:min(first+stripWidth, len(dst))], it, first, weights, divisor)
		}
	}
}

// quotient is Σw·x/divisor for one channel.
func quotient[F, W Float](x []F, weights []W, divisor float64) float64 {
	var products float64
	if weights == nil {
		products = sum(x)
	} else {
		products = dot(x, weights)
	}
	if q := products / divisor; arith.IsFinite(q) && !losesDigits(products, divisor) {
		return q
	}
	return carefulQuotient(x, weights, divisor)
}

// losesDigits reports whether the divisor has overflowed, or is so small that products which have underflowed could show.
func losesDigits(products, divisor float64) bool {
	return !arith.IsFinite(divisor) || divisor*divisor < 0x1p-40 && math.Abs(products) < 0x1p-900
}

// stripQuotients is quotient for the channels from first on.
func stripQuotients[D, F, W Float](dst []D, it *item[F], first int, weights []W, divisor float64) {
	sums := sized[float64](&it.room, forSums, len(dst))
	it.addUp(sums, first, len(sums), func(x []F, rows []int, lo int) { addRows(sums, x, rows, from(weights, lo)) })
	if weights == nil && !arith.Is64[F]() { // such a sum is always right
		scaled(dst, sums, 1/divisor)
		return
	}
	inverse, ordinary := 1/divisor, !losesDigits(0, divisor)
	for c, sum := range sums[:len(dst)] {
		q := sum * inverse
		if arith.Is64[D]() { // where the second rounding would show
			q = sum / divisor
		}
		if !arith.IsFinite(q) || !ordinary && losesDigits(sum, divisor) {
			q = carefulQuotient(it.channel(first+c), weights, divisor)
		}
		dst[c] = D(q)
	}
}

// addRows adds w·x to the sum of each channel. Up to four rows share each load and store of a sum.
func addRows[F, W Float](sums []float64, x []F, rows []int, weights []W) {
	n, quarter := len(sums), len(rows)/4
	for k0 := range quarter { // a row from each quarter makes four runs through memory, which the CPU can fetch ahead
		k1, k2, k3 := k0+quarter, k0+2*quarter, k0+3*quarter
		x0, x1, x2, x3 := x[rows[k0]:][:n], x[rows[k1]:][:n], x[rows[k2]:][:n], x[rows[k3]:][:n]
		w0, w1, w2, w3 := arith.WeightAt(weights, k0), arith.WeightAt(weights, k1), arith.WeightAt(weights, k2), arith.WeightAt(weights, k3)
		for c := range sums {
			sums[c] += (w0*float64(x0[c]) + w1*float64(x1[c])) + (w2*float64(x2[c]) + w3*float64(x3[c]))
		}
	}
	k := 4 * quarter
	if k < len(rows)-1 {
		x0, x1, w0, w1 := x[rows[k]:][:n], x[rows[k+1]:][:n], arith.WeightAt(weights, k), arith.WeightAt(weights, k+1)
		for c := range sums {
			sums[c] += w0*float64(x0[c]) + w1*float64(x1[c])
		}
		k += 2
	}
	if k < len(rows) {
		w := arith.WeightAt(weights, k)
		for c, x := range x[rows[k]:][:n] {
			sums[c] += w * float64(x)
		}
	}
}

// faint stands for a weight that is above 0 but has underflowed. A NaN or an infinity shows through it, as it does not through 0.
const faint = math.SmallestNonzeroFloat64

// product is w·x, but 0 for a weight of 0. It is 0 too for a faint weight and a modest x, whose product is negligible and slow to compute.
func product(w, x float64) float64 {
	if !(-faint <= w && w <= faint) || w != 0 && !(math.Abs(x) < 0x1p20) {
		return w * x
	}
	return 0
}

// carefulQuotient is quotient for any input. A weight of 0 skips its value, and one that is not finite gives NaN.
// Exponents are kept apart, so nothing overflows or underflows. An infinite divisor is a Σw that has overflowed.
func carefulQuotient[F, W Float](x []F, weights []W, divisor float64) float64 {
	special := 0.0
	for k, x := range x {
		if w := arith.WeightAt(weights, k); !arith.IsFinite(w) || x != x && w != 0 {
			return math.NaN()
		} else if w != 0 && !arith.IsFinite(float64(x)) {
			special += w * float64(x)
		}
	}
	below, belowExp := math.Frexp(divisor)
	if !arith.IsFinite(divisor) {
		below, belowExp = exactSum(weights)
	}
	if special != 0 {
		return special / below
	}
	var above unbounded.Sum
	for k, x := range x {
		if w := arith.WeightAt(weights, k); w != 0 {
			above.Add(unbounded.Of(w).Mul(unbounded.Of(float64(x))))
		}
	}
	return above.Total().Div(unbounded.Scaled(below, belowExp)).Float()
}

// writeShares writes w/total for each of the item's kept positions to dst, in which positions are stride apart.
func (it *item[F]) writeShares(dst []F, stride int, weights []float64, total float64) {
	for k, w := range weights {
		share := 0.0
		if w != 0 && w != faint {
			share = w / total
		}
		dst[(it.start+it.place(k))*stride] = F(share)
	}
}

// writeWeights sets the item's span of dst, unless that is nil, to weights/total, and to 0 where a position is masked.
func (it *item[F]) writeWeights(dst []F, weights []float64, total float64) {
	if dst != nil {
		it.clearMasked(it.span(dst, 1), 1)
		it.writeShares(dst, 1, weights, total)
	}
}
