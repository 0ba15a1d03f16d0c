package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that lay weights out for a fold.
var (
	Gates     = define[loop.Gates]("Gates", "writes the value of each kept position, and Filler for each masked one.", gates)
	Ranks     = define[loop.Ranks]("Ranks", "writes how many positions have been kept up to each kept one, and 0 for each masked one.", ranks)
	Repeat    = define[loop.Repeat]("Repeat", "writes each of N weights Dim times.", repeat)
	Fill      = define[loop.Fill]("Fill", "copies X, with Filler where a gate is 0.", fill)
	Broadcast = define[loop.Broadcast]("Broadcast", "writes each item's number Channels times.", broadcast)
)

// A bitWalk goes along a loop.Bits, and stores a value for each position.
type bitWalk struct {
	*simd.Builder
	dst, kept, values simd.Ptr
	left              simd.Int
	own               simd.Wide // the bit of each lane
}

func newBitWalk(b *simd.Builder, values simd.Ptr) bitWalk {
	first := b.Field("First").Splat()
	return bitWalk{b, b.Cursor("Dst"), b.Cursor("Kept"), values, b.Arg("N").Var(), b.Wide(simd.U32, func(part int) simd.Vec {
		return first.Mul(b.Table(simd.U32, func(lane int) float64 { return float64(int(1) << (part + lane)) }))
	})}
}

// while takes n positions at a time, as long as least are left.
func (w bitWalk) while(least, n int, value func(masked simd.Cond, lane int) simd.Vec) {
	w.While(w.left.AtLeast(least), func() {
		for first := 0; first < n; first += simd.WideLanes {
			bits := w.kept.At(first / 8).As(simd.U32).Splat()
			for part, own := range w.own {
				lane := first + part*w.Lanes(simd.F32)
				w.dst.At(lane).Store(value(bits.And(own).Eq(w.U32(0)), lane))
			}
		}
		w.dst.Step(n)
		w.values.Step(n)
		w.kept.Step(n / 8)
		w.left.Step(-n)
	})
}

func gates(b *simd.Builder) {
	w, filler, unrolled := newBitWalk(b, b.Cursor("Values")), b.Field("Filler").Splat(), 4*b.Lanes(simd.F32)
	b.IfGiven("Values", func() {
		w.while(unrolled, unrolled, func(masked simd.Cond, lane int) simd.Vec { return masked.Select(filler, w.values.At(lane).Load()) })
		w.while(1, simd.WideLanes, func(masked simd.Cond, lane int) simd.Vec {
			return masked.Select(filler, b.Part(simd.F32, w.left, lane).Load(w.values.At(lane)))
		})
	})
	one := b.F32(1).Var()
	w.while(1, 2*simd.WideLanes, func(masked simd.Cond, _ int) simd.Vec { return masked.Select(filler, one) })
}

func ranks(b *simd.Builder) {
	lanes, before, zero, count := b.Lanes(simd.I32), b.Field("Before").Splat(), b.I32(0).Var(), b.I32(0).Var()
	newBitWalk(b, b.Cursor("Dst")).while(1, simd.WideLanes, func(masked simd.Cond, _ int) simd.Vec {
		c := masked.Not()
		upTo := c.Keep(b.I32(1))
		for n := 1; n < lanes; n *= 2 {
			upTo = upTo.Add(upTo.Slide(zero, n))
		}
		rank := count.Add(upTo).ToFloat().Add(before)
		count.Set(count.Add(upTo.Lane(lanes - 1)))
		return c.Keep(rank)
	})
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
