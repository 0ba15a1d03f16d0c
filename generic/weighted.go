package generic

import (
	"math"
	"math/bits"
	"slices"

	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/view"
)

// The functions here take a weight for each of an item's positions, or nil for ones.
// A weight of 0 skips its position, whatever that holds.

// faint stands for a weight that is above 0 but has underflowed. A NaN or an infinity still shows through it.
const faint = math.SmallestNonzeroFloat64

// product is w·x, but 0 for a weight of 0. It is 0 too for a faint weight and a modest x, whose product is negligible and slow to compute.
func product(w, x float64) float64 {
	if !(-faint <= w && w <= faint) || w != 0 && !(math.Abs(x) < 0x1p20) {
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
		view.Clear(dst)
		return 0
	}
	quotient(dst, it, weights, scale, total)
	return total / scale
}

// totalWeight is Σ scale·w, however much the weights cancel. The scale is a power of two,
// which is 1 unless their sum would overflow, or is so small that products could underflow.
func totalWeight[F, W Float](it *item[F], weights []W) (total, scale float64) {
	if weights == nil {
		return float64(it.n), 1
	}
	var net tally
	negative := 0.0
	for lo, hi := range it.blocks {
		partial := 0.0
		for _, w := range weights[lo:hi] {
			if partial += float64(w); w < 0 {
				negative += float64(w)
			}
		}
		net.add(partial)
	}
	total = net.value()
	gross := total - 2*negative
	cancels := !(gross < 0x1p1000 && math.Abs(total) >= gross/1024)
	if !cancels && math.Abs(total) > 0x1p-20 {
		return total, 1
	}
	frac, exp := math.Frexp(total)
	if cancels {
		frac, exp = exactWeight(it, weights)
	}
	shift := min(-exp, 1000-weightsExponent(it, weights), 1023)
	return math.Ldexp(frac, exp+shift), math.Ldexp(1, shift)
}

func exactWeight[F, W Float](it *item[F], weights []W) (frac float64, exp int) {
	var sum exact.Sum
	for _, i := range it.kept {
		sum.Add(float64(weights[i]))
	}
	return sum.Frexp()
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
			out[c] = F(divided(sum, divisor))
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
	shift, small := max(weightsExponent(it, weights), 0), it.room.sums[1][:len(out)]
	sumProducts(small, it, weights, math.Ldexp(1, -shift), first)
	frac, exp := math.Frexp(divisor)
	for c, sum := range sums {
		if isFinite(sum) {
			out[c] = F(divided(sum, divisor))
		} else {
			out[c] = F(divided(math.Ldexp(small[c]/2/frac, shift+math.Ilogb(scale)-exp), 0.5))
		}
	}
}

// divided is sum/total, but a mean of the largest float64 that rounding alone takes out of range stays in it.
func divided(sum, total float64) float64 {
	mean := sum / total
	if math.Abs(mean) > math.MaxFloat64 && math.Abs(sum/2/total) < 0x1p1023*(1+0x1p-44) {
		return math.Copysign(math.MaxFloat64, mean)
	}
	return mean
}

// sumProducts sets sums to Σ scale·w·x for the channels from first on, and reports whether all are finite.
func sumProducts[F, W Float](sums []float64, it *item[F], weights []W, scale float64, first int) (finite bool) {
	// The sums are plain, and move into tallies before they have many terms.
	totals, terms, moved := it.room.totals[0][:len(sums)], 0, false
	clear(sums)
	for lo, hi := range it.blocks {
		if terms += hi - lo; terms > blockLen {
			if !moved {
				clear(totals)
			}
			for c, sum := range sums {
				totals[c].add(sum)
				sums[c] = 0
			}
			terms, moved = hi-lo, true
		}
		x, stride := it.block(lo, hi, first, len(sums))
		if weights == nil {
			addRows(sums, x, stride, ones[:hi-lo], scale)
		} else {
			addRows(sums, x, stride, weights[lo:hi], scale)
		}
	}
	finite = true
	for c := range sums {
		if moved {
			sums[c] += totals[c].value()
		}
		finite = finite && isFinite(sums[c])
	}
	return finite
}

var ones = slices.Repeat([]float64{1}, blockLen)

// addRows adds scale·w·x to the sum of each channel, for rows that are stride apart.
func addRows[F, W Float](sums []float64, x []F, stride int, weights []W, scale float64) {
	if stride == 1 && scale >= 1 { // one sum stays in a register
		sum := sums[0]
		for i, x := range x[:len(weights)] {
			if w := weights[i]; w != 0 {
				sum += scale * float64(w) * float64(x)
			}
		}
		sums[0] = sum
		return
	}
	for i, w := range weights {
		row := x[i*stride:][:len(sums)]
		if scaled := scale * float64(w); scaled > faint || scaled < -faint || w != w {
			for c, x := range row {
				sums[c] += scaled * float64(x)
			}
		} else if w != 0 {
			for c, x := range row {
				sums[c] += product(math.Copysign(faint, float64(w)), float64(x))
			}
		}
	}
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
		if mean = divided(sum.value()/total, scale); isFinite(mean) {
			break
		}
	}
	return mean, total
}
