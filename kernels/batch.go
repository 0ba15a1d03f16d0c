package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Batch views memory, without copying, as Count items of Len positions of Dim channels. Its exported fields are:
//
//	Data            []float32 // row-major; nil in a view that is not one float32 slice
//	Count, Len, Dim int
//	Mask            Mask
//
// Make one of float32 with [Vector], [Rows] or [Sequences], and of other stored types with [Values], [Lookup] or [Stack].
// Every function that takes a Batch takes any of them. For all of them, "the shape of Data" is Count×Len×Dim. Its methods are:
//
//	func (b Batch) Masked(m Mask) Batch         // b with a mask; it panics if b has one, which assigning Mask replaces
//	func (b Batch) Split(s Spans) Batch         // b with its positions cut into new items
//	func (b Batch) Channels(from, to int) Batch // b with only the channels [from, to) of each position
//	func (b Batch) Kept(item int) int           // how many positions the item keeps
//
// Channels narrows any view, before or after Split and Masked. Outputs, and other inputs with a value for each channel, are dense
// at the new Dim. Nothing is read past the last wanted channel of the last position, and Data may end there, as that of
// a gonum matrix with a stride does: Batch{Data: m.Data, Count: 1, Len: m.Rows, Dim: m.Stride}.Channels(0, m.Cols).
//
// Split numbers the positions straight through, and makes an item of each span. Count is then the number of spans,
// and Len the number of all positions; where these pages say Count×Len, read Len. A second Split replaces the first.
// In a batch that is split:
//   - Flags, weights, scores and times keep one entry for each position. [Lengths] does not apply.
//   - Inside an item, positions count from the start of its span. An empty span keeps nothing.
//   - An output with values for each position needs spans in order that do not overlap, and is 0 outside them.
//     Only such an output may be Data itself.
type Batch = generic.Batch[float32]

// Mask says which positions of a [Batch] count. Make one with [MaskOf], [Lengths], [NotNaN] or [Bitmap], none of which copies.
// The zero Mask keeps everything, and so does a mask of a nil slice.
type Mask = generic.Mask

// Float is float32 or float64.
type Float = generic.Float

// Index is any integer type.
type Index = generic.Index

// MaskElement is bool, any integer type or any float type.
type MaskElement = generic.MaskElement

// MaskOf views keep, Count×Len, as a mask: a value that is true or nonzero keeps its position.
//
// A float that is negative or NaN makes the kernel panic. An additive mask, in which 0 keeps and −Inf drops, belongs in the scores.
func MaskOf[M MaskElement](keep []M) Mask { return mask.Of(keep) }

// Lengths views n, one for each item, as the mask in which item i keeps its first n[i] positions.
func Lengths[I Index](n []I) Mask { return mask.Lengths(n) }

// NotNaN views x, Count×Len, as the mask that keeps the positions at which x is not NaN. x is usually the data of one channel.
// Like any mask, it cannot also be an output: to smooth x in place, pass NotNaN(slices.Clone(x)).
// For a batch of several channels, pass one value for each position, or make flags.
func NotNaN[F Float](x []F) Mask { return mask.NotNaN(x) }

// Bitmap views n bits, Count×Len, as a mask in which 1 keeps. They start at bit offset, and the least significant bit of a byte
// comes first, as in the validity bitmap of an Arrow array.
func Bitmap(bits []byte, offset, n int) Mask { return generic.Bitmap(bits, offset, n) }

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
	check.Shape("kernels.Sequences", viewOf(&b))
	return b
}

// viewOf is b as the internal packages see it.
func viewOf(b *Batch) *view.Batch[float32] { return (*view.Batch[float32])(b) }
