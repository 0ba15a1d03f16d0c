package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/scratch"
)

// SoftmaxPool is Σ softmax(scores/temperature)·x, Count×Dim. scores is Count×Len. See kernels.SoftmaxPool.
func SoftmaxPool[F Float](dst []F, b Batch[F], scores []F, temperature float64) []F {
	const fn check.Func = "generic.SoftmaxPool"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	check.PerPosition(fn, "scores", scores, dst, b.checked())
	if len(dst) == 0 {
		return dst
	}
	buffer := scratch.Float64.Get(b.Len)
	defer scratch.Float64.Put(buffer)
	weights := buffer.Values
	for item := range b.Count {
		s, scores := b.sequence(item), part(scores, item, b.Len)
		top := math.Inf(-1)
		for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
			top = max(top, -float64(leastOf(scores[lo:hi], -1)))
		}
		for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
			softWeights(weights[lo:hi], scores[lo:hi], top, temperature)
		}
		linear(part(dst, item, b.Dim), &s, weights, byWeights, func(i int) ([]F, float64) {
			if math.Float64bits(weights[i]) == 0 {
				return nil, 0
			}
			return s.keptRow(i), weights[i]
		})
	}
	return dst
}

// softWeights sets the weight of each score, as a summand holds it.
func softWeights[F Float](weights []float64, scores []F, top, temperature float64) {
	for i, score := range scores[:len(weights)] {
		if gap := (float64(score) - top) / temperature; -700 < gap && gap <= 0 {
			weights[i] = portable.Exp(gap)
		} else if w, kept := softWeight(float64(score), top, temperature); kept && w == 0 {
			weights[i] = math.Copysign(0, -1)
		} else {
			weights[i] = w
		}
	}
}

// SoftmaxMean is Σ softmax(x/temperature)·x for each channel, Count×Dim. See kernels.SoftmaxMean.
func SoftmaxMean[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.SoftmaxMean"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	for s := range b.strips(nil) {
		spans := s.spans()
		s.means(dst, func(c, _ int, x float64) (float64, bool) { return softWeight(x, spans[c].hi, temperature) })
	}
	return dst
}

// SoftArgmax is Σ i·softmax(x/temperature)ᵢ for each channel, Count×Dim. See kernels.SoftArgmax.
func SoftArgmax[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.SoftArgmax"
	fn.Temperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	for s := range b.strips(nil) {
		spans := s.spans()
		sums := s.sums(func(c, i int, x float64) (a, b float64) {
			w, _ := softWeight(x, spans[c].hi, temperature)
			return float64(w * float64(i)), w
		})
		for c, sum := range sums[:s.width] {
			dst[s.out+c] = F(sum.a.value() / max(sum.b.value(), 1)) // the total is below 1 only if nothing is kept
		}
	}
	return dst
}

// Softmax is exp(x/temperature) over its sum along Len, in the shape of Data. See kernels.Softmax.
func Softmax[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.Softmax"
	fn.Temperature(temperature)
	dst = check.Mapped(fn, dst, b.checked())
	if len(dst) == 0 {
		return dst
	}
	for s := range b.strips(nil) {
		out := dst[(s.out-s.first)*s.length+s.first:]
		spans := s.spans()
		sums := s.sums(func(c, i int, x float64) (a, b float64) {
			w, _ := softWeight(x, spans[c].hi, temperature)
			out[i*s.dim+c] = F(w)
			return w, 0
		})
		var scales [stripWidth]float64
		for c := range s.width {
			scales[c] = 1 // which leaves zeros and NaNs as they are
			if total := sums[c].a.value(); total > 1 {
				scales[c] = 1 / total
			}
		}
		for i := range s.length {
			row := out[i*s.dim:][:s.width]
			if !s.keeps.Keeps(i) {
				clear(row)
				continue
			}
			for c, w := range row {
				row[c] = F(float64(w) * scales[c])
			}
		}
	}
	return dst
}

// softWeight is exp((score − top)/temperature), or its limit, and whether that is above 0 in exact arithmetic.
func softWeight(score, top, temperature float64) (weight float64, kept bool) {
	gap := score - top
	switch {
	case isFinite(gap) && temperature > 0:
		return portable.Exp(gap / temperature), true
	case math.IsInf(score, -1):
		return 0, false
	case math.IsNaN(top):
		return top, true
	case score == top:
		return 1, true
	case temperature == 0 || math.IsInf(top, 1):
		return 0, false
	}
	return portable.Exp(score/temperature - top/temperature), true // the gap has overflowed
}
