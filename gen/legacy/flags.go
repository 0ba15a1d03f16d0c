package legacy

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func releasedFlags() {
	register[loop.FlagWeights]("FlagWeights", "writes the weight of each kept position, and 0 for each masked one.", func(b *simd.Builder) {
		eachFlagSize(b, func(flags flagReader) {
			b.IfElse(b.IsNil("Weights"),
				func() { flagWeights(b, flags, func(simd.Ptr) simd.Vec { return b.F32(1) }) },
				func() { flagWeights(b, flags, simd.Ptr.Load) })
		})
	})

	register[loop.FlagLengths]("FlagLengths", "counts the positions that each item keeps. It stops at a hole, and sets Holes.", func(b *simd.Builder) {
		eachFlagSize(b, func(flags flagReader) { flagLengths(b, flags) })
	})
}

// A flagReader moves through a mask.
type flagReader struct {
	bytes     simd.Ptr
	size      int
	low, high simd.Vec // the significant bits
}

func eachFlagSize(b *simd.Builder, body func(flagReader)) {
	significant := b.Field("Significant")
	for _, size := range []int{1, 2, 4, 8} {
		b.If(b.Arg("Size").Eq(b.Int(size)), func() {
			body(flagReader{b.Cursor("First"), size, significant.Splat(), significant.At(1).Splat()})
		})
	}
}

// next reads a Vec of flags, and says which are masked.
func (r flagReader) next() simd.Cond {
	lanes := r.low.Builder().Lanes(simd.U32)
	flags := r.bytes.As(map[int]simd.Kind{1: simd.U8, 2: simd.U16, 4: simd.U32, 8: simd.U32}[r.size])
	bits := flags.Load()
	if r.size == 8 {
		even, odd := simd.Unzip(bits, flags.At(lanes).Load())
		bits = even.Or(odd.And(r.high))
	} else {
		bits = bits.And(r.low)
	}
	r.bytes.Step(lanes * r.size)
	return bits.Eq(bits.Const(0))
}

func flagWeights(b *simd.Builder, flags flagReader, weight func(weights simd.Ptr) simd.Vec) {
	lanes, dst, weights, left := b.Lanes(simd.F32), b.Cursor("Dst"), b.Cursor("Weights"), b.Len("Dst").Var()
	b.While(left.AtLeast(1), func() {
		dst.Store(flags.next().Select(b.F32(0), weight(weights)))
		dst.Step(lanes)
		weights.Step(lanes)
		left.Step(-lanes)
	})
}

func flagLengths(b *simd.Builder, flags flagReader) {
	lanes, lengths := b.Lanes(simd.I32), b.Cursor("Lengths")
	b.Repeat(b.Len("Lengths"), func() {
		// Each lane counts what it keeps, and remembers its last kept position, counted from 1.
		count, last, left := b.I32(0).Var(), b.I32(0).Var(), b.Arg("Len").Var()
		position := b.Table(simd.I32, func(lane int) float64 { return float64(lane + 1) }).Var()
		step := func(part simd.Part) {
			masked := flags.next()
			count.Set(count.Add(part.Keep(masked.Select(b.I32(0), b.I32(1)))))
			last.Set(last.Max(part.Keep(masked.Select(b.I32(0), position))))
			position.Set(position.Add(b.I32(int32(lanes))))
			left.Step(-lanes)
		}
		b.While(left.AtLeast(lanes), func() { step(simd.Part{}) })
		b.If(left.AtLeast(1), func() {
			step(b.Part(simd.I32, left, 0))
			flags.bytes.Advance(left.Times(flags.size))
		})
		total := simd.Wide{count}.Reduce(simd.Vec.Add)
		b.Rarely(last.Greater(total).Any(), func() {
			b.Field("Holes").StoreInt(b.Int(1))
			b.Return()
		})
		lengths.StoreFirst(total)
		lengths.Step(1)
	})
}
