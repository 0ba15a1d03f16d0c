package kernels_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// badView is a batch of 8 positions, and what a kernel says of it.
type badView struct {
	b       kernels.Batch
	message string
}

// outside lists numbers of type I that are above limit or negative, some of which a narrower type would take for 1.
func outside[I kernels.Index](limit I) []I {
	bits := 8 * unsafe.Sizeof(limit)
	numbers := []I{limit + 1, ^I(0), 1 << (bits - 1), 1<<(bits-1) - 1, 1<<(bits-1) | 1}
	for low := uintptr(8); low < bits; low *= 2 {
		numbers = append(numbers, 1<<low+1)
	}
	return numbers
}

func badViews[I kernels.Index]() (all []badView) {
	add := func(b kernels.Batch, format string, args ...any) {
		all = append(all, badView{b, fmt.Sprintf(format, args...)})
	}
	x := ripple[float32](8 * 2)
	table, packed := kernels.Float32(x[:4*2]), kernels.Sequences(x, 1, 8, 2)
	for _, id := range outside[I](3) {
		ids := []I{0, 1, 2, 3, 0, 1, id, 3}
		add(kernels.Lookup(table, 2, ids), "ids[6] is %d, outside the table's 4 rows", id)
		add(kernels.Lookup(table, 2, ids).Masked(kernels.MaskOf([]int8{1, 1, 1, 1, 1, 0, 1, 0})).Split(kernels.Every(4)), "ids[6] is %d, outside the table's 4 rows", id)
	}
	for _, n := range outside[I](8) {
		add(packed.Split(kernels.Offsets([]I{n, 4, 8})), "offsets[0] is %d, outside the batch's 8 positions", n)
		add(packed.Split(kernels.Offsets([]I{0, 4, n})), "offsets[2] is %d, outside the batch's 8 positions", n)
		add(packed.Split(kernels.Ranges([]I{0, n}, []I{4, 8})), "starts[1] is %d, outside the batch's 8 positions", n)
		add(packed.Split(kernels.Ranges([]I{0, 4}, []I{4, n})), "ends[1] is %d, outside the batch's 8 positions", n)
	}
	for _, n := range outside[I](4) {
		add(kernels.Sequences(x, 2, 4, 2).Masked(kernels.Lengths([]I{4, n})), "Mask gives item 1 the length %d, want 0 to Len = 4", n)
	}
	add(packed.Split(kernels.Offsets([]I{0, 5, 4})), "offsets[2] is 4, want at least offsets[1] = 5")
	add(packed.Split(kernels.Offsets([]I{0, 4})), "offsets[1] is 4, want the last offset to be the number of positions, 8; append that")
	add(packed.Split(kernels.Ranges([]I{0, 7}, []I{4, 5})), "ends[1] is 5, want at least starts[1] = 7")
	add(kernels.Sequences(x, 2, 4, 2).Masked(kernels.Lengths([]I{0, 4, 8})), "use Split(Offsets(offsets))")
	add(packed.Split(kernels.Every(4)).Masked(kernels.Lengths([]I{4, 4})), "Lengths does not combine with Split")
	add(packed.Split(kernels.Every(4)).Masked(kernels.MaskOf([]I{1, 1})), "len(Mask) is 2, want Len = 8")
	return all
}

func TestBadViewsAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	type tokenID int32
	for _, views := range [][]badView{
		badViews[int](), badViews[int8](), badViews[int16](), badViews[int32](), badViews[int64](), badViews[tokenID](),
		badViews[uint](), badViews[uint8](), badViews[uint16](), badViews[uint32](), badViews[uint64](), badViews[uintptr](),
	} {
		for name, call := range batchKernels {
			for _, bad := range views {
				c := newBatchCall(bad.b, 8)
				if testkit.Panics(t, bad.message, func() { call(c) }); c.wroteSomething() || t.Failed() {
					t.Fatalf("%s did not refuse at once that %s", name, bad.message)
				}
			}
		}
	}
}

