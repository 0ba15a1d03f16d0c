package generic

import (
	"unsafe"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/view"
)

// Values views stored numbers, to be read as F. Name F when you make one, as in Float16[float64](x). See kernels.Values.
type Values[F Float] view.Values[F]

// Float64 views float64, or their little-endian bytes at any alignment.
func Float64[F Float, S ~float64 | ~byte](x []S) Values[F] {
	return stored[F]("Float64", view.Float64, x)
}

// Float32 views float32, or their little-endian bytes at any alignment.
func Float32[F Float, S ~float32 | ~byte](x []S) Values[F] {
	return stored[F]("Float32", view.Float32, x)
}

// Float16 views the bits of IEEE binary16, or their little-endian bytes at any alignment.
func Float16[F Float, S ~uint16 | ~byte](x []S) Values[F] {
	return stored[F]("Float16", view.Float16, x)
}

// BFloat16 views the bits of bfloat16, or their little-endian bytes at any alignment.
func BFloat16[F Float, S ~uint16 | ~byte](x []S) Values[F] {
	return stored[F]("BFloat16", view.BFloat16, x)
}

// Int8 views signed q × scale. len(scales) divides len(q), and nil is 1. See kernels.Int8.
func Int8[F Float, S ~int8 | ~byte](q []S, scales []F) Values[F] {
	if scales != nil && len(q) > 0 {
		check.Func("Int8").AtLeast("len(scales)", len(scales), 1)
	}
	check.Func("Int8").Scales(len(q), len(scales))
	return Values[F](view.Stored[F](view.Int8, q).Scaled(scales))
}

func stored[F Float, S ~float64 | ~float32 | ~uint16 | ~byte](fn check.Func, typ view.Type, x []S) Values[F] {
	fn.Stored(len(x), int(unsafe.Sizeof(x[0])), typ)
	return Values[F](view.Stored[F](typ, x))
}

// Len counts the values.
func (v Values[F]) Len() int { return view.Values[F](v).Len() }

// Sequences views v as count sequences of length vectors of dim values.
func (v Values[F]) Sequences(count, length, dim int) Batch[F] {
	b := view.Sequences(view.Values[F](v), count, length, dim)
	check.Shape("Values.Sequences", &b)
	return Batch[F](b)
}

// Lookup views the rows that ids names, in a table whose rows have dim values: 1 × len(ids) × dim. See kernels.Lookup.
func Lookup[F Float, I Index](table Values[F], dim int, ids []I) Batch[F] {
	check.Func("Lookup").Rows("table", table.Len(), "dim", dim)
	return Batch[F](view.Lookup(view.Values[F](table), dim, integers.Of(ids)))
}

// Stack views vectors of one length, and of any stored types: 1 × len(vectors) × their length. See kernels.Stack.
func Stack[F Float](vectors []Values[F]) Batch[F] {
	b := view.Stack[F](vectors)
	check.Source("Stack", &b)
	return Batch[F](b)
}
