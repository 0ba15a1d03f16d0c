package kernels

import "github.com/wavg/wavg/generic"

// Values views stored numbers, without copying or converting them. Make one with [Float32], [Float16], [BFloat16] or [Int8].
// Its methods are:
//
//	func (v Values) Len() int                               // how many values there are
//	func (v Values) Sequences(count, length, dim int) Batch // as the function Sequences views float32
//
// [Lookup] and [Stack] make batches of Values too. Sums are never kept in the stored type, and results are float32.
type Values = generic.Values[float32]

// Float32 views float32, or their little-endian bytes at any alignment, as in a mapped safetensors file.
func Float32[S ~float32 | ~byte](x []S) Values { return generic.Float32[float32](x) }

// Float16 views the bits of IEEE binary16, or their little-endian bytes at any alignment.
func Float16[S ~uint16 | ~byte](x []S) Values { return generic.Float16[float32](x) }

// BFloat16 views the bits of bfloat16, or their little-endian bytes at any alignment.
func BFloat16[S ~uint16 | ~byte](x []S) Values { return generic.BFloat16[float32](x) }

// Int8 views quantised values, signed q × scale. Bytes count as signed too.
// len(scales) divides len(q): there is one scale for all, for each row or for each block. Nil scales are 1.
func Int8[S ~int8 | ~byte](q []S, scales []float32) Values { return generic.Int8(q, scales) }

// Lookup views the rows that ids names, in a row-major table whose rows have dim values: 1 × len(ids) × dim.
// Split it to get one bag for each item, as torch's EmbeddingBag does. An id may repeat.
//
// A masked id is not checked, so padding may be −1. Any other id outside the table makes the kernel panic.
func Lookup[I Index](table Values, dim int, ids []I) Batch { return generic.Lookup(table, dim, ids) }

// Stack views separate vectors of one length, whose stored types may differ: 1 × len(vectors) × their length.
// A pooled result may be written over one of them, if that is a float32 slice and the batch is not split.
func Stack(vectors []Values) Batch { return generic.Stack(vectors) }
