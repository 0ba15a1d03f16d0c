package generic

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/wavg/wavg/internal/check"
)

// CumulativeMean writes, at each step, the mean of the kept steps so far. See kernels.CumulativeMean.
func CumulativeMean[F Float](dst []F, b Batch[F]) []F {
	dst = check.Mapped("generic.CumulativeMean", dst, b.checked())
	movingAverage(dst, &b, b.Len, flatWeights)
	return dst
}

// A slope is how much more a step weighs than the one before it.
type slope float64

const (
	flatWeights   slope = 0
	risingWeights slope = 1
)

// total is the sum of the weights of n steps.
func (s slope) total(n int) float64 {
	return float64(n) * (1 + float64(s)*float64(n-1)/2)
}

// unit is a power of two so small that n steps, weighted in such units, cannot overflow.
func (s slope) unit(n int) float64 {
	unit := math.Float64frombits(uint64(1023-bits.Len(uint(n))) << 52)
	if s == risingWeights {
		return unit * unit
	}
	return unit
}

// A denominator serves many sums. A float32 result cannot tell a product with its inverse from a quotient; a float64 can.
type denominator[F Float] float64

func newDenominator[F Float](total float64) denominator[F] {
	if unsafe.Sizeof(F(0)) == 4 {
		return denominator[F](1 / total)
	}
	return denominator[F](total)
}

func (d denominator[F]) into(sum float64) F {
	if unsafe.Sizeof(F(0)) == 4 {
		return F(sum * float64(d))
	}
	return F(sum / float64(d))
}

// settleEvery steps, a running sum moves into a second one, so that rounding errors grow far more slowly than the series.
const settleEvery = 1024

// growingMean writes the weighted mean of all steps so far.
func growingMean[F Float](dst, x []F, s slope) {
	weight := s.unit(len(x))
	gain := weight * float64(s)
	var settled, total float64
	for lo := 0; lo < len(x); lo += settleEvery {
		block := x[lo:][:min(settleEvery, len(x)-lo)]
		out := dst[lo:][:len(block)]
		sum := 0.0
		for t, v := range block {
			sum += weight * float64(v)
			total += weight
			weight += gain
			out[t] = F((settled + sum) / total)
		}
		settled += sum
	}
}

// growingMeans is growingMean for several channels, each with a place in sum and in settled.
func growingMeans[F Float](dst, x []F, s slope, sum, settled []float64) {
	dim, steps := len(sum), len(x)/len(sum)
	weight := s.unit(steps)
	gain, total := weight*float64(s), 0.0
	settled = settled[:dim]
	clear(sum)
	clear(settled)
	for t := range steps {
		total += weight
		out, by := dst[t*dim:][:dim], newDenominator[F](total)
		for c, v := range x[t*dim:][:dim] {
			next := sum[c] + weight*float64(v)
			sum[c], out[c] = next, by.into(settled[c]+next)
		}
		weight += gain
		if t%settleEvery == settleEvery-1 {
			for c := range sum {
				settled[c], sum[c] = settled[c]+sum[c], 0
			}
		}
	}
}
