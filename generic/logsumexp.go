package generic

import "github.com/wavg/wavg/internal/check"

// LogSumExp is temperature·log Σexp(x/temperature) for each channel, Count×Dim. See kernels.LogSumExp.
func LogSumExp[F Float](dst []F, b Batch[F], temperature float64) []F {
	const fn check.Func = "generic.LogSumExp"
	fn.FiniteTemperature(temperature)
	dst = check.Pooled(fn, dst, b.checked())
	it := b.items()
	defer it.close()
	for it.next() {
		out := it.pooled(dst)
		for c := range out {
			_, scores := softWeights(it, it.channel(c), temperature)
			out[c] = F(scores.LogSumExp(temperature))
		}
	}
	return dst
}
