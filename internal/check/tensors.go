package check

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/wavg/wavg/internal/race"
)

// tensorLists describes the arguments of a function that takes a model: lists of tensors, all shaped like the first list.
type tensorLists struct {
	names   []string
	outputs int  // how many of the first lists are written; the others are only read
	inPlace bool // whether an input may be the very slice that the first list has in its place
}

// checkTensors checks that the lists have one shape and that no output shares memory with another tensor.
// It counts the elements of one list.
//
// Finding overlaps takes a sort, which is slow beside an update of short tensors. But a training loop passes the same
// tensors at every step, and the answer depends only on their addresses and lengths, so those that passed are remembered.
func checkTensors[F Float, V ~[]F](fn Func, args *tensorLists, lists ...[]V) (elements int) {
	var headers [4][]header
	for l, list := range lists {
		if len(list) != len(lists[0]) {
			fn.wrongLen(args.names[l], len(list), "len("+args.names[0]+")", len(lists[0]))
		}
		headers[l] = unsafe.Slice((*header)(unsafe.Pointer(unsafe.SliceData(list))), len(list))
		for i := 0; race.Enabled && i < len(list); i++ {
			race.Read(list[i])
		}
	}
	c := tensorCheckers.Get().(*tensorChecker)
	elements = c.check(fn, tensorKind{args, unsafe.Sizeof(F(0))}, headers[:len(lists)])
	tensorCheckers.Put(c)
	return elements
}

// A header is a slice as Go lays it out, with a number for its pointer, so that a copy keeps no tensor alive.
type header struct {
	address  uintptr
	len, cap int
}

// A tensorKind is all but the headers that a check depends on.
type tensorKind struct {
	*tensorLists
	elementSize uintptr
}

// A passedCall is the tensors of a call that had no fault.
type passedCall struct {
	kind     tensorKind
	headers  []header // list after list
	elements int
}

func (p *passedCall) is(kind tensorKind, lists [][]header) bool {
	n := len(lists[0])
	if p.kind != kind || len(p.headers) != n*len(lists) {
		return false
	}
	for l, list := range lists {
		if !bytes.Equal(headerBytes(list), headerBytes(p.headers[l*n:][:n])) {
			return false
		}
	}
	return true
}

func headerBytes(h []header) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(h))), len(h)*int(unsafe.Sizeof(header{})))
}

// An extent is the memory of a tensor that is not empty.
type extent struct {
	start, end uintptr
	place      int // among the headers of all the lists
}

// A tensorChecker holds the latest calls that passed, and room to check another.
type tensorChecker struct {
	passed         [8]passedCall
	oldest         int
	extents, spare []extent
	next           [1 << mostDigitBits]int // in a pass of the sort, where the next extent of each digit goes
}

const mostDigitBits = 10

var tensorCheckers = sync.Pool{New: func() any { return new(tensorChecker) }}

func (c *tensorChecker) check(fn Func, kind tensorKind, lists [][]header) (elements int) {
	for i := range c.passed {
		if c.passed[i].is(kind, lists) {
			return c.passed[i].elements
		}
	}
	n := len(lists[0])
	c.reserve(n * len(lists))
	call := &c.passed[c.oldest]
	*call = passedCall{headers: call.headers[:n*len(lists)]}
	// Tensors on the stack move when it grows. This loop cannot grow it, so all the addresses are of one moment.
	for l, list := range lists {
		copy(call.headers[l*n:], list)
	}
	fn.outputsApart(kind, n, c.byAddress(fn, kind, call.headers, n))
	for _, h := range lists[0] {
		call.elements += h.len
	}
	call.kind, c.oldest = kind, (c.oldest+1)%len(c.passed)
	return call.elements
}

// reserve makes all the room that calls of so many tensors can need.
func (c *tensorChecker) reserve(tensors int) {
	if tensors <= cap(c.extents) {
		return
	}
	c.extents = slices.Grow(c.extents[:0], tensors)
	room := cap(c.extents)
	c.spare = make([]extent, room)
	headers := make([]header, room*len(c.passed))
	for i := range c.passed {
		c.passed[i].headers = append(headers[i*room:][:0:room], c.passed[i].headers...)
	}
}

// byAddress checks the lengths of the tensors, n to a list, and gives their extents by rising start.
// Two whose starts are closer than the size of the smallest tensor, and which therefore overlap, may come in either order.
func (c *tensorChecker) byAddress(fn Func, kind tensorKind, headers []header, n int) []extent {
	extents := c.extents[:0]
	lowest, highest, smallest := uintptr(math.MaxUint), uintptr(0), uintptr(math.MaxUint)
	for l, name := range kind.names {
		mayBeFirst := kind.inPlace && l >= kind.outputs
		for i, h := range headers[l*n:][:n] {
			first := &headers[i]
			if h.len != first.len {
				fn.Panicf("len(%s[%d]) is %d, want len(%s[%[2]d]) = %[5]d", name, i, h.len, kind.names[0], first.len)
			}
			if h.len == 0 || mayBeFirst && h.address == first.address {
				continue
			}
			size := uintptr(h.len) * kind.elementSize
			extents = append(extents, extent{h.address, h.address + size, l*n + i})
			lowest, highest, smallest = min(lowest, h.address), max(highest, h.address), min(smallest, size)
		}
	}
	if len(extents) < 2 {
		return extents
	}
	return c.radixSort(extents, lowest, bits.Len(uint(smallest))-1, bits.Len(uint(highest-lowest)))
}

// radixSort orders extents by bits lo to hi of start − origin, and returns them in the same slice or the spare one.
// Its time is linear, whatever their order.
func (c *tensorChecker) radixSort(extents []extent, origin uintptr, lo, hi int) []extent {
	digitBits := min(bits.Len(uint(len(extents))), mostDigitBits)
	spare, next := c.spare[:len(extents)], c.next[:1<<digitBits]
	for shift := lo; shift < hi; shift += digitBits {
		digit := func(e *extent) int { return int((e.start-origin)>>(shift&63)) & (len(next) - 1) }
		clear(next)
		for i := range extents {
			next[digit(&extents[i])]++
		}
		before := 0
		for d, count := range next {
			next[d], before = before, before+count
		}
		for i := range extents {
			at := &next[digit(&extents[i])]
			spare[*at] = extents[i]
			*at++
		}
		extents, spare = spare, extents
	}
	return extents
}

// outputsApart checks extents that are in the order of their addresses, from lists of n tensors. Only inputs may overlap each other.
func (fn Func) outputsApart(kind tensorKind, n int, extents []extent) {
	var output, input extent // of each sort, the one so far that ends last
	for _, e := range extents {
		isOutput := e.place < kind.outputs*n
		switch {
		case e.start < output.end:
			fn.tensorsOverlap(kind, n, output.place, e.place)
		case isOutput && e.start < input.end:
			fn.tensorsOverlap(kind, n, input.place, e.place)
		case isOutput:
			output = e
		case e.end > input.end:
			input = e
		}
	}
}

func (fn Func) tensorsOverlap(kind tensorKind, n, a, b int) {
	a, b = min(a, b), max(a, b)
	fn.Panicf("%s[%d] overlaps %s[%d]; list tied weights once, and give every other tensor memory of its own",
		kind.names[a/n], a%n, kind.names[b/n], b%n)
}
