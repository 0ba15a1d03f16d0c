package check

import (
	"math"
	"math/bits"

	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// Batch is what generic.Batch is defined as.
type Batch[F Float] = view.Batch[F]

// No product of three sizes below safeSize overflows.
const safeSize = 1 << (bits.UintSize / 3)

// Shape checks that a batch's sizes agree with its memory and its mask, and that its ids and spans stay inside them.
func Shape[F Float](fn Func, b *Batch[F]) {
	if race.Enabled {
		race.Read(b.Data)
		race.Read(mask.Bytes(b.Mask))
	}
	if !b.IsDense() {
		viewShape(fn, b)
		return
	}
	if uint(b.Count|b.Len|b.Dim) >= safeSize {
		fn.Sizes(b.Count, b.Len, b.Dim)
	}
	fn.Len("Data", len(b.Data), "Count×Len×Dim", b.Count*b.Len*b.Dim)
	if !mask.KeepsAll(b.Mask) {
		fn.Mask(b.Mask, b.Count, b.Len, 0, b.Count)
	}
}

// Sizes checks that the sizes of a batch are not negative, and that their products fit an int.
func (fn Func) Sizes(count, length, dim int) {
	fn.AtLeast("Count", count, 0)
	fn.AtLeast("Len", length, 0)
	fn.AtLeast("Dim", dim, 0)
	fn.Product("Count×Dim", count, dim)
	fn.Product("Count×Len×Dim", fn.Product("Count×Len", count, length), dim)
}

// Rows checks that the n values of a slice divide into rows of the given length, and counts the rows.
func (fn Func) Rows(slice string, n int, name string, length int) int {
	if n == 0 && length == 0 {
		return 0
	}
	fn.AtLeast(name, length, 1)
	var rows int
	if uint64(n|length) <= math.MaxUint32 { // some CPUs divide 32 bits three times as fast as 64
		rows = int(uint32(n) / uint32(length))
	} else {
		rows = n / length
	}
	if rows*length != n {
		fn.Panicf("len(%s) is %d, want a multiple of %s = %d", slice, n, name, length)
	}
	return rows
}

// positionsFormula spells how many positions a batch has.
func positionsFormula[F Float](b *Batch[F]) string {
	if b.IsSplit() {
		return "Len"
	}
	return "Count×Len"
}

// elementsFormula spells how many values a batch has.
func elementsFormula[F Float](b *Batch[F]) string {
	if b.IsSplit() {
		return "Len×Dim"
	}
	return "Count×Len×Dim"
}

// Pooled checks a batch and its Count×Dim output, which it returns.
func Pooled[F Float](fn Func, dst []F, b *Batch[F]) []F {
	// The usual call is passed here, with hardly a further call, which would be a good share of a small one's time.
	if b.IsDense() && !race.Enabled && uint(b.Count|b.Len|b.Dim) < safeSize && len(b.Data) == b.Count*b.Len*b.Dim &&
		len(dst) == b.Count*b.Dim && dst != nil && !Overlap(dst, b.Data) {
		if mask.KeepsAll(b.Mask) {
			return dst
		}
		if mask.IsLengths(b.Mask) || mask.HasFloatFlags(b.Mask) || mask.Len(b.Mask) != b.Count*b.Len {
			fn.Mask(b.Mask, b.Count, b.Len, 0, b.Count)
		}
		if !Overlap(dst, mask.Bytes(b.Mask)) {
			return dst
		}
	}
	Shape(fn, b)
	return pooledOutput(fn, dst, "Count×Dim", b.Count*b.Dim, b)
}

// pooledOutput checks a dst with values for each item of a batch whose shape is already checked, and returns it.
func pooledOutput[F Float](fn Func, dst []F, formula string, want int, b *Batch[F]) []F {
	dst = output(fn, dst, formula, want, b)
	if b.IsSplit() { // an item could be written over a span that is yet to be read
		Apart(fn, "dst", dst, "Data", b.Data)
	}
	return dst
}

// Mapped checks a batch and its output of the same shape, which it returns.
func Mapped[F Float](fn Func, dst []F, b *Batch[F]) []F {
	Shape(fn, b)
	return perPositionOutput(fn, dst, elementsFormula(b), b.Positions()*b.Dim, b)
}

// perPositionOutput checks a dst with values for each position of a batch whose shape is already checked, and returns it.
func perPositionOutput[F Float](fn Func, dst []F, formula string, want int, b *Batch[F]) []F {
	if b.IsSplit() {
		inOrder(fn, b)
	}
	return output(fn, dst, formula, want, b)
}

func output[F Float](fn Func, dst []F, formula string, want int, b *Batch[F]) []F {
	if dst == nil && Valueless(b) {
		fn.Allocatable(formula, want, 1, "pass a dst")
	}
	dst = Dst(fn, dst, formula, want)
	sameOrApart(fn, "dst", dst, "Data", b.Data)
	if !mask.KeepsAll(b.Mask) {
		apartFromMask(fn, "dst", dst, b.Mask)
	}
	if !b.IsDense() {
		viewApart(fn, "dst", dst, b, !b.IsSplit() && b.Count == 1 && want == b.Dim)
	}
	return dst
}

// secondOutput checks an optional output beside dst.
func secondOutput[F Float](fn Func, name string, out []F, formula string, want int, dst []F, b *Batch[F]) {
	if out == nil {
		return
	}
	fn.Len(name, len(out), formula, want)
	race.Write(out)
	Apart(fn, name, out, "dst", dst)
	ApartFromBatch(fn, name, out, b)
}

// PerPosition checks an input that holds one value for each position.
func PerPosition[F Float](fn Func, name string, in, dst []F, b *Batch[F]) {
	fn.Len(name, len(in), positionsFormula(b), b.Positions())
	Apart(fn, "dst", dst, name, in)
}
