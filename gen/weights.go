package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() {
	define[loop.Flags]("FlagWeights", "writes the weight of each kept position, and 0 for each masked one.", flagWeights)

	defineSweep("WeightTotals", "folds rows of weights, given as X, into Total, Magnitude and Heaviest.", sweep{
		folds: []fold{sum64("Total"), sum64("Magnitude"), unsignedMax("Heaviest")}, rowsOnly: true, neverWeighs: true,
		terms: func(*simd.Builder) func(spot) []term {
			return func(at spot) []term {
				lo, hi := at.x.Widen()
				return []term{{x: lo}, {x: hi}, {x: lo.Abs()}, {x: hi.Abs()}, {x: at.x}}
			}
		},
	})

	define[loop.Sweep]("SpreadTotals", "sets the Weight of each item's channels to its Total.", func(b *simd.Builder) {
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

func flagWeights(b *simd.Builder) {
	lanes := b.Lanes(simd.F32)
	low, high := b.Field("Significant").Splat(), b.Field("Significant").At(1).Splat()
	for _, size := range []int{1, 2, 4, 8} {
		significantBits := func(flags simd.Ptr) simd.Vec {
			if size < 8 {
				return flags.As(map[int]simd.Kind{1: simd.U8, 2: simd.U16, 4: simd.U32}[size]).Load().And(low)
			}
			even, odd := simd.Unzip(flags.As(simd.U32).Load(), flags.As(simd.U32).At(lanes).Load())
			return even.Or(odd.And(high))
		}
		expand := func(weight func(weights simd.Ptr) simd.Vec) {
			dst, flags, weights, left := b.Pointer("Dst").Var(), b.Pointer("Flags").Var(), b.Pointer("Weights").Var(), b.Len("Dst").Var()
			b.While(left.AtLeast(1), func() {
				dst.Store(significantBits(flags).Eq(b.U32(0)).Select(b.F32(0), weight(weights)))
				dst.Step(lanes)
				flags.Step(lanes * size)
				weights.Step(lanes)
				left.Step(-lanes)
			})
		}
		b.If(b.Arg("Size").Eq(b.Int(size)), func() {
			b.IfElse(b.Pointer("Weights").Address().IsZero(),
				func() { expand(func(simd.Ptr) simd.Vec { return b.F32(1) }) },
				func() { expand(simd.Ptr.Load) })
		})
	}
}
