package legacy

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func releasedWeights() {
	defineSweep("WeightTotals", "folds weights, given as X, into Total, Magnitude and Heaviest.", sweep{
		folds: []fold{sum64("Total"), sum64("Magnitude"), unsignedMax("Heaviest")}, neverWeighs: true,
		terms: func(at spot) []term {
			lo, hi := at.x.Widen()
			return []term{{x: lo}, {x: hi}, {x: lo.Abs()}, {x: hi.Abs()}, {x: at.x}}
		},
	})

	register[loop.Sweep]("SpreadTotals", "sets the Weight of each item's channels to its Total.", func(b *simd.Builder) {
		total, weight, channels := b.Field("Total").Var(), b.Field("Weight").Var(), b.Arg("Channels")
		b.Repeat(b.Arg("Items"), func() {
			x, channel := total.Splat(), b.Int(0).Var()
			b.DoWhile(func() {
				weight.Add(channel).Store(x)
				channel.Step(b.Lanes(simd.F64))
			}, channel.Less(channels))
			total.Step(1)
			weight.Advance(channels)
		})
	})
}
