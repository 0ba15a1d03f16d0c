package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// Batch views memory, without copying, as Count items of Len positions of Dim channels. See kernels.Batch.
type Batch = generic.Batch[float64]

// Values views stored numbers, to be read as float64. See kernels.Values.
type Values = generic.Values[float64]

// Mask says which positions of a [Batch] count. The zero Mask keeps everything. See kernels.Mask.
type Mask = generic.Mask

// Spans says how the Split method of a [Batch] groups positions into items. See kernels.Spans.
type Spans = generic.Spans

// Float is float32 or float64.
type Float = generic.Float

// Index is any integer type.
type Index = generic.Index

// MaskElement is bool, any integer type or any float type.
type MaskElement = generic.MaskElement

// Vector views x as one item with one channel: 1 × len(x) × 1.
func Vector(x []float64) Batch { return Batch{Data: x, Count: 1, Len: len(x), Dim: 1} }

// Rows views x as rows of the given length: len(x)/length × length × 1.
func Rows(x []float64, length int) Batch {
	count := check.Func("f64.Rows").Rows("x", len(x), "length", length)
	return Batch{Data: x, Count: count, Len: length, Dim: 1}
}

// Sequences views x as count sequences of length vectors of dim values. A row-major matrix is one such sequence.
func Sequences(x []float64, count, length, dim int) Batch {
	b := Batch{Data: x, Count: count, Len: length, Dim: dim}
	check.Shape("f64.Sequences", viewOf(&b))
	return b
}

// Float64 views float64, or their little-endian bytes at any alignment.
func Float64[S ~float64 | ~byte](x []S) Values { return generic.Float64[float64](x) }

// Float32 views float32, or their little-endian bytes at any alignment.
func Float32[S ~float32 | ~byte](x []S) Values { return generic.Float32[float64](x) }

// Float16 views the bits of IEEE binary16, or their little-endian bytes at any alignment.
func Float16[S ~uint16 | ~byte](x []S) Values { return generic.Float16[float64](x) }

// BFloat16 views the bits of bfloat16, or their little-endian bytes at any alignment.
func BFloat16[S ~uint16 | ~byte](x []S) Values { return generic.BFloat16[float64](x) }

// Int8 views quantised values, signed q × scale. See kernels.Int8.
func Int8[S ~int8 | ~byte](q []S, scales []float64) Values { return generic.Int8(q, scales) }

// Lookup views the rows that ids names, in a table whose rows have dim values: 1 × len(ids) × dim. See kernels.Lookup.
func Lookup[I Index](table Values, dim int, ids []I) Batch { return generic.Lookup(table, dim, ids) }

// Stack views separate vectors of one length: 1 × len(vectors) × their length. See kernels.Stack.
func Stack(vectors []Values) Batch { return generic.Stack(vectors) }

// MaskOf views keep, Count×Len, as a mask: a value that is true or nonzero keeps its position. See kernels.MaskOf.
func MaskOf[M MaskElement](keep []M) Mask { return generic.MaskOf(keep) }

// Lengths views n as the mask in which item i keeps its first n[i] positions. See kernels.Lengths.
func Lengths[I Index](n []I) Mask { return generic.Lengths(n) }

// Offsets makes item i of positions offsets[i] to offsets[i+1]. See kernels.Offsets.
func Offsets[I Index](offsets []I) Spans { return generic.Offsets(offsets) }

// Ranges makes item i of positions starts[i] to ends[i], that one excluded. See kernels.Ranges.
func Ranges[I Index](starts, ends []I) Spans { return generic.Ranges(starts, ends) }

// Every makes items of the given length, at least 1. The last may be shorter.
func Every(length int) Spans { return generic.Every(length) }

// viewOf is b as the internal packages see it.
func viewOf(b *Batch) *view.Batch[float64] { return (*view.Batch[float64])(b) }

// NotNaN views x as the mask that keeps the positions at which x is not NaN. See kernels.NotNaN.
func NotNaN[F Float](x []F) Mask { return generic.NotNaN(x) }

// Bitmap views n bits from offset on as a mask, as Arrow lays out validity. See kernels.Bitmap.
func Bitmap(bits []byte, offset, n int) Mask { return generic.Bitmap(bits, offset, n) }
