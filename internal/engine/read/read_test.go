package read

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/half"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

func eachSIMDPath(t *testing.T, test func(t *testing.T, path isa.Path)) {
	for _, path := range isa.Supported() {
		if path.SIMD() {
			t.Run(path.String(), func(t *testing.T) { test(t, path) })
		}
	}
}

func sameBits(x, y []float32) bool {
	return slices.EqualFunc(x, y, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
}

// TestEveryPatternConvertsAsInPlainGo narrows each 16-bit value again, with its neighbours and the ties between them.
func TestEveryPatternConvertsAsInPlainGo(t *testing.T) {
	patterns := make([]uint16, 1<<16)
	for i := range patterns {
		patterns[i] = uint16(i)
	}
	eachSIMDPath(t, func(t *testing.T, path isa.Path) {
		for typ, round := range map[view.Type]func(float32) uint16{view.Float16: half.ToFloat16, view.BFloat16: half.ToBFloat16} {
			v, want := view.Stored[float32](typ, patterns), make([]float32, len(patterns))
			v.Read(want, 0)
			if !sameBits(Widen(path, make([]float32, len(want)), v), want) {
				t.Errorf("type %d widens to other bits", typ)
			}
			var x []float32
			for i, value := range want {
				tie := float32((float64(value) + float64(want[(i+1)%len(want)])) / 2)
				for _, bits := range []uint32{math.Float32bits(value), math.Float32bits(tie)} {
					x = append(x, math.Float32frombits(bits-1), math.Float32frombits(bits), math.Float32frombits(bits+1))
				}
			}
			for i, got := range Narrow(path, typ, make([]uint16, len(x)-1), x[1:]) {
				if got != round(x[1+i]) {
					t.Fatalf("type %d rounds %#x to %#x, want %#x", typ, math.Float32bits(x[1+i]), got, round(x[1+i]))
				}
			}
		}
	})
}

func TestPositionsReadAsInPlainGo(t *testing.T) {
	eachSIMDPath(t, func(t *testing.T, path isa.Path) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 2000 {
			typ, rows, dim := view.Type(random.IntN(4)), 2+2*random.IntN(50), 2+2*random.IntN(1<<random.IntN(7))
			stored, scales := make([]byte, 1+rows*dim*typ.Size())[1:], make([]float32, []int{0, 1, rows / 2, rows, 2 * rows}[random.IntN(5)])
			for i := range stored {
				stored[i] = byte(random.Uint32())
			}
			for i := range scales {
				scales[i] = random.Float32()
			}
			v, ids := view.Stored[float32](typ, stored), make([]int16, rows)
			if typ == view.Int8 {
				v = v.Scaled(scales)
			}
			for i := range ids {
				ids[i] = int16(random.IntN(rows+2) - 1)
			}
			for _, b := range []view.Batch[float32]{view.Sequences(v, 1, rows, dim), view.Lookup(v, dim, integers.Of(ids))} {
				lo, channel := random.IntN(rows), random.IntN(2)*random.IntN(dim)
				channels := dim - channel - random.IntN(2)*random.IntN(dim-channel)
				got := make([]float32, (rows-lo)*channels+1)
				Positions(path, got, &b, lo, rows, channel, channels)
				for i := lo; i < rows; i++ {
					_, _, inside := b.Locate(i)
					if inside && !sameBits(got[(i-lo)*channels:][:channels], b.Position(make([]float32, channels), i, channel)) || got[len(got)-1] != 0 {
						t.Fatalf("position %d differs: source %d, type %d, %d×%d, %d scales, %d channels from %d", i, b.Source(), typ, rows, dim, len(scales), channels, channel)
					}
				}
			}
		}
	})
}
