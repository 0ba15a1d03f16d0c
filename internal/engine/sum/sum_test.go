package sum

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

func simdPaths(t *testing.T) []isa.Path {
	paths := slices.DeleteFunc(isa.Supported(), func(p isa.Path) bool { return !p.SIMD() })
	if len(paths) == 0 {
		t.Skip("this build has no SIMD path")
	}
	return paths
}

func trials(n int) int {
	if testing.Short() {
		return n / 3
	}
	return n
}

func sameBits(x, y []float32) bool {
	return slices.EqualFunc(x, y, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
}

// drawValues makes rows that every stored type holds exactly, so that all views of them have one answer.
func drawValues(random *rand.Rand, typ view.Type, rows, dim int) view.Values[float32] {
	stored := make([]byte, 1+rows*dim*typ.Size())[1:]
	for i := range stored {
		if stored[i] = byte(random.Uint32()); typ != view.Int8 && i%typ.Size() == typ.Size()-1 {
			stored[i] = stored[i]&0x80 | 0x3e
		}
	}
	if typ != view.Int8 {
		if len(stored) > 0 && random.IntN(4) == 0 { // an infinity, a NaN or a huge value
			copy(stored[random.IntN(rows*dim)*typ.Size()+typ.Size()-2:], [][]byte{{0x80, 0x7f}, {0, 0x7c}}[random.IntN(2)])
		}
		return view.Stored[float32](typ, stored)
	}
	inRow := []int{1, 2, 3, 4}[random.IntN(4)]
	if dim%inRow != 0 {
		inRow = 1
	}
	scales := make([]float32, []int{0, 1, rows, rows * inRow, rows * inRow}[random.IntN(5)])
	for i := range scales {
		scales[i] = float32(int(1) << random.IntN(4))
	}
	return view.Stored[float32](typ, stored).Scaled(scales)
}

func drawIDs[I integers.Type](random *rand.Rand, n int) integers.Slice {
	ids := make([]I, n)
	for i := range ids {
		ids[i] = I(random.IntN(9))
	}
	return integers.Of(ids)
}

// drawBatch makes a view of any kind, with sizes on both sides of each limit of the plan.
func drawBatch(random *rand.Rand) (b batch) {
	dim := []int{1, 7, 16, 33, 64, 100, 128, 250, 384, 1100, 4100, 8192, 8200}[random.IntN(13)]
	n := random.IntN(min([]int{4, 40, 300, 9000}[random.IntN(4)], 400_000/dim))
	typ := view.Type(random.IntN(4))
	switch random.IntN(6) {
	case 0:
		b = view.Sequences(drawValues(random, typ, n, dim), 1, n, dim)
	case 1:
		length := 1 + random.IntN(min(n+1, []int{20, 140}[random.IntN(2)]))
		b = view.Sequences(drawValues(random, typ, n/length*length, dim), n/length, length, dim)
	case 2:
		b = view.Lookup(drawValues(random, typ, 9, dim), dim, drawIDs[int32](random, n))
	case 3:
		b = view.Lookup(drawValues(random, typ, 9, dim), dim, []integers.Slice{drawIDs[uint16](random, n), drawIDs[int64](random, n)}[random.IntN(2)])
	case 4:
		vectors := make([][]float32, n)
		for i := range vectors {
			vectors[i] = slices.Repeat([]float32{random.Float32()}, dim)
		}
		b = view.Slices(vectors, dim)
	default:
		kinds := []view.Values[float32]{drawValues(random, typ, 1, dim), drawValues(random, typ*view.Type(random.IntN(2)), 1, dim)}
		stack := make([]view.Values[float32], n+1)
		for i := range stack {
			stack[i] = kinds[random.IntN(2)]
		}
		b = view.Stack[float32](stack)
	}
	if half := b.Dim / 2; random.IntN(4) == 0 {
		b.Narrow([]int{0, half, random.IntN(half + 1)}[random.IntN(3)], b.Dim-random.IntN(2)*half/2)
	}
	if period := []int{0, 0, 1, 50, 700}[random.IntN(5)]; period > 0 {
		flags, kept := make([]bool, b.Positions()), true
		for i := range flags {
			kept = kept != (random.IntN(period+1) == 0)
			flags[i] = kept
		}
		b.Mask = mask.Of(flags)
	}
	bounds := make([]int64, 2+random.IntN(1+b.Positions()/(1+random.IntN(40))))
	for i := range bounds {
		bounds[i] = random.Int64N(int64(b.Positions()) + 1)
	}
	switch slices.Sort(bounds); random.IntN(7) {
	case 0:
		b.Split(view.Offsets(integers.Of(bounds)))
	case 1:
		half := min(len(bounds)/2, 3)
		b.Split(view.Ranges(integers.Of(bounds[:half]), integers.Of(bounds[len(bounds)-half:])))
	case 2:
		b.Split(view.Every(1 + random.IntN(200)))
	}
	return b
}

func drawFormula(random *rand.Rand, positions int) Formula {
	f := Formula{Weights: source{Kind: weights.Kind(random.IntN(4)), Temperature: 1}}
	f.Undivided = f.Weights.Kind <= weights.Given && random.IntN(3) == 0
	if f.Weights.Kind == weights.Given || f.Weights.Kind == weights.Scores {
		f.Weights.Values = make([]float32, positions)
	}
	size := []float32{1, 1, 1e-9, 20}[random.IntN(4)]
	for i := range f.Weights.Values {
		f.Weights.Values[i] = float32(random.IntN(9)-1) * size
	}
	return f
}

// denseItem copies an item out as float32, with its mask and its share of the formula.
func denseItem(b *batch, f Formula, item int) (*batch, *Formula) {
	lo, hi := b.Span(item)
	x, flags := make([]float32, (hi-lo)*b.Dim), make([]bool, hi-lo)
	for i := range flags {
		row := x[i*b.Dim:][:b.Dim]
		copy(row, b.Position(row, lo+i, 0))
		flags[i] = b.Keeps(item).Keeps(i)
	}
	if f.Serial = true; f.Weights.Values != nil {
		f.Weights.Values = f.Weights.Values[lo:hi]
	}
	return &batch{Data: x, Count: 1, Len: hi - lo, Dim: b.Dim, Mask: mask.Of(flags)}, &f
}

// TestEveryRouteGivesTheSameBits holds each form of the loop, on each path and any number of threads, to one item of float32 alone.
func TestEveryRouteGivesTheSameBits(t *testing.T) {
	paths := simdPaths(t)
	defer parallel.SetLimit(parallel.SetLimit(0))
	defer func(least int64) { parallel.LeastWork = least }(parallel.LeastWork)
	parallel.LeastWork = 1
	for seed := range uint64(trials(900)) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := drawBatch(random)
		f, want := drawFormula(random, b.Positions()), make([]float32, b.Count*b.Dim)
		if formOf(&b) == ofInt8Groups { // which has an order of its own, so its sums must be exact in any order
			f.Weights = weights.Of(f.Weights.Values)
			for i := range f.Weights.Values {
				f.Weights.Values[i] = float32(random.IntN(4))
			}
		}
		for item := range b.Count {
			alone, own := denseItem(&b, f, item)
			Pool(paths[0], want[item*b.Dim:][:b.Dim], alone, own)
		}
		for _, path := range paths {
			for _, threads := range []int{1, 3} {
				parallel.SetLimit(threads)
				if got := Pool(path, slices.Repeat([]float32{-7}, len(want)), &b, &f); !sameBits(got, want) {
					t.Fatalf("seed %d differs on %v with %d threads: source %d, %d×%d×%d, weighting %d", seed, path, threads, b.Source(), b.Count, b.Len, b.Dim, f.Weights.Kind)
				}
			}
		}
	}
}

