package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/running"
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
		weights, s := softWeights(it, it.kept(scores), temperature)
		quotients(it.pooled(dst), it, weights, s.Total)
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
			weights, s := softWeights(it, x, temperature)
			if s.Total == 0 {
				out[c] = 0
			} else {
				out[c] = F(quotient(x, weights, s.Total))
			}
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
			weights, s := softWeights(it, it.channel(c), temperature)
			for k, w := range weights {
				weights[k] = product(w, float64(it.place(k)))
			}
			out[c] = F(sum(weights) / max(s.Total, 1)) // the total is below 1 only if nothing is kept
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
		for c := 0; c < it.dim && it.n > 0; c++ {
			weights, s := softWeights(it, it.channel(c), temperature)
			it.writeShares(dst[c:], it.dim, weights, s.Total)
		}
		it.clearMasked(it.span(dst, it.dim), it.dim)
	}
	b.checked().ClearGaps(dst, b.Dim)
	return dst
}

// softWeights is exp((score − top)/temperature) for each kept position, with their top and their total.
// scores may be the item's room for weights.
func softWeights[F, S Float](it *item[F], scores []S, temperature float64) ([]float64, running.Scores) {
	weights, top, coldness := it.weights()[:len(scores)], greatest(scores), 1/temperature
	for k, score := range scores {
		switch gap := (float64(score) - top) * coldness; {
		case gap > -0x1p-54: // in Exp, the powers of so small a gap would be slow subnormals
			weights[k] = 1
		case gap > -744:
			weights[k] = portable.Exp(gap)
		default:
			weights[k] = softWeight(float64(score), top, temperature)
		}
	}
	return weights, running.Scores{Top: top, Total: sum(weights)}
}

// softWeight is one of softWeights, or its limit, for any input. It is 0 only where that is so in exact arithmetic.
func softWeight(score, top, temperature float64) float64 {
	gap := score - top
	switch {
	case arith.IsFinite(gap) && temperature > 0:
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
