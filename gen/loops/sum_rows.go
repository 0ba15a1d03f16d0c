package loops

import "github.com/wavg/wavg/gen/simd"

// sumRows finds the rows of a weighted sum. A place stands for a row: it is the address of its entry in List, or without one its number.
// Rows in order are numbered by their bytes, which spares a multiplication, unless their numbers must find their scales too.
type sumRows struct {
	*simd.Builder
	stored       storedType
	listing      listing
	next         simd.Int // a variable with the place of the next row
	step, stride simd.Int // from one place to the next, and in bytes from one number to the next
}

// A listing is what a piece of code knows about List.
type listing int

const (
	unknown listing = iota // until eitherListing
	inOrder
	listed
	listedBags // the numbers fit 32 bits, and no prefetch passes the end
)

func newSumRows(b *simd.Builder, stored storedType) sumRows {
	r := sumRows{Builder: b, stored: stored, next: b.Pointer("List").Address().Var(), step: b.Arg("ListStep").Var(), stride: b.Arg("Stride").Var()}
	b.If(b.IsNil("List"), func() {
		r.step.Set(b.Int(1))
		if stored != storedInt8 {
			r.step.Set(r.stride)
			r.stride.Set(b.Int(1))
		}
	})
	return r
}

// eitherListing writes body for rows in order, and for listed ones.
func (r sumRows) eitherListing(body func(rows sumRows)) {
	ordered := r
	ordered.listing, r.listing = inOrder, listed
	if r.stored == storedInt8 {
		ordered.step = r.Int(1)
	} else {
		ordered.stride = r.Int(1)
	}
	r.IfElse(r.IsNil("List"), func() { body(ordered) }, func() { body(r) })
}

func (r sumRows) startRun(run simd.Ptr) {
	r.If(r.IsNil("List"), func() { r.next.Set(r.distance(ofRun(run, "First").LoadInt())) })
}

// number is that of the row at a place.
func (r sumRows) number(place simd.Int) simd.Int {
	if r.listing == inOrder {
		return place
	}
	number := place.Ptr(simd.U32).LoadInt().Var()
	if r.listing == listed && r.stored != storedInt8 {
		r.If(r.step.AtLeast(8), func() { number.Set(place.Ptr(simd.I64).LoadInt()) })
	}
	return number
}

// laterNumber is number for a prefetch, whose place may lie beyond the end of List.
func (r sumRows) laterNumber(place simd.Int) simd.Int {
	if r.listing == listed {
		place = place.Min(r.Pointer("ListLast").Address())
	}
	return r.number(place)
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
func (r sumRows) origin() simd.Ptr { return r.Pointer("Data").Add(r.Arg("Offset")).As(r.stored.kind) }

// inRow moves a pointer from row 0 to the row of a given number.
func (r sumRows) inRow(p simd.Ptr, number simd.Int) simd.Ptr {
	return p.As(simd.U8).Add(r.times(number, r.stride)).As(r.stored.kind)
}

// scaleIndex is where the scales of a row of int8 start in Scales.
func (r sumRows) scaleIndex(number simd.Int) simd.Int { return number.Mul(r.Arg("ScaleStride")) }

// scale points to the first of them, for one load or prefetch.
func (r sumRows) scale(number simd.Int) simd.Ptr {
	return r.Pointer("Scales").Indexed(r.scaleIndex(number))
}
