package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The loops that make a bitmap of kept positions, and those that apply one.
var (
	KeptFlags   = define[loop.KeptFlags]("KeptFlags", "sets a bit of Kept for each flag that is not 0.", keptFlags)
	KeptNumbers = define[loop.KeptFlags]("KeptNumbers", "sets a bit of Kept for each float that is not NaN.", keptNumbers)
	FillHoles   = define[loop.Holes]("FillHoles", "copies positions of one channel, with Filler for those that are masked.", fillHoles)
	DropHoles   = define[loop.Holes]("DropHoles", "copies the kept positions, one after another.", dropHoles)
)

// flagsToBits takes so many groups of flags at a time, as long as that many are left. read gives the bits of lanes flags.
func flagsToBits(b *simd.Builder, flags, kept simd.Ptr, left simd.Int, groups, lanes int, read func(flags simd.Ptr) simd.Int) {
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

func keptFlags(b *simd.Builder) {
	significant, kept, left := b.Field("Significant").Splat(), b.Cursor("Kept").As(simd.U8), b.Arg("Groups").Var()
	for i, kind := range []simd.Kind{simd.U8, simd.U16, simd.U32, simd.I64} {
		b.If(b.Arg("Size").Eq(b.Int(1<<i)), func() {
			flags := b.Cursor("Flags").As(kind)
			// Bytes and words are the usual masks.
			if kind == simd.U8 {
				flagsToBits(b, flags, kept, left, 4, b.Lanes(simd.U8), func(at simd.Ptr) simd.Int { return at.As(simd.U32).Load().Flags(significant, 1) })
			} else if lanes := 8 * b.Lanes(simd.I64); kind == simd.I64 {
				flagsToBits(b, flags, kept, left, lanes/loop.FlagGroup, lanes, func(at simd.Ptr) simd.Int { return wordFlagsAt(at, significant) })
			}
			size := max(1<<i, 4) // to which narrower flags are widened
			flagsToBits(b, flags, kept, left, 1, b.Lanes(simd.U8)/size, func(at simd.Ptr) simd.Int { return at.Load().Flags(significant, size) })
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

func keptNumbers(b *simd.Builder) {
	significant, kept, left := b.Field("Significant").Splat(), b.Cursor("Kept").As(simd.U8), b.Arg("Groups").Var()
	scan := func(kind simd.Kind, size int) {
		flagsToBits(b, b.Cursor("Flags").As(kind), kept, left, 1, b.Lanes(kind), func(at simd.Ptr) simd.Int {
			x := at.Load()
			return x.Eq(x).Keep(significant.As(kind)).Flags(significant, size)
		})
	}
	b.IfElse(b.Arg("Size").AtLeast(8), func() { scan(simd.F64, 8) }, func() { scan(simd.F32, 4) })
}

// A keptWalk goes along the values of a loop.Holes, and visits each vector with the lanes of it that are kept.
type keptWalk struct {
	b       *simd.Builder
	cursors []simd.Ptr // that move on with the values
	visit   func(kept simd.Cond, at skeleton.Slot)
}

// oneWord covers positions of one 32-bit word. It takes so many at a time, and then a tail.
func (w keptWalk) oneWord(size int) {
	b := w.b
	bits, left := skeleton.BitsFrom(b, b.Arg("Bit")), b.Arg("Len").Var()
	next := func(n int, limit *simd.Int) {
		w.vectors(n, limit, bits.Kept)
		bits.Step(n)
		left.Step(-n)
	}
	b.While(left.AtLeast(size), func() { next(size, nil) })
	b.While(left.AtLeast(1), func() { next(simd.WideLanes, &left) })
}

// severalWords covers positions of Words words, 16 of them at a time. LaneBits says which position each lane belongs to.
func (w keptWalk) severalWords() {
	b, bit, words := w.b, w.b.Arg("Bit"), w.b.Arg("Words")
	bytes, left := b.Pointer("Kept").As(simd.U8).Add(bit.Shr(3)).Var(), b.Arg("Len").Mul(words).Var()
	toBit7 := b.Int(7).Sub(bit.And(b.Int(7))).Exp2().Splat(simd.U32)
	sixteen := func(limit *simd.Int) {
		bits, laneBits := bytes.As(simd.U32).Splat().Mul(toBit7), b.Cursor("LaneBits")
		b.Repeat(words, func() {
			w.vectors(simd.WideLanes, limit, func(offset int) simd.Cond { return bits.HasBit(laneBits.At(offset).Load()) })
			laneBits.Step(simd.WideLanes)
			left.Step(-simd.WideLanes)
		})
		bytes.Step(simd.WideLanes / 8)
	}
	b.While(left.Less(words.Times(simd.WideLanes)).Not(), func() { sixteen(nil) })
	b.If(left.AtLeast(1), func() { sixteen(&left) })
}

// vectors visits the next n words, and moves on. limit, unless nil, is how many are left.
func (w keptWalk) vectors(n int, limit *simd.Int, kept func(offset int) simd.Cond) {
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

func fillHoles(b *simd.Builder) {
	dst, x, filler := b.Cursor("Dst"), b.Cursor("X"), b.Field("Filler").Splat()
	keptWalk{b, []simd.Ptr{dst, x}, func(kept simd.Cond, at skeleton.Slot) {
		at.Store(dst, kept.Select(at.Load(x), filler))
	}}.oneWord(4 * b.Lanes(simd.F32))
}

func dropHoles(b *simd.Builder) {
	dst, x := b.Cursor("Dst"), b.Cursor("X")
	w := keptWalk{b, []simd.Ptr{x}, func(kept simd.Cond, at skeleton.Slot) {
		values, n := at.Part.And(kept).Compress(at.Load(x))
		at.Part.Store(dst, values)
		dst.Advance(n)
	}}
	b.IfElse(b.Arg("Words").AtLeast(2), w.severalWords, func() { w.oneWord(simd.WideLanes) })
}
