package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// Batch views Data, without copying, as Count items of Len positions of Dim channels, row-major:
//
//	struct {
//		Data            []float32
//		Count, Len, Dim int
//		Mask            Mask
//	}
//
// Make one with [Vector], [Rows] or [Sequences]. Its methods are:
//
//	func (b Batch) Masked(m Mask) Batch // b with its mask replaced by m
//	func (b Batch) Kept(item int) int   // how many positions the item keeps
//
// An additive mask, in which 0 keeps and −Inf drops, belongs in the scores and not in [MaskOf].
type Batch = generic.Batch[float32]

// Mask says which positions of a [Batch] count. Make one with [MaskOf] or [Lengths].
// The zero Mask keeps everything.
type Mask = generic.Mask

// Index is any integer type.
type Index = generic.Index

// MaskElement is bool, any integer type or any float type.
type MaskElement = generic.MaskElement

// MaskOf views keep, Count×Len, as a mask: a value that is true or nonzero keeps its position.
// It does not copy. An empty slice keeps everything.
//
// An additive mask, in which 0 keeps and −Inf drops, would be read the wrong way round: add it to the scores instead.
func MaskOf[M MaskElement](keep []M) Mask { return mask.Of(keep) }

// Lengths views n, one for each item, as the mask in which item i keeps its first n[i] positions.
// It does not copy. An empty slice keeps everything.
func Lengths[I Index](n []I) Mask { return mask.Lengths(n) }

// Vector views x as one item with one channel: 1 × len(x) × 1.
func Vector(x []float32) Batch { return Batch{Data: x, Count: 1, Len: len(x), Dim: 1} }

// Rows views x as rows of the given length, or as the planes of NCHW images: len(x)/length × length × 1.
func Rows(x []float32, length int) Batch {
	count := check.Func("kernels.Rows").Rows("x", len(x), "length", length)
	return Batch{Data: x, Count: count, Len: length, Dim: 1}
}

// Sequences views x as count sequences of length vectors of dim values, as a transformer emits them.
func Sequences(x []float32, count, length, dim int) Batch {
	b := Batch{Data: x, Count: count, Len: length, Dim: dim}
	check.Shape("kernels.Sequences", checked(&b))
	return b
}

// checked is b as package check sees it.
func checked(b *Batch) *check.Batch[float32] { return (*check.Batch[float32])(b) }

// items is the batch of b's items from first on, count of them.
func items(b *Batch, first, count int) Batch {
	size := b.Len * b.Dim
	return Batch{
		Data:  b.Data[first*size:][:count*size],
		Count: count, Len: b.Len, Dim: b.Dim,
		Mask: mask.Items(b.Mask, first, count, b.Len),
	}
}
