package read

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// randomMask makes one of any kind for count items of a length, and says what it keeps.
func randomMask(random *rand.Rand, count, length int) (m mask.Mask, keeps []bool) {
	keeps, lengths := make([]bool, count*length), make([]int32, count)
	kind, holes := random.IntN(9), []float64{0, 0, 0.02, 0.5, 0.98}[random.IntN(5)]
	for item := range count {
		first, end := random.IntN(2)*random.IntN(length+1), random.IntN(length+1)
		if lengths[item] = int32(end); kind == 0 {
			first, holes = 0, 0
		}
		for i := first; i < end; i++ {
			keeps[item*length+i] = random.Float64() >= holes
		}
	}
	negativeZero, nan, inf := math.Copysign(0, -1), math.NaN(), math.Inf(-1)
	switch kind {
	case 0:
		return mask.Lengths(lengths), keeps
	case 1:
		return mask.Of(keeps), keeps
	case 2:
		return mask.Of(spell[int16](keeps, 0, 256)), keeps
	case 3:
		return mask.Of(spell(keeps, float32(negativeZero), 1e-45)), keeps
	case 4:
		return mask.Of(spell[int64](keeps, 0, math.MinInt64)), keeps
	case 5:
		return mask.Of(spell(keeps, negativeZero, 5e-324)), keeps
	case 6:
		return mask.NotNaN(spell(keeps, float32(nan), float32(inf))), keeps
	case 7:
		return mask.NotNaN(spell(keeps, -nan, 0)), keeps
	}
	offset := random.IntN(20)
	bits := slices.Repeat([]byte{0xff}, (offset+len(keeps)+7)/8+1)
	for i, keep := range keeps {
		if !keep {
			bits[(offset+i)/8] &^= 1 << ((offset + i) % 8)
		}
	}
	return mask.OfBits(bits, offset, len(keeps)), keeps
}

func spell[M any](keeps []bool, drop, keep M) []M {
	flags := make([]M, len(keeps))
	for i := range flags {
		if flags[i] = drop; keeps[i] {
			flags[i] = keep
		}
	}
	return flags
}

func keptAmong(keeps []bool, lo, hi int) (positions []int) {
	for i := lo; i < hi; i++ {
		if keeps[i] {
			positions = append(positions, i)
		}
	}
	return positions
}

func TestEveryKindOfMaskGivesItsRunsAndBits(t *testing.T) {
	eachSIMDPath(t, func(t *testing.T, path isa.Path) {
		random := rand.New(rand.NewPCG(3, 4))
		for range 1000 {
			b := view.Batch[float32]{Count: 1 + random.IntN(9), Len: random.IntN(1 << random.IntN(14))}
			var keeps []bool
			b.Mask, keeps = randomMask(random, b.Count, b.Len)
			runs := make([]Run, b.Count)
			Runs(path, runs, &b, 0)
			for item, got := range runs {
				lo, hi := b.Span(item)
				positions, want, it := keptAmong(keeps, lo, hi), Run{Lo: lo, Hi: lo}, b.Keeps(item)
				if len(positions) > 0 {
					want = Run{Lo: positions[0], Hi: positions[len(positions)-1] + 1, Kept: len(positions)}
				}
				if got != want || RunOf(path, &b, item) != want || it.Kept() != want.Kept || lo+it.Last()+1 != want.Hi || lo+max(it.First(), 0) != want.Lo {
					t.Fatalf("mask of kind %d, item %d of length %d: the run is %v, want %v", mask.KindOf(b.Mask), item, b.Len, got, want)
				}
			}
			lo := random.IntN(len(keeps) + 1)
			hi := lo + random.IntN(len(keeps)-lo+1)
			kept, want := Kept(path, make([]uint64, mask.WordsFor(hi-lo)), &b, lo, hi), keptAmong(keeps, lo, hi)
			if got := kept.List(make([]int, hi-lo), lo, hi); !slices.Equal(got, want) || kept.Count(lo, hi) != len(want) {
				t.Fatalf("mask of kind %d keeps %v of positions %d to %d, want %v", mask.KindOf(b.Mask), got, lo, hi, want)
			}
			filled := slices.Repeat([]float32{1}, hi-lo)
			if Fill(path, filled, filled, kept, lo, 7); !slices.Equal(filled, spell[float32](keeps[lo:hi], 7, 1)) {
				t.Fatalf("mask of kind %d fills positions %d to %d wrongly", mask.KindOf(b.Mask), lo, hi)
			}
		}
	})
}

func TestReaderGivesTheKeptPositionsOfEveryView(t *testing.T) {
	eachSIMDPath(t, func(t *testing.T, path isa.Path) {
		testReader[float32, float32](t, path)
		testReader[float64, float32](t, path)
		testReader[float64, float64](t, path)
	})
}

func randomView[F view.Float](random *rand.Rand, length, dim int) view.Batch[F] {
	values := func(n int) view.Values[F] {
		typ := view.Type(random.IntN(5))
		stored := make([]byte, 1+n*typ.Size())[random.IntN(2):][:n*typ.Size()]
		for i := range stored {
			stored[i] = byte(random.Uint32()) &^ 0x40 // no NaN
		}
		if typ == view.Int8 {
			return view.Stored[F](typ, stored).Scaled([]F{0.1, 0.3}[:random.IntN(3-n%2)])
		}
		return view.Stored[F](typ, stored)
	}
	switch random.IntN(4) {
	case 0:
		x := make([]F, length*dim)
		values(len(x)).Read(x, 0)
		return view.Batch[F]{Data: x, Count: 1, Len: length, Dim: dim}
	case 1:
		return view.Sequences(values(length*dim), 1, length, dim)
	case 2:
		return view.Lookup(values(length*dim), dim, integers.Of(random.Perm(length)))
	}
	vectors := make([]view.Values[F], length)
	for i := range vectors {
		vectors[i] = values(dim)
	}
	return view.Stack[F](vectors)
}

func testReader[T, F view.Float](t *testing.T, path isa.Path) {
	random := rand.New(rand.NewPCG(5, 6))
	var r Reader[T, F]
	for range 1500 {
		b := randomView[F](random, 1+random.IntN(150), 1+random.IntN(1<<random.IntN(8)))
		whole, from := b, random.IntN(2)*random.IntN(b.Dim)
		b.Narrow(from, b.Dim-random.IntN(2)*random.IntN(b.Dim-from))
		keeps := slices.Repeat([]bool{true}, b.Len)
		if random.IntN(3) > 0 {
			b.Mask, keeps = randomMask(random, 1, b.Len)
		}
		lo, channel := random.IntN(b.Len), random.IntN(2)*random.IntN(b.Dim)
		channels, numbers := b.Dim-channel-random.IntN(2)*random.IntN(b.Dim-channel), make([]F, b.Len)
		for i := range numbers {
			numbers[i] = F(i)
		}
		block, beside, positions := r.Read(path, &b, lo, b.Len, channel, channels), r.Beside(path, numbers, 1, 0, 1), keptAmong(keeps, lo, b.Len)
		if block.Len != len(positions) || beside.Len != len(positions) {
			t.Fatalf("%T has %d positions, and %d beside, want %d", block, block.Len, beside.Len, len(positions))
		}
		for i, position := range positions {
			for c, want := range whole.Position(make([]F, channels), position, from+channel) {
				if got := block.X[i*block.Stride+c]; got != T(want) || beside.X[i] != T(position) {
					t.Fatalf("%T of source %d, stride %d: channel %d of position %d is %v, want %v", r, b.Source(), b.Stride(), c, position, got, want)
				}
			}
		}
	}
}
