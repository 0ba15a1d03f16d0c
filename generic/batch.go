package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Float is the element type of the data.
type Float interface{ ~float32 | ~float64 }

// Index is any integer type.
type Index = mask.Index

// MaskElement is bool, any integer type or any float type.
type MaskElement = mask.Element

// Mask says which positions of a [Batch] count. Make one with [MaskOf], [Lengths], [NotNaN] or [Bitmap].
// The zero Mask keeps everything.
type Mask = mask.Mask

// MaskOf views keep, Count×Len, as a mask: a value that is true or nonzero keeps its position. See kernels.MaskOf.
func MaskOf[M MaskElement](keep []M) Mask { return mask.Of(keep) }

// Lengths views n as the mask in which item i keeps its first n[i] positions. See kernels.Lengths.
func Lengths[I Index](n []I) Mask { return mask.Lengths(n) }

// NotNaN views x, Count×Len, as the mask that keeps the positions at which x is not NaN. See kernels.NotNaN.
func NotNaN[F Float](x []F) Mask { return mask.NotNaN(x) }

// Bitmap views n bits from offset on as a mask, as Arrow lays out validity. See kernels.Bitmap.
func Bitmap(bits []byte, offset, n int) Mask {
	if bits != nil {
		check.Func("Bitmap").Bits(len(bits), offset, n)
	}
	return mask.OfBits(bits, offset, n)
}

// Batch is a view of Count items of positions of Dim channels. Its exported fields are:
//
//	Data            []F
//	Count, Len, Dim int
//	Mask            Mask
//
// See kernels.Batch.
type Batch[F Float] view.Batch[F]

// Vector views x as one item with one channel: 1 × len(x) × 1.
func Vector[F Float](x []F) Batch[F] {
	return Batch[F]{Data: x, Count: 1, Len: len(x), Dim: 1}
}

// Rows views x as rows of the given length, or as the planes of NCHW images: len(x)/length × length × 1.
func Rows[F Float](x []F, length int) Batch[F] {
	count := check.Func("generic.Rows").Rows("x", len(x), "length", length)
	return Batch[F]{Data: x, Count: count, Len: length, Dim: 1}
}

// Sequences views x as count sequences of length vectors of dim values, as a transformer emits them.
func Sequences[F Float](x []F, count, length, dim int) Batch[F] {
	b := Batch[F]{Data: x, Count: count, Len: length, Dim: dim}
	check.Shape("generic.Sequences", b.checked())
	return b
}

// Channels narrows each position of b to its channels [from, to). See kernels.Batch.
func (b Batch[F]) Channels(from, to int) Batch[F] {
	check.Channels("Batch.Channels", b.checked(), from, to)
	b.checked().Narrow(from, to)
	return b
}

// Masked returns b with the mask m. It panics if b has one already.
func (b Batch[F]) Masked(m Mask) Batch[F] {
	check.Func("Batch.Masked").Unmasked(b.Mask)
	b.Mask = m
	return b
}

// Split numbers the positions of b straight through, and cuts them into new items. See kernels.Batch.
func (b Batch[F]) Split(s Spans) Batch[F] {
	check.Split("Batch.Split", b.checked())
	b.checked().Split(view.Spans(s))
	return b
}

// Kept counts the positions that an item keeps.
func (b Batch[F]) Kept(item int) int {
	check.Item("Batch.Kept", b.checked(), item)
	return b.keeps(item).Kept()
}

// keeps is the mask of one item.
func (b *Batch[F]) keeps(item int) mask.Item { return b.checked().Keeps(item) }

// checked is b as the internal packages see it.
func (b *Batch[F]) checked() *view.Batch[F] { return (*view.Batch[F])(b) }
