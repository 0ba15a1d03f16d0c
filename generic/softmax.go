package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// SoftmaxPool is Σ softmax(scores/temperature)·x, Count×Dim. scores has one for each position. See kernels.SoftmaxPool.
func SoftmaxPool[F Float](dst []F, b Batch[F], scores []F, temperature float64) []F {
	const fn check.Func = "generic.SoftmaxPool"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	check.PerPosition(fn, "scores", scores, dst, b.checked())
	it := b.items()
	defer it.close()
	for it.next() {
		weightedMean(it.pooled(dst), &it, softWeights(&it, it.span(scores, 1), temperature))
	}
	return dst
}

// SoftmaxMean is Σ softmax(x/temperature)·x for each channel, Count×Dim. See kernels.SoftmaxMean.
func SoftmaxMean[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.SoftmaxMean"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	it := b.items()
	defer it.close()
	for it.next() {
		out := it.pooled(dst)
		for c := range out {
			x := it.channel(c)
			top := greatest(x)
			mean, _ := meanBy(x, func(k int) float64 { return softWeight(float64(x[k]), top, temperature) })
			out[c] = F(mean)
		}
	}
	return dst
}

// SoftArgmax is Σ i·softmax(x/temperature)ᵢ for each channel, Count×Dim. See kernels.SoftArgmax.
func SoftArgmax[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.SoftArgmax"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	it := b.items()
	defer it.close()
	for it.next() {
		out := it.pooled(dst)
		for c := range out {
			x := it.channel(c)
			top := greatest(x)
			var sum, total tally
			for k, i := range it.kept {
				w := softWeight(float64(x[k]), top, temperature)
				sum.add(product(w, float64(i)))
				total.add(w)
			}
			out[c] = F(sum.value() / max(total.value(), 1)) // the total is below 1 only if nothing is kept
		}
	}
	return dst
}

// Softmax is exp(x/temperature) over its sum along Len, with a value for each of the batch's. See kernels.Softmax.
func Softmax[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.Softmax"
	fn.Temperature(temperature)
	dst = check.Mapped(fn, dst, b.checked())
	if len(dst) == 0 {
		return dst
	}
	it := b.items()
	defer it.close()
	for it.next() {
		out := it.span(dst, b.Dim)
		for c := range min(b.Dim, len(out)) {
			x := it.channel(c)
			top := greatest(x)
			var total tally
			for k, i := range it.kept {
				w := softWeight(float64(x[k]), top, temperature)
				out[i*b.Dim+c] = F(product(w, 1))
				total.add(w)
			}
			if sum := total.value(); sum > 1 { // otherwise the weights are zeros, NaNs or a single 1
				for _, i := range it.kept {
					out[i*b.Dim+c] = F(float64(out[i*b.Dim+c]) * (1 / sum))
				}
			}
		}
		it.clearMasked(out, b.Dim)
	}
	b.checked().ClearGaps(dst, b.Dim)
	return dst
}

// softWeights is the softWeight of each kept position of an item. scores may be the item's room for weights.
func softWeights[F, S Float](it *item[F], scores []S, temperature float64) []float64 {
	weights, top := it.weights(), math.Inf(-1)
	for lo, hi := range it.blocks {
		top = max(top, greatest(scores[lo:hi]))
	}
	for _, i := range it.kept {
		weights[i] = softWeight(float64(scores[i]), top, temperature)
	}
	return weights
}

// softWeight is exp((score − top)/temperature), or its limit. It is 0 only where that is so in exact arithmetic.
func softWeight(score, top, temperature float64) float64 {
	gap := score - top
	switch {
	case isFinite(gap) && temperature > 0:
		gap /= temperature
	case math.IsInf(score, -1):
		return 0
	case math.IsNaN(top):
		return top
	case score == top:
		return 1
	case temperature == 0 || math.IsInf(top, 1):
		return 0
	default: // the gap has overflowed
		gap = score/temperature - top/temperature
	}
	if gap < -744 {
		return faint
	}
	return portable.Exp(gap)
}
