package generic

import (
	"math"
	"math/bits"

	"github.com/wavg/wavg/internal/exact"
)

// The functions here take a weight for each of an item's positions, or nil for ones.
// A weight of 0 skips its position, whatever that holds.

// faint stands for a weight that is above 0 but has underflowed. Only a NaN or an infinity shows through it.
const faint = math.SmallestNonzeroFloat64

// product is w·x, by the rules of a weight of 0 and a faint one.
func product(w, x float64) float64 {
	if math.Abs(w) > faint || w != w || w != 0 && !isFinite(x) {
		return w * x
	}
	return 0
}

// weightedSum sets dst to Σw·x.
func weightedSum[F, W Float](dst []F, it *item[F], weights []W) { quotient(dst, it, weights, 1, 1) }

// weightedMean sets dst to Σw·x/Σw, or to zeros if Σw is 0. It returns Σw.
func weightedMean[F, W Float](dst []F, it *item[F], weights []W) float64 {
	total, scale := totalWeight(it, weights)
	if total == 0 {
		clear(dst)
		return 0
	}
	quotient(dst, it, weights, scale, total)
	return total / scale
}

// totalWeight is Σ scale·w, however much the weights cancel. The scale is a power of two,
// which is 1 unless their sum would overflow, or is so small that products could underflow.
func totalWeight[F, W Float](it *item[F], weights []W) (total, scale float64) {
	if weights == nil {
		return float64(it.keeps.Kept()), 1
	}
	var net tally
	gross := 0.0
	for lo, hi := range it.blocks {
		var partial, magnitude float64
		for _, w := range weights[lo:hi] {
			partial += float64(w)
			magnitude += math.Abs(float64(w))
		}
		net.add(partial)
		gross += magnitude
	}
	total = net.value()
	frac, exp := math.Frexp(total)
	if !(gross < 0x1p1000 && math.Abs(total) >= gross/1024) {
		var sum exact.Sum
		for _, i := range it.kept {
			sum.Add(float64(weights[i]))
		}
		frac, exp = sum.Frexp()
	} else if exp > -20 {
		return total, 1
	}
	shift := min(-exp, 1000-weightsExponent(it, weights), 1000)
	return math.Ldexp(frac, exp+shift), math.Ldexp(1, shift)
}

// weightsExponent is an e for which Σ|w| is below 2ᵉ.
func weightsExponent[F, W Float](it *item[F], weights []W) int {
	_, exp := math.Frexp(largestWeight(it, weights))
	return exp + bits.Len(uint(it.length))
}

func largestWeight[F, W Float](it *item[F], weights []W) (largest float64) {
	if weights == nil {
		return 1
	}
	for lo, hi := range it.blocks {
		largest = max(largest, largestMagnitude(weights[lo:hi]))
	}
	return largest
}

// channelsPerPass is how many sums are kept at a time, so that they stay in cache at any Dim.
const channelsPerPass = 512

// quotient sets dst to Σ scale·w·x / divisor. dst may be one of the positions.
func quotient[F, W Float](dst []F, it *item[F], weights []W, scale, divisor float64) {
	for first := 0; first < len(dst); first += channelsPerPass {
		out := dst[first:min(first+channelsPerPass, len(dst))]
		sums := it.room.sums[0][:len(out)]
		if !sumProducts(sums, it, weights, scale, first) {
			quotientInRange(out, sums, it, weights, scale, divisor, first)
			continue
		}
		for c, sum := range sums {
			out[c] = F(sum / divisor)
		}
	}
}

// quotientInRange finishes sums of which some are not finite. It takes those again with weights
// so small that nothing can overflow, and what is still not finite is then the answer.
func quotientInRange[F, W Float](out []F, sums []float64, it *item[F], weights []W, scale, divisor float64, first int) {
	if !isFinite(largestWeight(it, weights)) {
		fill(out, math.NaN())
		return
	}
	shift, small := weightsExponent(it, weights), it.room.sums[1][:len(out)]
	shift = max(shift, 0)
	sumProducts(small, it, weights, math.Ldexp(1, -shift), first)
	frac, exp := math.Frexp(divisor)
	for c, sum := range sums {
		if isFinite(sum) {
			out[c] = F(sum / divisor)
		} else {
			out[c] = F(math.Ldexp(small[c]/2/frac, 1+shift+math.Ilogb(scale)-exp))
		}
	}
}

// sumProducts sets sums to Σ scale·w·x for the channels from first on, and reports whether all are finite.
func sumProducts[F, W Float](sums []float64, it *item[F], weights []W, scale float64, first int) (finite bool) {
	if it.dim == 1 {
		var total tally
		for lo, hi := range it.blocks {
			total.add(dot(it.read(lo, 0, hi-lo), weights, lo, scale))
		}
		sums[0] = total.value()
		return isFinite(sums[0])
	}
	partials, totals := it.room.partials[:len(sums)], it.room.totals[:len(sums)]
	clear(partials)
	carried := false
	for k, i := range it.kept {
		if w := weightAt(weights, i); w != 0 {
			addRow(partials, it.read(i, first, len(sums)), scaled(w, scale))
		}
		if (k+1)%blockLen == 0 {
			if !carried {
				clear(totals)
			}
			for c, partial := range partials {
				totals[c].add(partial)
			}
			clear(partials)
			carried = true
		}
	}
	finite = true
	for c, sum := range partials {
		if carried {
			sum += totals[c].value()
		}
		sums[c], finite = sum, finite && isFinite(sum)
	}
	return finite
}

// addRow adds w·x to the sum of each channel.
func addRow[F Float](sums []float64, x []F, w float64) {
	sums = sums[:len(x)]
	if math.Abs(w) == faint {
		for c, x := range x {
			sums[c] += product(w, float64(x))
		}
		return
	}
	for c, x := range x {
		sums[c] += w * float64(x)
	}
}

// dot is Σ scale·w·x, for the values of one channel from position lo on.
func dot[F, W Float](x []F, weights []W, lo int, scale float64) (sum float64) {
	if weights == nil {
		for _, x := range x {
			sum += scale * float64(x)
		}
		return sum
	}
	for i, w := range weights[lo:][:len(x)] {
		if w := float64(w); math.Abs(w) > 0x1p-1022 && scale >= 1 {
			sum += scale * w * float64(x[i])
		} else if w != 0 {
			sum += product(scaled(w, scale), float64(x[i]))
		}
	}
	return sum
}

// scaled is scale·w, for a weight that is not 0 and must not become so.
func scaled(w, scale float64) float64 {
	if scale == 1 {
		return w
	} else if product := scale * w; product != 0 {
		return product
	}
	return math.Copysign(faint, w)
}

// weightAt reads optional weights.
func weightAt[F Float](weights []F, i int) float64 {
	if weights == nil {
		return 1
	}
	return float64(weights[i])
}

// meanBy is Σw·x/Σw for the values of one channel, and Σw. The k-th has the weight weigh(k), which is at most 1.
func meanBy[F Float](x []F, weigh func(k int) float64) (mean, total float64) {
	for _, scale := range [...]float64{1, 0x1p-64} { // the second cannot overflow
		var sum, weights tally
		for k, x := range x {
			w := weigh(k)
			sum.add(product(w, scale*float64(x)))
			weights.add(w)
		}
		if total = weights.value(); total == 0 {
			return 0, 0
		}
		if mean = sum.value() / total / scale; isFinite(mean) {
			break
		}
	}
	return mean, total
}