// TestChangedViewsAreCheckedAgain changes what a view rests on after it is made.
func TestChangedViewsAreCheckedAgain(t *testing.T) {
	changed := func(b kernels.Batch, change func(*kernels.Batch)) kernels.Batch {
		change(&b)
		return b
	}
	x, halves := ripple[float32](8*2), kernels.Float16(make([]uint16, 8*2))
	stack := slices.Repeat([]kernels.Values{kernels.Float32(x[:2])}, 8)
	stacked, lookup := kernels.Stack(stack), kernels.Lookup(halves, 2, []int{0, 1, 2, 3, 4, 5, 6, 7})
	stack[5] = kernels.Float32(x[:1])
	for _, bad := range []badView{
		{stacked, "len(vectors[5]) is 1, want len(vectors[0]) = 2"},
		{changed(lookup, func(b *kernels.Batch) { b.Dim = 4 }), "ids[4] is 4, outside the table's 4 rows"},
		{changed(lookup, func(b *kernels.Batch) { b.Len = 9 }), "len(ids) is 8, want Count×Len = 9"},
		{changed(lookup, func(b *kernels.Batch) { b.Data = x }), "Data is set, but the batch views other memory"},
		{changed(halves.Sequences(1, 8, 2), func(b *kernels.Batch) { b.Dim = 3 }), "len(values) is 16, want Count×Len×Dim = 24"},
		{changed(lookup.Split(kernels.Every(4)), func(b *kernels.Batch) { b.Count = 3 }), "Count is 3, want the number of spans, 2"},
	} {
		eachBatchKernel(t, func(t *testing.T, _ string, call func(*batchCall)) {
			testkit.Panics(t, bad.message, func() { call(newBatchCall(bad.b, 8)) })
		})
	}
}

func TestOutputsForEachPositionNeedSpansInOrder(t *testing.T) {
	for _, spans := range []kernels.Spans{kernels.Ranges([]int{0, 3}, []int{4, 7}), kernels.Ranges([]int{4, 0}, []int{8, 4})} {
		b := kernels.Sequences(ripple[float32](8*2), 1, 8, 2).Split(spans)
		eachBatchKernel(t, func(t *testing.T, _ string, call func(*batchCall)) {
			c := newBatchCall(b, 8)
			defer func() {
				refusal := recover()
				if refusal != nil && (c.wroteSomething() || !strings.Contains(fmt.Sprint(refusal), "needs spans in order that do not overlap")) {
					t.Errorf("panic %q, having written something: %t", refusal, c.wroteSomething())
				} else if c.mapped[0] != untouched || c.eachPosition[0] != untouched {
					t.Error("wrote an output for each position")
				}
			}()
			call(c)
		})
	}
}

func TestViewsRefuseBadParts(t *testing.T) {
	x := make([]float32, 6)
	for message, call := range map[string]func(){
		"Float32: len(x) is 6, want a multiple of a value's 4 bytes":  func() { kernels.Float32(make([]byte, 6)) },
		"Float16: len(x) is 3, want a multiple of a value's 2 bytes":  func() { kernels.Float16(make([]byte, 3)) },
		"BFloat16: len(x) is 1, want a multiple of a value's 2 bytes": func() { kernels.BFloat16(make([]byte, 1)) },
		"len(scales) is 4, want a divisor of len(q) = 6":              func() { kernels.Int8(make([]int8, 6), x[:4]) },
		"len(table) is 6, want a multiple of dim = 4":                 func() { kernels.Lookup(kernels.Float32(x), 4, []int{0}) },
		"dim is 0, want at least 1":                                   func() { kernels.Lookup(kernels.Float32(x), 0, []int{0}) },
		"len(vectors[1]) is 5, want len(vectors[0]) = 6":              func() { kernels.Stack([]kernels.Values{kernels.Float32(x), kernels.Float32(x[1:])}) },
		"len(ends) is 1, want len(starts) = 2":                        func() { kernels.Ranges([]int{0, 1}, []int{1}) },
		"Every: length is 0, want at least 1":                         func() { kernels.Every(0) },
		"Lengths does not combine with Split":                         func() { kernels.Rows(x, 3).Masked(kernels.Lengths([]int{1, 2})).Split(kernels.Every(2)) },
		"overflows":                                                   func() { kernels.Float32(x).Sequences(math.MaxInt, 2, 2) },
		"len(dst) is 5, want v.Len() = 6":                             func() { kernels.Widen(make([]float32, 5), kernels.Float32(x)) },
		"len(dst) is 5, want len(x) = 6":                              func() { kernels.ToFloat16(make([]uint16, 5), x) },
		"dst overlaps table":                                          func() { kernels.Mean(x[:2], kernels.Lookup(kernels.Float32(x), 2, []int{2})) },
		"dst overlaps scales":                                         func() { kernels.Mean(x[:2], kernels.Int8(make([]int8, 6), x[:3]).Sequences(1, 3, 2)) },
		"dst overlaps Data":                                           func() { kernels.Mean(x, kernels.Vector(x).Split(kernels.Every(1))) },
	} {
		testkit.Panics(t, message, call)
	}
}
