// Package mask views a caller's mask, of whatever element type, without copying it.
package mask

import (
	"reflect"
	"unsafe"

	"github.com/wavg/wavg/internal/integers"
)

// Index is any integer type.
type Index = integers.Type

// Element is any type whose values can stand for keep and drop.
type Element interface {
	~bool | Index | ~float32 | ~float64
}

// Mask says which positions of a batch count. The zero Mask keeps them all.
// It has no exported methods, because the public packages alias it.
type Mask struct {
	data unsafe.Pointer
	len  int
	form form
}

type form struct {
	size    uint8 // bytes per element
	float   bool
	signed  bool
	lengths bool // one length per item, rather than one flag per position
}

// Of views one flag per position.
func Of[M Element](keep []M) Mask { return view(keep, false) }

// Lengths views one length per item.
func Lengths[I Index](n []I) Mask { return view(n, true) }

func view[M Element](s []M, lengths bool) Mask {
	if len(s) == 0 {
		return Mask{}
	}
	kind := reflect.TypeFor[M]().Kind()
	return Mask{unsafe.Pointer(&s[0]), len(s), form{
		size:    uint8(unsafe.Sizeof(s[0])),
		float:   kind == reflect.Float32 || kind == reflect.Float64,
		signed:  reflect.Int <= kind && kind <= reflect.Int64,
		lengths: lengths,
	}}
}

// KeepsAll reports whether m is the zero Mask.
func KeepsAll(m Mask) bool { return m.len == 0 }

// IsLengths reports whether m holds lengths rather than flags.
func IsLengths(m Mask) bool { return m.form.lengths }

// IsFlags reports whether m holds a flag for each position.
func IsFlags(m Mask) bool { return !KeepsAll(m) && !IsLengths(m) }

// Len is the number of flags or lengths in m.
func Len(m Mask) int { return m.len }

// Bytes is the memory that m views.
func Bytes(m Mask) []byte { return unsafe.Slice((*byte)(m.data), m.len*int(m.form.size)) }

// Layout gives a flag's size in bytes, and which of its bits make it nonzero: all but a float's sign.
func Layout(m Mask) (size int, significant uint64) {
	size = int(m.form.size)
	significant = ^uint64(0) >> (64 - 8*size)
	if m.form.float {
		significant >>= 1
	}
	return size, significant
}

// Integers are the lengths of a mask of lengths.
func Integers(m Mask) integers.Slice {
	return integers.Slice{Data: m.data, Len: m.len, Size: m.form.size, Signed: m.form.signed}
}

// Length is the length that a mask of lengths gives an item.
func Length(m Mask, item int) int64 { return Integers(m).At(item) }

// Keeps reports whether m keeps a position, counted through a batch whose items have the given length.
func Keeps(m Mask, position, length int) bool {
	if m.form.lengths {
		return int64(position%length) < Length(m, position/length)
	}
	return Item{m, position + 1}.Keeps(position)
}

// Items is the mask of count items of the given length, starting at first.
func Items(m Mask, first, count, length int) Mask {
	if KeepsAll(m) || count == 0 || length == 0 {
		return Mask{}
	}
	if !m.form.lengths {
		first, count = first*length, count*length
	}
	return Mask{unsafe.Add(m.data, first*int(m.form.size)), count, m.form}
}

// Bits is flag i, which must exist.
func Bits(m *Mask, i int) uint64 {
	switch flag := unsafe.Add(m.data, i*int(m.form.size)); m.form.size {
	case 1:
		return uint64(*(*uint8)(flag))
	case 2:
		return uint64(*(*uint16)(flag))
	case 4:
		return uint64(*(*uint32)(flag))
	default:
		return *(*uint64)(flag)
	}
}

type word interface {
	uint8 | uint16 | uint32 | uint64
}

func elements[W word](m Mask) []W { return unsafe.Slice((*W)(m.data), m.len) }
