package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that lay weights out for a fold.
var (
	Gates     = define[loop.Gates]("Gates", "writes the weight of each kept position, and 0 for each masked one.", gates)
	Ranks     = define[loop.Ranks]("Ranks", "writes how many positions have been kept up to each kept one, and 0 for each masked one.", ranks)
	Repeat    = define[loop.Repeat]("Repeat", "writes each of N weights Dim times.", repeat)
	Fill      = define[loop.Fill]("Fill", "copies X, with Filler where a gate is 0.", fill)
	Broadcast = define[loop.Broadcast]("Broadcast", "writes each item's number Channels times.", broadcast)
)

// eachKept stores a weight for each bit of Kept, in groups of 16. left counts the positions from the group on.
func eachKept(b *simd.Builder, left simd.Int, least int, dst, kept simd.Ptr, weight func(kept simd.Cond, lane int) simd.Vec, next func()) {
	b.While(left.AtLeast(least), func() {
		bits := kept.LoadInt().Splat(simd.I32)
		for first := 0; first < simd.WideLanes; first += b.Lanes(simd.F32) {
			own := b.Table(simd.I32, func(lane int) float64 { return float64(int(1) << (first + lane)) })
			dst.At(first).Store(weight(bits.And(own).Greater(b.I32(0)), first))
		}
		next()
		dst.Step(simd.WideLanes)
		kept.Step(1)
		left.Step(-simd.WideLanes)
	})
}

func gates(b *simd.Builder) {
	left, dst, kept, weights := b.Arg("N").Var(), b.Cursor("Dst"), b.Cursor("Kept").As(simd.U16), b.Cursor("Weights")
	b.IfGiven("Weights", func() {
		next := func() { weights.Step(simd.WideLanes) }
		eachKept(b, left, simd.WideLanes, dst, kept, func(c simd.Cond, lane int) simd.Vec { return c.Keep(weights.At(lane).Load()) }, next)
		eachKept(b, left, 1, dst, kept, func(c simd.Cond, lane int) simd.Vec {
			return c.Keep(b.Part(simd.F32, left, lane).Load(weights.At(lane)))
		}, next)
	})
	one := b.F32(1).Var()
	eachKept(b, left, 1, dst, kept, func(c simd.Cond, _ int) simd.Vec { return c.Keep(one) }, func() {})
}

func ranks(b *simd.Builder) {
	lanes, before, zero, count := b.Lanes(simd.I32), b.Field("Before").Splat(), b.I32(0).Var(), b.I32(0).Var()
	eachKept(b, b.Arg("N").Var(), 1, b.Cursor("Dst"), b.Cursor("Kept").As(simd.U16), func(c simd.Cond, _ int) simd.Vec {
		upTo := c.Keep(b.I32(1))
		for n := 1; n < lanes; n *= 2 {
			upTo = upTo.Add(upTo.Slide(zero, n))
		}
		rank := count.Add(upTo).ToFloat().Add(before)
		count.Set(count.Add(upTo.Lane(lanes - 1)))
		return c.Keep(rank)
	}, func() {})
}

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
