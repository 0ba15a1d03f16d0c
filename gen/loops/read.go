package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that convert from the stored types, and to them.
var (
	WidenFloat32  = define[loop.Widen]("WidenFloat32", "copies rows of float32.", storedFloat32.widen)
	WidenFloat16  = define[loop.Widen]("WidenFloat16", "converts rows of float16.", storedFloat16.widen)
	WidenBFloat16 = define[loop.Widen]("WidenBFloat16", "converts rows of bfloat16.", storedBFloat16.widen)
	WidenInt8     = define[loop.Widen]("WidenInt8", "converts rows of int8, and scales them.", storedInt8.widen)

	ToFloat16  = define[loop.Narrow]("ToFloat16", "rounds X to float16.", narrowTo(simd.F16, func(x simd.Vec) simd.Vec { return x }))
	ToBFloat16 = define[loop.Narrow]("ToBFloat16", "rounds X to bfloat16.", narrowTo(simd.U16, roundToBFloat16))
	ToFloat64  = define[loop.ToFloat64]("ToFloat64", "converts X, which may be the second half of Dst.", toFloat64)
)

// A storedType is how numbers lie in memory.
type storedType struct {
	kind simd.Kind
	size int // in bytes
}

var (
	storedFloat32  = storedType{simd.F32, 4}
	storedFloat16  = storedType{simd.F16, 2}
	storedBFloat16 = storedType{simd.BF16, 2}
	storedInt8     = storedType{simd.I8, 1}
)

// convert makes float32 of what has been loaded. The floats are that already.
func (t storedType) convert(loaded simd.Vec) simd.Vec {
	if t.kind == simd.I8 {
		return loaded.ToFloat()
	}
	return loaded
}

func (t storedType) widen(b *simd.Builder) {
	dst, rows, scales := b.Cursor("Dst"), b.Cursor("Rows"), b.Cursor("Scales")
	number, scale := b.Int(0).Var(), b.F32(1).Var()
	b.Repeat(b.Arg("Count"), func() {
		b.IfGiven("Rows", func() {
			number.Set(rows.LoadInt())
			rows.Step(1)
		})
		if t.kind == simd.I8 {
			b.IfGiven("Scales", func() {
				scale.Set(scales.Splat())
				scales.Step(1)
			})
		}
		row := b.Pointer("Data").Add(number.Mul(b.Arg("Stride"))).As(t.kind)
		convertAll(b, b.Arg("Channels"), dst, row, func(x simd.Vec) simd.Vec {
			if x = t.convert(x); t.kind == simd.I8 {
				return x.Mul(scale)
			}
			return x
		})
		dst.Advance(b.Arg("DstStride"))
		number.Step(1)
	})
}

func narrowTo(kind simd.Kind, round func(x simd.Vec) simd.Vec) func(*simd.Builder) {
	return func(b *simd.Builder) { convertAll(b, b.Len("X"), b.Pointer("Dst").As(kind), b.Pointer("X"), round) }
}

// roundToBFloat16 rounds to nearest, ties to even. A NaN is made quiet instead, or its payload could round to an infinity.
func roundToBFloat16(x simd.Vec) simd.Vec {
	b, bits := x.Builder(), x.As(simd.U32)
	rounded := bits.Add(b.U32(0x7fff)).Add(bits.Shr(16).And(b.U32(1)))
	return x.IsNaN().Select(bits.Or(b.U32(1<<22)), rounded).Shr(16)
}

// convertAll covers n values, at least a vector of them. The last vector overlaps the one before it, so dst and src must be apart.
func convertAll(b *simd.Builder, n simd.Int, dst, src simd.Ptr, convert func(loaded simd.Vec) simd.Vec) {
	lanes, left, to, from := b.Lanes(simd.F32), n.Var(), dst.Var(), src.Var()
	for _, unroll := range []int{4, 1} {
		b.While(left.AtLeast(unroll*lanes), func() {
			for i := range unroll {
				to.At(i * lanes).Store(convert(from.At(i * lanes).Load()))
			}
			to.Step(unroll * lanes)
			from.Step(unroll * lanes)
			left.Step(-unroll * lanes)
		})
	}
	b.If(left.AtLeast(1), func() { to.Add(left).At(-lanes).Store(convert(from.Add(left).At(-lanes).Load())) })
}

func toFloat64(b *simd.Builder) {
	dst, x, left, lanes := b.Cursor("Dst"), b.Cursor("X"), b.Len("X").Var(), b.Lanes(simd.F64)
	for _, unroll := range []int{4, 1} {
		b.While(left.AtLeast(unroll*lanes), func() {
			for i := range unroll {
				dst.At(i * lanes).Store(x.At(i * lanes).LoadWidened())
			}
			dst.Step(unroll * lanes)
			x.Step(unroll * lanes)
			left.Step(-unroll * lanes)
		})
	}
	b.If(left.AtLeast(1), func() { b.Part(simd.F64, left, 0).Store(dst, b.HalfPart(left, 0).LoadWidened(x)) })
}
