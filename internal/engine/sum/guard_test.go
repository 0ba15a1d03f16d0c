//go:build linux || darwin

package sum

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/half"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

// fenced copies values to memory that cannot be read after them. The slice claims so many more, which lie there.
func fenced[E any](t *testing.T, values []E, unreadable int) []E {
	page, size := os.Getpagesize(), int(unsafe.Sizeof(values[0]))
	readable := (len(values)*size/page + 1) * page
	whole, err := unix.Mmap(-1, 0, readable+unreadable*size+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Munmap(whole) })
	if err := unix.Mprotect(whole[:readable], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	placed := unsafe.Slice((*E)(unsafe.Pointer(&whole[readable-len(values)*size])), len(values)+unreadable)
	copy(placed, values)
	return placed
}

// A table has small whole numbers, whose sums are exact in any order.
type table struct {
	stored            view.Type
	rows, dim, stride int // the last stride − dim channels of the last row are unreadable
	group             int // how many int8 share a scale
}

func (c table) place(t *testing.T, random *rand.Rand) (view.Values[float32], []float32) {
	x, unread := make([]float32, c.rows*c.stride), c.stride-c.dim
	q, bits, scales := make([]int8, len(x)-unread), make([]uint16, len(x)-unread), make([]float32, len(x)/c.group)
	for i := range scales {
		if scales[i] = 1; c.stored == view.Int8 {
			scales[i] += float32(random.IntN(3))
		}
	}
	for i := range q {
		q[i] = int8(random.Uint32())
		x[i] = float32(q[i]) * scales[i/c.group]
		if bits[i] = half.ToFloat16(x[i]); c.stored == view.BFloat16 {
			bits[i] = half.ToBFloat16(x[i])
		}
	}
	switch c.stored {
	case view.Float32:
		return view.Of(fenced(t, x[:len(q)], unread)), x
	case view.Int8:
		return view.Stored[float32](c.stored, fenced(t, q, unread)).Scaled(fenced(t, scales, 0)), x
	}
	return view.Stored[float32](c.stored, fenced(t, bits, unread)), x
}

// TestWideRunsAreRightAndStayInBounds takes both orders through every type and way to find rows. The long tables are prefetched.
func TestWideRunsAreRightAndStayInBounds(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	const count = 4
	lengths := []int{49, 150, 3, 50, 51, 65, 128}
	lengths = lengths[:trials(len(lengths))]
	tables := []table{{view.Int8, 600, 320, 384, 32}, {view.Int8, 600, 96, 96, 32}, {view.Int8, 9000, 448, 512, 128}}
	for stored := range view.Float64 {
		tables = append(tables, table{stored, 600, 421, 421, 421}, table{stored, 600, 272, 300, 300}, table{stored, 9000 / stored.Size(), 500, 509, 509})
	}
	for _, c := range tables {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			values, x := c.place(t, random)
			for _, length := range lengths {
				ids, given, flags := make([]int32, count*length), make([]float32, c.rows), make([]bool, c.rows)
				for i := range given {
					given[i], flags[i] = float32(random.IntN(4)), random.IntN(9) > 0
				}
				for i := range ids {
					ids[i] = int32(c.rows - 1 - random.IntN(9)*random.IntN(c.rows/9))
				}
				inOrder, lookedUp := view.Sequences(values, 1, c.rows, c.stride), view.Lookup(values, c.stride, integers.Of(fenced(t, ids, 0)))
				for _, b := range []batch{inOrder, lookedUp} {
					n := b.Len
					b.Narrow(0, c.dim)
					b.Split(view.Every(length))
					requireExactSums(t, &b, nil, x)
					requireExactSums(t, &b, fenced(t, given[:n], 0), x)
					b.Mask = mask.Of(flags[:n])
					requireExactSums(t, &b, given[:n], x)
				}
			}
		})
	}
}

// requireExactSums checks the first and the last few items, given the values of the batch's table as float32.
func requireExactSums(t *testing.T, b *batch, given, x []float32) {
	t.Helper()
	for _, path := range simdPaths(t) {
		got := Pool(path, make([]float32, b.Count*b.Dim), b, &Formula{Weights: weights.Of(given), Undivided: true})
		for _, item := range []int{0, b.Count - 2, b.Count - 1} {
			want := make([]float32, b.Dim)
			for position, end := b.Span(item); position < end; position++ {
				_, first, _ := b.Locate(position)
				for c := 0; c < b.Dim && mask.Keeps(b.Mask, position, b.Len); c++ {
					want[c] += float32(running.CheckedWeight(given, position)) * x[first+c]
				}
			}
			if !sameBits(got[item*b.Dim:][:b.Dim], want) {
				t.Fatalf("%v: item %d of %d is wrong, with source %d and weights %t", path, item, b.Count, b.Source(), given != nil)
			}
		}
	}
}

// TestAnItemOfAStackCostsOnlyItsOwnVectors leaves the others unreadable. To look at them all for each item would take quadratic time.
func TestAnItemOfAStackCostsOnlyItsOwnVectors(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	const dim, long = 20, 300
	x, vectors := make([]float32, dim), make([]view.Values[float32], long)
	x[0], x[1] = 3, 0x1p127    // whose sum overflows, so that the float64 engine reads the item too
	defer runtime.KeepAlive(x) // the collector does not look in mapped memory
	view.Fill(vectors, view.Of(x))
	b := view.Stack[float32](fenced(t, vectors, 40_000))
	b.Split(view.Ranges(integers.Of([]int{0, 0}), integers.Of([]int{4, long})))
	scores := make([]float32, b.Positions())
	for _, path := range simdPaths(t) {
		var s running.Softmaxes
		s.Admit("Add", b.Count, b.Positions(), dim)
		f64.AddSoftmaxes(path, &s, &b, scores)
		if pooled := afterPlanning(path, &b, scores); s.Of(1)[0] != 3 || pooled[dim] != 3 || pooled[1] != 0x1p127 {
			t.Errorf("%v: the accumulator has %v, and the pooling gives %v", path, s.Outputs, pooled)
		}
	}
}

// afterPlanning is SoftmaxPool without the one look at every vector with which a call starts.
func afterPlanning(path isa.Path, b *batch, scores []float32) []float32 {
	w := new(worker)
	w.job = job{path: path, dst: make([]float32, b.Count*b.Dim), b: *b, form: ofFloat32, segment: segmentLen(b.Dim)}
	w.Weights = source{Kind: weights.Scores, Values: scores, Temperature: 1}
	w.do(parallel.All(b))
	return w.dst
}
