package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// Float is the element type of the data.
type Float interface{ ~float32 | ~float64 }

// Index is any integer type.
type Index = mask.Index

// MaskElement is bool, any integer type or any float type.
type MaskElement = mask.Element

// Mask says which positions of a [Batch] count. Make one with [MaskOf] or [Lengths].
// The zero Mask keeps everything.
type Mask = mask.Mask

// MaskOf views keep, Count×Len, as a mask: a value that is true or nonzero keeps its position.
// It does not copy. An empty slice keeps everything.
//
// An additive mask, in which 0 keeps and −Inf drops, would be read the wrong way round: add it to the scores instead.
func MaskOf[M MaskElement](keep []M) Mask { return mask.Of(keep) }

// Lengths views n, one for each item, as the mask in which item i keeps its first n[i] positions.
// It does not copy. An empty slice keeps everything.
func Lengths[I Index](n []I) Mask { return mask.Lengths(n) }

// Batch views Data, without copying, as Count items of Len positions of Dim channels, row-major.
type Batch[F Float] struct {
	Data            []F
	Count, Len, Dim int
	Mask            Mask
}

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

// Masked returns b with its mask replaced by m.
func (b Batch[F]) Masked(m Mask) Batch[F] {
	b.Mask = m
	return b
}

// Kept counts the positions that an item keeps.
func (b Batch[F]) Kept(item int) int {
	const fn check.Func = "Batch.Kept"
	if item < 0 || item >= b.Count {
		fn.Panicf("item is %d, outside Count = %d", item, b.Count)
	}
	fn.AtLeast("Len", b.Len, 0)
	if !mask.KeepsAll(b.Mask) {
		fn.Product("Count×Len", b.Count, b.Len)
		fn.Mask(b.Mask, b.Count, b.Len, item, item+1)
	}
	return b.keeps(item).Kept()
}

// keeps is the mask of one item.
func (b *Batch[F]) keeps(item int) mask.Item { return mask.ItemOf(b.Mask, item, b.Len) }

// checked is b as package check sees it.
func (b *Batch[F]) checked() *check.Batch[F] { return (*check.Batch[F])(b) }
