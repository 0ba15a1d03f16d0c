package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// Short names for the loops of package pool, which are in the files pool*.go.
type (
	fold       = skeleton.Fold
	reductions = []skeleton.Reduction
	position   = skeleton.Position
	terms      = []skeleton.Term
	outputs    = skeleton.Outputs
	planes     = func(name string) simd.Vec
)

func defineFold(name, doc string, f fold) Loop { return define[loop.Fold](name, doc, f.Write) }

func defineFinish(name, doc string, result func(o outputs) simd.Vec) Loop {
	return define[loop.Fold](name, doc, skeleton.Finish(result))
}

// Broadcast spreads what is known of each item over its outputs.
var Broadcast = define[loop.Broadcast]("Broadcast", "writes each item's number Channels times.", func(b *simd.Builder) {
	numbers, dst, channels := b.Cursor("Numbers"), b.Cursor("Dst"), b.Arg("Channels")
	b.Repeat(b.Arg("Items"), func() {
		x, channel := numbers.Splat(), b.Int(0).Var()
		b.DoWhile(func() {
			dst.Add(channel).Store(x)
			channel.Step(b.Lanes(simd.F64))
		}, channel.Less(channels))
		numbers.Step(1)
		dst.Advance(channels)
	})
})

// largestBits shows whether values were negative or too large for a fold.
var largestBits = skeleton.LargestBits("Largest")

// bitsSeen tells a channel of zeros, which is common, from one whose terms have underflowed.
var bitsSeen = skeleton.AnyBits("Seen")

// bothHalves is the terms of a Sum64.
func bothHalves(x simd.Wide) terms { return terms{{X: x[0]}, {X: x[1]}} }

// narrowed rounds a plane of float64.
func narrowed(o outputs, name string) simd.Vec {
	return o.In64(func(plane planes) simd.Vec { return plane(name) })
}

// divided is sum/weight, or 0 where the weight is.
func divided(sum, weight simd.Vec) simd.Vec {
	return weight.NotEq(weight.Const(0)).Keep(sum.Div(weight))
}

// anyNegative holds where largestBits has seen a float below −0, or a NaN with that sign.
func anyNegative(o outputs) simd.Cond {
	return o.Plane("Largest").Load().As(simd.I32).Xor(o.I32(math.MinInt32)).Greater(o.I32(0))
}
