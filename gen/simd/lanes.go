package simd

import "slices"

// Shuffle has lane from(i) of x in lane i.
func (x Vec) Shuffle(from func(lane int) int) Vec {
	per := x.kind.size() / 4
	words := make([]int, x.b.Lanes(F32))
	for i := range words {
		words[i] = from(i/per)*per + i%per
	}
	z := x.b.vec(x.kind)
	x.b.asm.shuffle(z, x, words)
	return z
}

// Lane has lane i of x in every lane.
func (x Vec) Lane(i int) Vec { return x.Shuffle(func(int) int { return i }) }

// MulAddLane is x·y.Lane(i) + addend on F32, rounded once. Only NEON does it in one instruction.
func (x Vec) MulAddLane(y Vec, i int, addend Vec) Vec {
	require(x.kind == F32, "MulAddLane of %s", x.kind)
	sameKind("MulAddLane", x, y, addend)
	z := x.b.vec(F32)
	x.b.asm.mulAddLane(z, x, y, i, addend)
	return z
}

// Swap has lane i^distance of x in lane i. The distance is a power of two.
func (x Vec) Swap(distance int) Vec {
	z := x.b.vec(x.kind)
	x.b.asm.swap(z, x, distance*x.kind.size())
	return z
}

// Slide moves x up by n lanes, and fills the first n with the last n of before.
func (x Vec) Slide(before Vec, n int) Vec {
	switch n {
	case 0:
		return x
	case x.b.Lanes(x.kind):
		return before
	}
	z := x.b.vec(x.kind)
	x.b.asm.slide(z, x, before, n*x.kind.size())
	return z
}

// Flags sees x as lanes of 1, 4 or 8 bytes. It has bit i set if lane i has any of the significant bits.
func (x Vec) Flags(significant Vec, size int) Int {
	require(size == 1 || size == 4 || size == 8, "Flags of %d bytes", size)
	z := x.b.newInt()
	x.b.asm.flags(z, x, significant, size)
	return z
}

// WordFlags is Flags of 8 bytes for eight Vecs, one after another. That takes fewer instructions than one by one.
func WordFlags(xs [8]Vec, significant Vec) Int { return xs[0].b.asm.wordFlags(xs[:], significant) }

// joinPairs joins each two neighbours, round after round, until one is left.
func joinPairs[T any](xs []T, join func(round int, lo, hi T) T) T {
	for round := 0; len(xs) > 1; round++ {
		var joined []T
		for pair := range slices.Chunk(xs, 2) {
			joined = append(joined, join(round, pair[0], pair[1]))
		}
		xs = joined
	}
	return xs[0]
}

// Transpose swaps the rows and columns of a square.
func Transpose(rows []Vec) []Vec {
	require(len(rows) == rows[0].b.Lanes(rows[0].kind), "Transpose of %d Vecs of %s", len(rows), rows[0].kind)
	return rows[0].b.asm.transpose(rows)
}

// transposeQuads transposes each square that is 128 bits wide, given the ways to interleave the low or high halves of two 128-bit lanes.
func transposeQuads(rows []Vec, zip func(x, y Vec, size, half int) Vec) (quads []Vec) {
	if rows[0].kind.size() == 8 {
		for r := range slices.Chunk(rows, 2) {
			quads = append(quads, zip(r[0], r[1], 8, 0), zip(r[0], r[1], 8, 1))
		}
		return quads
	}
	for r := range slices.Chunk(rows, 4) {
		for half := range 2 {
			upper, lower := zip(r[0], r[1], 4, half), zip(r[2], r[3], 4, half)
			quads = append(quads, zip(upper, lower, 8, 0), zip(upper, lower, 8, 1))
		}
	}
	return quads
}

// Lookup loads a table of eight 32-bit entries, which memory must hold twice over.
// It returns the function that picks entries by the low three bits of each lane.
func (p Ptr) Lookup() func(index Vec) Vec { return Part{}.Lookup(p) }