// TestDstMayBeOneOfTheVectors has a sum that overflows, so that the vectors are read twice.
func TestDstMayBeOneOfTheVectors(t *testing.T) {
	defer parallel.SetLimit(parallel.SetLimit(3))
	defer func(least int64) { parallel.LeastWork = least }(parallel.LeastWork)
	for _, path := range simdPaths(t) {
		for _, parallel.LeastWork = range []int64{1, math.MaxInt32} {
			for _, shape := range [][2]int{{2, 5}, {40, 100}, {3, 9000}, {5000, 20}} {
				n, dim := shape[0], shape[1]
				vectors := slices.Repeat([][]float32{slices.Repeat([]float32{0x1p127}, dim)}, n)
				vectors[0] = slices.Repeat([]float32{0x1.8p127}, dim)
				b := view.Slices(vectors, dim)
				if got, want := MeanOf(path, vectors[0], &b, nil, true), float32(0x1p127+0x1p126/float64(n)); !sameBits(got, slices.Repeat([]float32{want}, dim)) {
					t.Errorf("%v: the mean of %d×%d starts with %v, want %v throughout", path, n, dim, got[0], want)
				}
			}
		}
	}
}

func TestRareWeightsAndValues(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	mean, sum := Formula{Weights: source{Kind: weights.Given}}, Formula{Weights: source{Kind: weights.Given}, Undivided: true}
	softmax, hardmax := Formula{Weights: source{Kind: weights.Scores, Temperature: 1}}, Formula{Weights: source{Kind: weights.Scores}}
	for _, c := range []struct {
		name    string
		formula Formula
		x, side [3]float32
		want    float32
	}{
		{"a sum whose weights cancel", sum, [3]float32{5, 3, nan}, [3]float32{1, -1, 0}, 2},
		{"a mean whose weights cancel", mean, [3]float32{5, 3, nan}, [3]float32{1, -3, 2}, 0},
		{"weights that nearly cancel", mean, [3]float32{0, 3, 0}, [3]float32{0x1p100, 0x1p-100, -0x1p100}, 3},
		{"a weight of -0", mean, [3]float32{5, inf, 3}, [3]float32{1, float32(math.Copysign(0, -1)), 1}, 4},
		{"an infinite weight", sum, [3]float32{5, 3, 1}, [3]float32{1, inf, 1}, nan},
		{"products that underflow", mean, [3]float32{0x1p-100, 0x3p-100, 0}, [3]float32{0x1p-90, 0x1p-90, 0}, 0x2p-100},
		{"subnormal weights", mean, [3]float32{1, 3, 0}, [3]float32{0x1p-149, 0x1p-149, 0}, 2},
		{"weights whose total overflows", mean, [3]float32{0, 0.25, 0.5}, [3]float32{0x1p127, 0x1p127, 0x1p127}, 0.25},
		{"a sum that overflows on the way", sum, [3]float32{0x1p127, 0x1p127, 0x1p127}, [3]float32{1, 1, -1}, 0x1p127},
		{"a faint weight on a huge value", softmax, [3]float32{0, 1e38, nan}, [3]float32{0, -1e9, -inf}, 0},
		{"a faint weight on an infinity", softmax, [3]float32{0, -inf, nan}, [3]float32{0, -1e9, -inf}, -inf},
		{"scores of +Inf", softmax, [3]float32{1, nan, 3}, [3]float32{inf, 1e38, inf}, 2},
		{"a NaN score", softmax, [3]float32{1, 2, 3}, [3]float32{inf, nan, 0}, nan},
		{"no score above -Inf", softmax, [3]float32{1, nan, 3}, [3]float32{-inf, -inf, -inf}, 0},
		{"ties at T = 0", hardmax, [3]float32{1, nan, 3}, [3]float32{0x1p-149, 0, 0x1p-149}, 2},
	} {
		for _, path := range simdPaths(t) {
			for _, shape := range [][2]int{{1, 21}, {9, 21}, {200, 21}, {40, 300}} {
				gap, dim := shape[0], shape[1] // the positions between are skipped
				f, n := c.formula, 2*gap+1
				x := slices.Repeat([]float32{nan}, n*dim)
				if f.Weights.Values = make([]float32, n); f.Weights.Kind == weights.Scores {
					f.Weights.Values = slices.Repeat([]float32{-inf}, n)
				}
				for i := range c.x {
					f.Weights.Values[i*gap] = c.side[i]
					copy(x[i*gap*dim:], slices.Repeat([]float32{c.x[i]}, dim))
				}
				got := Pool(path, make([]float32, dim), &batch{Data: x, Count: 1, Len: n, Dim: dim}, &f)
				if fmt.Sprint(got) != fmt.Sprint(slices.Repeat([]float32{c.want}, dim)) {
					t.Errorf("%v: %s, %d apart, gives %v, want %v", path, c.name, gap, got, c.want)
				}
			}
		}
	}
}
