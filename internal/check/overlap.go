package check

import (
	"unsafe"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// Apart checks that an output shares no memory with another argument.
func Apart[Out, In any](fn Func, outName string, out []Out, inName string, in []In) {
	race.Read(in)
	if Overlap(out, in) {
		fn.Panicf("%s overlaps %s", outName, inName)
	}
}

// sameOrApart checks that an output is exactly the input, or shares no memory with it.
func sameOrApart[F Float](fn Func, outName string, out []F, inName string, in []F) {
	race.Read(in)
	if Overlap(out, in) && !Same(out, in) {
		fn.Panicf("%s overlaps %s without being the same slice", outName, inName)
	}
}

// Same reports whether a and b are the same elements in memory.
func Same[A, B any](a []A, b []B) bool {
	return len(a) == len(b) && unsafe.Pointer(unsafe.SliceData(a)) == unsafe.Pointer(unsafe.SliceData(b))
}

// Overlap reports whether a and b share memory.
func Overlap[A, B any](a []A, b []B) bool {
	return len(a) > 0 && len(b) > 0 &&
		uintptr(unsafe.Pointer(&a[0])) < uintptr(unsafe.Pointer(&b[0]))+uintptr(len(b))*unsafe.Sizeof(b[0]) &&
		uintptr(unsafe.Pointer(&b[0])) < uintptr(unsafe.Pointer(&a[0]))+uintptr(len(a))*unsafe.Sizeof(a[0])
}

// ApartFromBatch checks that an output or a state shares no memory with anything that a batch views.
func ApartFromBatch[E any, F Float](fn Func, name string, out []E, b *Batch[F]) {
	Apart(fn, name, out, "Data", b.Data)
	apartFromMask(fn, name, out, b.Mask)
	if !b.IsDense() {
		viewApart(fn, name, out, b, false)
	}
}

// apartFromMask checks that an output leaves the mask as it is. NotNaN of the data is the usual way to break that.
func apartFromMask[E any](fn Func, name string, out []E, m mask.Mask) {
	flags := mask.Bytes(m)
	race.Read(flags)
	if Overlap(out, flags) {
		fn.Panicf("%s overlaps Mask, which is read while %[1]s is written; pass another %[1]s, "+
			"or make the mask of a copy, as in NotNaN(slices.Clone(x))", name)
	}
}

// viewApart checks an output against what a batch views besides Data and Mask. With inPlace it may be a whole vector or table.
func viewApart[E any, F Float](fn Func, name string, out []E, b *Batch[F], inPlace bool) {
	switch b.Source() {
	case view.InValues:
		valuesApart(fn, name, out, "the values", b.Values(), false)
	case view.InTable:
		valuesApart(fn, name, out, "table", b.Values(), inPlace)
		Apart(fn, name, out, "ids", b.IDs().Bytes())
	case view.InStack, view.InSlices:
		for i := range b.Vectors() {
			v := b.Vector(i)
			if Overlap(out, v.Bytes()) && !(inPlace && isValues(out, v)) {
				fn.Panicf("%s overlaps vectors[%d] without being the same slice", name, i)
			}
			scales, _ := v.Scales()
			Apart(fn, name, out, "scales", scales)
		}
	}
	starts, ends := b.Spans().Bounds()
	Apart(fn, name, out, "the spans", starts.Bytes())
	Apart(fn, name, out, "the spans", ends.Bytes())
}

func valuesApart[E any, F Float](fn Func, outName string, out []E, name string, v view.Values[F], inPlace bool) {
	if Overlap(out, v.Bytes()) && !(inPlace && isValues(out, v)) {
		fn.Panicf("%s overlaps %s", outName, name)
	}
	scales, _ := v.Scales()
	Apart(fn, outName, out, "scales", scales)
}

// isValues reports whether an output of F is the very slice that v views.
func isValues[E any, F Float](out []E, v view.Values[F]) bool {
	x, ok := v.Floats()
	return ok && Same(out, x)
}
