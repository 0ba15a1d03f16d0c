package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/running"
)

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
			x := it.channel(c)
			top := greatest(x)
			var total tally
			for _, v := range x {
				total.add(softWeight(float64(v), top, temperature))
			}
			out[c] = F(running.Scores{Top: top, Total: total.value()}.LogSumExp(temperature))
		}
	}
	return dst
}
