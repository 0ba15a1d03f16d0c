package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that lay weights out for a fold.
var (
	Repeat    = define[loop.Repeat]("Repeat", "writes each of N weights Dim times.", repeat)
	Fill      = define[loop.Fill]("Fill", "copies X, with Filler where a gate is 0.", fill)
	Broadcast = define[loop.Broadcast]("Broadcast", "writes each item's number Channels times.", broadcast)
)

// repeat picks each 16 lanes from eight weights, which is enough for two channels or more.
func repeat(b *simd.Builder) {
	dst, weights, left := b.Cursor("Dst"), b.Cursor("Weights"), b.Arg("N").Var()
	b.While(left.AtLeast(1), func() {
		offsets := b.Cursor("Offsets")
		b.Repeat(b.Arg("Dim"), func() {
			pick, first := weights.Add(offsets.LoadInt()).Lookup(), offsets.Splat()
			for lane := 0; lane < simd.WideLanes; lane += b.Lanes(simd.F32) {
				dst.At(lane).Store(pick(offsets.At(lane).Load().Sub(first)))
			}
			dst.Step(simd.WideLanes)
			offsets.Step(simd.WideLanes)
		})
		weights.Step(loop.PackedPositions)
		left.Step(-loop.PackedPositions)
	})
}

func fill(b *simd.Builder) {
	dst, x, gates, filler := b.Cursor("Dst"), b.Cursor("X"), b.Cursor("Gates"), b.Field("Filler").Splat()
	skeleton.Elementwise(b, b.Arg("N"), 2, []simd.Ptr{dst, x, gates}, func(at skeleton.Slot) {
		at.Store(dst, at.Load(gates).Eq(b.F32(0)).Select(filler, at.Load(x)))
	})
}

func broadcast(b *simd.Builder) {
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
}