// Lookup is Ptr.Lookup for a part that has just the eight entries, which memory need hold only once. Indices are below 8.
func (part Part) Lookup(p Ptr) func(index Vec) Vec {
	b := p.base.b
	var table []Vec
	for i := 0; i < 8; i += b.Lanes(p.kind) {
		table = append(table, part.Load(p.At(i)))
	}
	return func(index Vec) Vec {
		z := b.vec(p.kind)
		b.asm.lookUp(z, table, index.As(U32))
		return z
	}
}

// WideLanes is the number of lanes in a [Wide].
const WideLanes = 16

// A Wide is 16 lanes on every target, in as many registers as that takes.
// Sums and scans along memory are written on it, so that all targets add in one order.
type Wide []Vec

// Vecs is the number of registers in a Wide of a kind.
func (b *Builder) Vecs(k Kind) int { return WideLanes / b.Lanes(k) }

// Wide makes a Wide of a kind, Vec by Vec. Each is told the index of its first lane.
func (b *Builder) Wide(k Kind, vec func(firstLane int) Vec) Wide {
	w := make(Wide, b.Vecs(k))
	for i := range w {
		w[i] = vec(i * b.Lanes(k))
	}
	return w
}

// Reduce combines all lanes, each with the one 8, then 4, 2 and 1 away.
// If combine commutes, every lane of the result holds the answer.
func (w Wide) Reduce(combine func(x, y Vec) Vec) Vec {
	x := w.ReduceVecs(combine)
	return x.ReduceLanes(x.b.Lanes(x.kind), combine)
}

// Abreast is how many Wides a Reducer takes.
const Abreast = 4

// Reducer returns the function that puts the Reduce of each of some Wides of 32-bit lanes in the first lanes of one Vec.
// That takes fewer instructions than reducing them one by one. combine must commute.
func (b *Builder) Reducer() func(wides []Wide, combine func(x, y Vec) Vec) Vec {
	half, quarter := b.Lanes(F32)/2, b.Lanes(F32)/4
	pairer := func(distance int) func(x, y Vec, combine func(x, y Vec) Vec) Vec {
		low := b.Table(I32, func(lane int) float64 { return float64(lane & distance) }).Eq(b.I32(0))
		return func(x, y Vec, combine func(x, y Vec) Vec) Vec {
			return combine(low.Select(x, y), low.Select(y, x).Swap(distance))
		}
	}
	halves, quarters := pairer(half), pairer(quarter)
	return func(wides []Wide, combine func(x, y Vec) Vec) Vec {
		require(len(wides) == Abreast, "a Reducer of %d Wides", len(wides))
		pair := func(i int) Vec {
			return halves(wides[i].ReduceVecs(combine), wides[i+2].ReduceVecs(combine), combine)
		}
		x := quarters(pair(0), pair(1), combine)
		if quarter == 1 {
			return x
		}
		return x.ReduceLanes(quarter, combine).Shuffle(func(lane int) int { return lane % Abreast * quarter })
	}
}

// ReduceVecs combines the registers of w, whose number is a power of two, lane by lane.
func (w Wide) ReduceVecs(combine func(x, y Vec) Vec) Vec {
	for len(w) > 1 {
		half := make(Wide, len(w)/2)
		for i := range half {
			half[i] = combine(w[i], w[i+len(half)])
		}
		w = half
	}
	return w[0]
}

// ReduceLanes combines each group of n lanes, in the order of [Wide.Reduce].
func (x Vec) ReduceLanes(n int, combine func(x, y Vec) Vec) Vec {
	for distance := n / 2; distance > 0; distance /= 2 {
		x = combine(x, x.Swap(distance))
	}
	return x
}

// Widen converts F32 to F64.
func (w Wide) Widen() Wide {
	var wide Wide
	for _, x := range w {
		lo, hi := x.Widen()
		wide = append(wide, lo, hi)
	}
	return wide
}

// Narrow rounds F64 to F32.
func (w Wide) Narrow() Wide {
	narrow := make(Wide, len(w)/2)
	for i := range narrow {
		narrow[i] = Narrow(w[2*i], w[2*i+1])
	}
	return narrow
}
