package check

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
)

// Batch has the fields of generic.Batch, so a pointer to one converts to a pointer to the other.
type Batch[F Float] struct {
	Data            []F
	Count, Len, Dim int
	Mask            mask.Mask
}

// Shape checks that a batch's sizes agree with its data and its mask.
func Shape[F Float](fn Func, b *Batch[F]) {
	// Small sizes cannot overflow even a 32-bit int.
	if uint(b.Count|b.Dim) >= 1<<7 || uint(b.Len) >= 1<<17 {
		fn.sizes(b.Count, b.Len, b.Dim)
	}
	fn.Len("Data", len(b.Data), "Count×Len×Dim", b.Count*b.Len*b.Dim)
	if !mask.KeepsAll(b.Mask) {
		fn.Mask(b.Mask, b.Count, b.Len, 0, b.Count)
	}
}

func (fn Func) sizes(count, length, dim int) {
	fn.AtLeast("Count", count, 0)
	fn.AtLeast("Len", length, 0)
	fn.AtLeast("Dim", dim, 0)
	fn.Product("Count×Dim", count, dim)
	fn.Product("Count×Len×Dim", fn.Product("Count×Len", count, length), dim)
}

// Mask checks the size of a mask that is not the zero Mask, and the lengths that it gives items lo to hi.
func (fn Func) Mask(m mask.Mask, count, length, lo, hi int) {
	if !mask.IsLengths(m) {
		fn.Len("Mask", mask.Len(m), "Count×Len", count*length)
		return
	}
	fn.Len("Mask", mask.Len(m), "Count", count)
	for item := lo; item < hi; item++ {
		if n := mask.Length(m, item); n < 0 || n > int64(length) {
			fn.Panicf("Mask gives item %d the length %d, want 0 to Len = %d", item, n, length)
		}
	}
}

// Rows checks that the n values of a slice divide into rows of the given length, and counts the rows.
func (fn Func) Rows(slice string, n int, name string, length int) int {
	if n == 0 && length == 0 {
		return 0
	}
	fn.AtLeast(name, length, 1)
	if n%length != 0 {
		fn.Panicf("len(%s) is %d, want a multiple of %s = %d", slice, n, name, length)
	}
	return n / length
}

// Pooled checks a batch and its Count×Dim output, which it returns.
func Pooled[F Float](fn Func, dst []F, b *Batch[F]) []F {
	Shape(fn, b)
	return Output(fn, dst, "Count×Dim", b.Count*b.Dim, b)
}

// Mapped checks a batch and its output of the same shape, which it returns.
func Mapped[F Float](fn Func, dst []F, b *Batch[F]) []F {
	Shape(fn, b)
	return Output(fn, dst, "Count×Len×Dim", len(b.Data), b)
}

// Output checks the dst of a batch whose shape is already checked, and returns it.
func Output[F Float](fn Func, dst []F, formula string, want int, b *Batch[F]) []F {
	dst = Dst(fn, dst, formula, want)
	SameOrApart(fn, "dst", dst, "Data", b.Data)
	if !mask.KeepsAll(b.Mask) {
		Apart(fn, "dst", dst, "Mask", mask.Bytes(b.Mask))
	}
	return dst
}

// SecondOutput checks an optional output beside dst.
func SecondOutput[F Float](fn Func, name string, out []F, formula string, want int, dst []F, b *Batch[F]) {
	if out == nil {
		return
	}
	fn.Len(name, len(out), formula, want)
	race.Write(out)
	Apart(fn, name, out, "dst", dst)
	Apart(fn, name, out, "Data", b.Data)
	Apart(fn, name, out, "Mask", mask.Bytes(b.Mask))
}

// PerPosition checks an input that holds one value for each position.
func PerPosition[F Float](fn Func, name string, in, dst []F, b *Batch[F]) {
	fn.Len(name, len(in), "Count×Len", b.Count*b.Len)
	Apart(fn, "dst", dst, name, in)
}
