package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/running"
)

// LehmerMean is Σxᵖ/Σxᵖ⁻¹, Count×Dim. See kernels.LehmerMean.
func LehmerMean[F Float](dst []F, b Batch[F], p float64) []F {
	const fn check.Func = "generic.LehmerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, b.checked())
	if p == 1 {
		return b.means(dst, nil)
	}
	upper, lower := newExponent(p), newExponent(p-1)
	it := b.items()
	defer it.close()
	for it.next() {
		out := it.pooled(dst)
		for c := range out {
			out[c] = F(lehmerMean(it.channel(c), &upper, &lower))
		}
	}
	return dst
}

// lehmerMean is that of one channel, given the exponents p and p − 1, which is not 0.
func lehmerMean[F Float](x []F, upper, lower *exponent) float64 {
	p := upper.p
	lo, hi := extremes(x)
	if mean, settled := running.SettledLehmer(p, lo, hi); settled {
		return mean
	}

	// Each sum is divided by its own largest term, which is that of hi for a positive exponent and of lo for a negative one.
	var above, below tally
	switch {
	case p > 1:
		for _, x := range x {
			term := lower.ofRatio(float64(x), hi)
			above.add(term * (float64(x) / hi))
			below.add(term)
		}
		return hi * (above.value() / below.value())
	case p > 0:
		for _, x := range x {
			above.add(upper.ofRatio(float64(x), hi))
			below.add(lower.ofRatio(float64(x), lo))
		}
		return min(max(portable.Pow(hi, p)*(above.value()/below.value())*portable.Pow(lo, 1-p), lo), hi)
	}
	for _, x := range x {
		term := upper.ofRatio(float64(x), lo)
		above.add(term)
		below.add(term * (lo / float64(x)))
	}
	return lo * (above.value() / below.value())
}
