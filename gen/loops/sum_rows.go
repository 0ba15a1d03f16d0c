package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
)

const lineBytes = 4 * skeleton.LineFloats

// sumRows finds the rows of a weighted sum. A place stands for a row: it is its number, or the address of its entry in List.
// Rows in order are numbered by their bytes, which spares a multiplication, unless their numbers must find their scales too.
type sumRows struct {
	*simd.Builder
	stride     simd.Int
	next, step simd.Int // a variable with the place of the next row, and the distance between places
	startRun   func(run simd.Ptr)
	number     func(place simd.Int) simd.Int
	toPrefetch func(place simd.Int) simd.Int // the number at a place that may lie beyond the last
}

func rowsInOrder(b *simd.Builder, stored storedType) sumRows {
	r := sumRows{Builder: b, stride: b.Int(1), next: b.Int(0).Var(), step: b.Arg("Stride")}
	if stored == storedInt8 {
		r.stride, r.step = r.step, r.stride
	}
	r.startRun = func(run simd.Ptr) { r.next.Set(r.distance(ofRun(run, "First").LoadInt())) }
	r.number = func(place simd.Int) simd.Int { return place }
	r.toPrefetch = r.number
	return r
}

func listedRows(b *simd.Builder) sumRows {
	r := sumRows{Builder: b, stride: b.Arg("Stride"), next: b.Pointer("List").Address().Var(), step: b.Arg("ListStep")}
	r.startRun = func(simd.Ptr) {}
	r.number = func(place simd.Int) simd.Int {
		number := place.Ptr(simd.U32).LoadInt().Var()
		b.If(r.step.AtLeast(8), func() { number.Set(place.Ptr(simd.I64).LoadInt()) })
		return number
	}
	r.toPrefetch = func(place simd.Int) simd.Int { return r.number(place.Min(b.Pointer("ListLast").Address())) }
	return r
}

// distance is that between places so many rows apart.
func (r sumRows) distance(rows simd.Int) simd.Int { return r.times(rows, r.step) }

func (r sumRows) times(n, factor simd.Int) simd.Int {
	if factor == r.Int(1) {
		return n
	}
	return n.Mul(factor)
}

// origin points to the first channel of row 0.
func (r sumRows) origin(stored storedType) simd.Ptr {
	return r.Pointer("Data").Add(r.Arg("Offset")).As(stored.kind)
}

// inRow moves a pointer from row 0 to the row of a given number.
func (r sumRows) inRow(p simd.Ptr, stored storedType, number simd.Int) simd.Ptr {
	return p.As(simd.U8).Add(r.times(number, r.stride)).As(stored.kind)
}

// scale points to the first scale of a row of int8.
func (r sumRows) scale(number simd.Int) simd.Ptr {
	return r.Pointer("Scales").Add(number.Mul(r.Arg("ScaleStride")))
}
