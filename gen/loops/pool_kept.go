package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that apply a bitmap of kept positions.
var (
	Gates   = define[loop.Gates]("Gates", "writes the values of each kept position, and Filler for those of each masked one.", gates)
	CloseUp = define[loop.CloseUp]("CloseUp", "copies the values that each item keeps to the start of its place in Dst.", closeUp)
	Counts  = define[loop.Counts]("Counts", "counts the bits of each item.", counts)
	Totals  = define[loop.Totals]("Totals", "converts Counts, and adds them up.", totals)
)

// A bitWalk goes along the values of a loop.Masked.
type bitWalk struct {
	b       *simd.Builder
	cursors []simd.Ptr // that move on with the values
	visit   func(kept simd.Cond, at skeleton.Slot)
}

// row covers Len positions of one channel from a bit on. It takes so many at a time, and then a tail.
func (w bitWalk) row(bit simd.Int, size int) {
	b := w.b
	bits, left := skeleton.BitsFrom(b, bit), b.Arg("Len").Var()
	next := func(n int, limit *simd.Int) {
		w.slots(n, limit, bits.Kept)
		bits.Step(n)
		left.Step(-n)
	}
	b.While(left.AtLeast(size), func() { next(size, nil) })
	b.While(left.AtLeast(1), func() { next(simd.WideLanes, &left) })
}

// packs covers Len positions of Dim channels from a bit on.
func (w bitWalk) packs(bit simd.Int) {
	b, dim := w.b, w.b.Arg("Dim")
	bytes, left := b.Pointer("Kept").As(simd.U8).Add(bit.Shr(3)).Var(), b.Arg("Len").Mul(dim).Var()
	toLaneBit := b.Int(7).Sub(bit.And(b.Int(7))).Exp2().Splat(simd.U32)
	pack := func(limit *simd.Int) {
		bits, laneBits := bytes.As(simd.U32).Splat().Mul(toLaneBit), b.Cursor("LaneBits")
		b.Repeat(dim, func() {
			w.slots(simd.WideLanes, limit, func(offset int) simd.Cond { return bits.HasBit(laneBits.At(offset).Load()) })
			laneBits.Step(simd.WideLanes)
			left.Step(-simd.WideLanes)
		})
		bytes.Step(loop.PackedPositions / 8)
	}
	b.While(left.Less(dim.Times(loop.PackedPositions)).Not(), func() { pack(nil) })
	b.If(left.AtLeast(1), func() { pack(&left) })
}

// slots visits the next n values, and moves on. limit, unless nil, is how many values are left.
func (w bitWalk) slots(n int, limit *simd.Int, kept func(offset int) simd.Cond) {
	for offset := 0; offset < n; offset += w.b.Lanes(simd.F32) {
		at := skeleton.Slot{Offset: offset}
		if limit != nil {
			at.Part = w.b.Part(simd.F32, *limit, offset)
		}
		w.visit(kept(offset), at)
	}
	for _, p := range w.cursors {
		p.Step(n)
	}
}

func gates(b *simd.Builder) {
	dst, values, floor, filler := b.Cursor("Dst"), b.Cursor("Values"), b.Field("Floor").Splat(), b.Field("Filler").Splat()
	walk := func(unrolled int, value func(at skeleton.Slot) simd.Vec) {
		w := bitWalk{b, []simd.Ptr{dst, values}, func(kept simd.Cond, at skeleton.Slot) { dst.At(at.Offset).Store(kept.Select(value(at), filler)) }}
		b.IfElse(b.Arg("Dim").AtLeast(2), func() { w.packs(b.Arg("First")) }, func() { w.row(b.Arg("First"), unrolled) })
	}
	b.IfElse(b.IsNil("Values"), func() {
		one := b.F32(1).Var()
		walk(max(2*b.Lanes(simd.F32), simd.WideLanes), func(skeleton.Slot) simd.Vec { return one })
	}, func() {
		walk(4*b.Lanes(simd.F32), func(at skeleton.Slot) simd.Vec { return at.Load(values).Max(floor) })
	})
}

func closeUp(b *simd.Builder) {
	eachItem := func(cover func(w bitWalk, bit simd.Int)) {
		bit, start, size, dst := b.Arg("First").Var(), b.Int(0).Var(), b.Arg("Len").Mul(b.Arg("Dim")), b.Cursor("Dst")
		b.Repeat(b.Arg("Items"), func() {
			values := b.Pointer("Values").Add(start).Var()
			dst.Set(b.Pointer("Dst").Add(start))
			cover(bitWalk{b, []simd.Ptr{values}, func(kept simd.Cond, at skeleton.Slot) {
				x, n := at.Part.And(kept).Compress(at.Load(values))
				dst.Store(x)
				dst.Advance(n)
			}}, bit)
			bit.Set(bit.Add(b.Arg("Len")))
			start.Set(start.Add(size))
		})
		b.Field("Moved").StoreInt(dst.Address().Sub(b.Pointer("Dst").Address()).Shr(2).Sub(start).Add(size))
	}
	b.IfElse(b.Arg("Dim").AtLeast(2), func() { eachItem(bitWalk.packs) }, func() {
		eachItem(func(w bitWalk, bit simd.Int) { w.row(bit, simd.WideLanes) })
	})
}

// counts takes every eighth item in one go, since those start at the same bit of a byte.
func counts(b *simd.Builder) {
	item, length := b.Int(0).Var(), b.Arg("Len")
	b.DoWhile(func() {
		bit, left := b.Arg("First").Add(item.Mul(length)), length.Var()
		bytes, first := b.Pointer("Kept").As(simd.U8).Add(bit.Shr(3)).Var(), bit.And(b.Int(7)).Exp2()
		eachWord := func(gather func(count simd.Ptr, n simd.Int)) {
			ones := left.Min(b.Int(loop.WordBits)).Exp2().Plus(-1).Mul(first)
			word, count, items := bytes.Var(), b.Pointer("Counts").Add(item).Var(), b.Arg("Items").Sub(item).Var()
			b.DoWhile(func() {
				gather(count, word.As(simd.I64).LoadInt().And(ones).OnesCount())
				word.Advance(length)
				count.Step(8)
				items.Step(-8)
			}, items.AtLeast(1))
			bytes.Step(loop.WordBits / 8)
			left.Step(-loop.WordBits)
		}
		eachWord(simd.Ptr.StoreInt)
		b.While(left.AtLeast(1), func() { eachWord(func(count simd.Ptr, n simd.Int) { count.StoreInt(count.LoadInt().Add(n)) }) })
		item.Step(1)
	}, item.Less(b.Arg("Items").Min(b.Int(8))))
}

// totals converts a count by making it the last bits of 2⁵².
func totals(b *simd.Builder) {
	counts, totals, left := b.Cursor("Counts"), b.Cursor("Totals"), b.Arg("Items").Var()
	lanes, sum := b.Lanes(simd.F64), b.F64(0).Var()
	b.DoWhile(func() {
		x := b.Part(simd.F64, left, 0).Keep(counts.Load().As(simd.F64).Or(b.F64(0x1p52)).Sub(b.F64(0x1p52)))
		totals.Store(x)
		sum.Set(sum.Add(x))
		counts.Step(lanes)
		totals.Step(lanes)
		left.Step(-lanes)
	}, left.AtLeast(1))
	b.Field("Sum").StoreFirst(sum.ReduceLanes(lanes, simd.Vec.Add))
}
