package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that quantise blocks. Their scales are worked out side by side, so that short blocks do not wait for divisions.
var (
	LargestSizes = define[loop.Quantise]("LargestSizes", "sets Scales to the largest |x| of each block, or to a NaN that it has.", largestSizes)
	Int8Scales   = define[loop.Quantise]("Int8Scales", "turns the largest |x| of each block into its scale and its reciprocal.", int8Scales)
	ToInt8       = define[loop.Quantise]("ToInt8", "rounds each block of X, over its scale, to int8.", toInt8)
)

// lastStep is the index at which the last step of a block starts.
func lastStep(b *simd.Builder) simd.Int { return b.Arg("Len").Plus(-loop.QuantisedStep).Max(b.Int(0)) }

// eachStep covers a block in whole steps, of which the last may overlap the one before it, or in a short block the next blocks.
// body gets the index of the first value.
func eachStep(b *simd.Builder, last simd.Int, body func(first simd.Int)) {
	first := b.Int(0).Var()
	b.While(first.Less(last), func() {
		body(first)
		first.Step(loop.QuantisedStep)
	})
	body(last)
}

// largestSizes compares bits, by which a NaN is the largest of all.
func largestSizes(b *simd.Builder) {
	x, scales, length, left := b.Cursor("X"), b.Cursor("Scales").As(simd.U32), b.Arg("Len"), b.Arg("Blocks").Var()
	last := lastStep(b)
	reduce, sizeBits := b.Reducer(), map[int]simd.Vec{} // of each vector of a step: none beyond the block
	for at := 0; at < loop.QuantisedStep; at += b.Lanes(simd.U32) {
		sizeBits[at] = b.Part(simd.U32, length, at).Keep(b.U32(1<<31 - 1))
	}
	block := func() simd.Wide {
		largest := b.Wide(simd.U32, func(int) simd.Vec { return b.U32(0).Var() })
		eachStep(b, last, func(first simd.Int) {
			step := x.Add(first).As(simd.U32)
			size := func(at int) simd.Vec { return step.At(at).Load().And(sizeBits[at]) }
			for i, held := range largest {
				at := i * b.Lanes(simd.U32)
				held.Set(held.Max(size(at).Max(size(at + simd.WideLanes))))
			}
		})
		x.Advance(length)
		return largest
	}
	b.While(left.AtLeast(simd.Abreast+b.Lanes(simd.U32)), func() { // later blocks write over the rest of the vector
		var blocks []simd.Wide
		for range simd.Abreast {
			blocks = append(blocks, block())
		}
		scales.Store(reduce(blocks, simd.Vec.Max))
		scales.Step(simd.Abreast)
		left.Step(-simd.Abreast)
	})
	b.Repeat(left, func() {
		scales.StoreFirst(block().Reduce(simd.Vec.Max))
		scales.Step(1)
	})
}

func int8Scales(b *simd.Builder) {
	scales, reciprocals, rests := b.Cursor("Scales"), b.Field("Reciprocal").Var(), b.Field("Rest").Var()
	one := b.F32(1)
	skeleton.ElementwiseGroups(b, b.Arg("Blocks"), 1, []simd.Ptr{scales, reciprocals, rests}, func(slots []skeleton.Slot) {
		at := slots[0]
		scale := at.Load(scales).Div(b.F32(127))
		at.Store(scales, scale)
		ordinary, reciprocal := scale.GreaterEq(b.F32(loop.LeastQuickScale)).And(scale.LessEq(b.F32(loop.MostQuickScale))), one.Div(scale)
		reciprocals.Store(ordinary.Keep(reciprocal))
		rests.Store(ordinary.Keep(reciprocal.NegMulAdd(scale, one).Mul(reciprocal)))
		b.Rarely(scale.NotEq(b.F32(0)).AndNot(ordinary).Any(), func() { b.SetFlag("Rare") })
	})
}

// toInt8 multiplies by a reciprocal of twice the precision, which rounds as a division does.
func toInt8(b *simd.Builder) {
	dst, x, length := b.Cursor("Dst"), b.Cursor("X"), b.Arg("Len")
	block, last, lanes := b.Int(0).Var(), lastStep(b), b.Lanes(simd.F32)
	b.DoWhile(func() {
		reciprocal, rest := b.Field("Reciprocal").Indexed(block).Splat(), b.Field("Rest").Indexed(block).Splat()
		eachStep(b, last, func(first simd.Int) {
			step := x.Add(first)
			var rounded []simd.Vec
			for at := 0; at < loop.QuantisedStep; at += lanes {
				v := step.At(at).Load()
				rounded = append(rounded, v.MulAdd(reciprocal, v.Mul(rest)).Round())
			}
			dst.Indexed(first).StoreBytes(rounded)
			for at := 0; at < loop.QuantisedStep; at += loop.LineFloats {
				step.At(at + loop.QuantisedValues).Prefetch()
			}
		})
		dst.Advance(length)
		x.Advance(length)
		block.Step(1)
	}, block.Less(b.Arg("Blocks")))
}
