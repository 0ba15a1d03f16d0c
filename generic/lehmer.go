package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// LehmerMean is Σxᵖ/Σxᵖ⁻¹, Count×Dim. See kernels.LehmerMean.
func LehmerMean[F Float](dst []F, b Batch[F], p float64) []F {
	const fn check.Func = "generic.LehmerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, b.checked())
	if p == 1 {
		return b.linear(dst, nil, byWeights)
	}
	upper, lower := newExponent(p), newExponent(p-1)
	for s := range b.strips(nil) {
		var results [stripWidth]float64
		var settled [stripWidth]bool
		spans := s.spans()
		for c, sp := range spans[:s.width] {
			results[c], settled[c] = lehmerLimit(sp, p)
		}
		// Each sum is scaled by its own largest term.
		sums := s.sums(func(c, _ int, x float64) (a, b float64) {
			switch sp := spans[c]; {
			case settled[c]:
				return 0, 0
			case p > 1:
				b = lower.ofRatio(x, sp.hi)
				return float64(b * (x / sp.hi)), b
			case p > 0:
				return upper.ofRatio(x, sp.hi), lower.ofRatio(x, sp.lo)
			default:
				a = upper.ofRatio(x, sp.lo)
				return a, float64(a * (sp.lo / x))
			}
		})
		for c, sp := range spans[:s.width] {
			switch ratio := sums[c].a.value() / sums[c].b.value(); {
			case settled[c]:
			case p > 1:
				results[c] = sp.hi * ratio
			case p > 0:
				results[c] = min(max(portable.Pow(sp.hi, p)*ratio*portable.Pow(sp.lo, 1-p), sp.lo), sp.hi)
			default:
				results[c] = sp.lo * ratio
			}
			dst[s.out+c] = F(results[c])
		}
	}
	return dst
}

// lehmerLimit gives the Lehmer mean, for p ≠ 1, if the span of the values settles it.
func lehmerLimit(sp span, p float64) (mean float64, settled bool) {
	switch {
	case sp.empty():
		return 0, true
	case !(sp.lo >= 0):
		return math.NaN(), true
	case sp.hi == 0 || sp.lo == 0 && p < 1:
		return 0, true
	case sp.lo == sp.hi || math.IsInf(p, -1):
		return sp.lo, true
	}
	return sp.hi, math.IsInf(p, 1) || math.IsInf(sp.hi, 1) && p > 0
}

// ofRatio is (x/pivot)ᵖ, for a pivot that makes it at most 1.
func (e *exponent) ofRatio(x, pivot float64) float64 {
	if e.p == 0 {
		return 1
	}
	if e.factors == 0 {
		return portable.Exp(float64(e.p * logRatio(x, pivot)))
	}
	return e.multiplied(x, pivot)
}
