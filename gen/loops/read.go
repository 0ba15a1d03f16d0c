package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that read stored types and masks.
var (
	WidenFloat32  = define[loop.Widen]("WidenFloat32", "copies rows of float32.", storedFloat32.widen)
	WidenFloat16  = define[loop.Widen]("WidenFloat16", "converts rows of float16.", storedFloat16.widen)
	WidenBFloat16 = define[loop.Widen]("WidenBFloat16", "converts rows of bfloat16.", storedBFloat16.widen)
	WidenInt8     = define[loop.Widen]("WidenInt8", "converts rows of int8, and scales them.", storedInt8.widen)

	ToFloat16  = define[loop.Narrow]("ToFloat16", "rounds X to float16.", narrowTo(simd.F16, func(x simd.Vec) simd.Vec { return x }))
	ToBFloat16 = define[loop.Narrow]("ToBFloat16", "rounds X to bfloat16.", narrowTo(simd.U16, roundToBFloat16))

	KeptFlags  = define[loop.KeptFlags]("KeptFlags", "sets a bit of Kept for each flag that keeps its position.", keptFlags)
	AlikeFlags = define[loop.AlikeFlags]("AlikeFlags", "counts Blocks down as long as their flags are those of Pattern.", alikeFlags)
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

func keptFlags(b *simd.Builder) {
	significant, kept, left := b.Field("Significant").Splat(), b.Cursor("Kept").As(simd.U8), b.Arg("Groups").Var()
	for i, kind := range []simd.Kind{simd.U8, simd.U16, simd.U32, simd.I64} {
		b.If(b.Arg("Size").Eq(b.Int(1<<i)), func() {
			flags := b.Cursor("Flags").As(kind)
			// while takes so many groups at a time. read gives the bits of lanes flags.
			while := func(groups, lanes int, read func(flags simd.Ptr) simd.Int) {
				n, stored := groups*loop.FlagGroup, max(lanes, 8)
				b.While(left.AtLeast(groups), func() {
					for first := 0; first < n; first += stored {
						bits := read(flags.At(first))
						for lane := lanes; lane < stored; lane += lanes {
							bits = bits.Add(read(flags.At(first + lane)).Times(1 << lane))
						}
						kept.At(first / 8).As(map[int]simd.Kind{8: simd.U8, 16: simd.U16, 32: simd.U32, 64: simd.I64}[stored]).StoreInt(bits)
					}
					kept.Step(n / 8)
					flags.Step(n)
					left.Step(-groups)
				})
			}
			// Bytes and words are the usual masks.
			if kind == simd.U8 {
				while(4, b.Lanes(simd.U8), func(flags simd.Ptr) simd.Int { return flags.As(simd.U32).Load().Flags(significant, 1) })
			} else if lanes := 8 * b.Lanes(simd.I64); kind == simd.I64 {
				while(lanes/loop.FlagGroup, lanes, func(flags simd.Ptr) simd.Int { return wordFlagsAt(flags, significant) })
			}
			size := max(1<<i, 4) // to which narrower flags are widened
			while(1, b.Lanes(simd.U8)/size, func(flags simd.Ptr) simd.Int { return flags.Load().Flags(significant, size) })
			b.Return()
		})
	}
}

func wordFlagsAt(flags simd.Ptr, significant simd.Vec) simd.Int {
	var words [8]simd.Vec
	for i := range words {
		words[i] = flags.At(i * significant.Builder().Lanes(simd.I64)).Load()
	}
	return simd.WordFlags(words, significant)
}

func alikeFlags(b *simd.Builder) {
	block, left, step := b.Cursor("First"), b.Arg("Blocks").Var(), b.Arg("Step")
	pattern, significant := b.Field("Pattern").Splat(), b.Field("Significant").Splat()
	b.DoWhile(func() {
		words := block.As(simd.I64)
		differences := words.Load().Xor(pattern)
		for i := b.Lanes(simd.I64); i < loop.FlagBlock/8; i += b.Lanes(simd.I64) {
			differences = differences.Or(words.At(i).Load().Xor(pattern))
		}
		b.Rarely(differences.Flags(significant, 8).IsZero().Not(), func() {
			b.Field("Blocks").StoreInt(left)
			b.Return()
		})
		block.Advance(step)
		left.Step(-1)
	}, left.AtLeast(1))
	b.Field("Blocks").StoreInt(left)
}
