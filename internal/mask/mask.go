// Package mask views a caller's mask, of whatever kind and element type, without copying it.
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

// A form says how to read a mask's memory. It has no more than four fields, or the compiler would keep
// each copy of a Mask in memory, which slows every small call.
type form struct {
	kind   Kind
	size   uint8 // of a flag or a length, in bytes
	number number
	offset uint8 // of the first bit in its byte
}

type number struct{ float, signed bool }

// A Kind is a way to say which positions count. The last three have one flag for each position.
type Kind uint8

// The kinds.
const (
	None     Kind = iota // all positions count
	ByLength             // the first so many of each item
	Nonzero              // those whose flag is true or not 0
	Numbers              // those whose flag is not NaN
	SetBits              // those whose flag, a single bit, is 1
)

// Of views one flag for each position.
func Of[M Element](keep []M) Mask { return view(keep, Nonzero) }

// Lengths views one length for each item.
func Lengths[I Index](n []I) Mask { return view(n, ByLength) }

// NotNaN views one float for each position.
func NotNaN[F ~float32 | ~float64](x []F) Mask { return view(x, Numbers) }

// OfBits views n bits from offset on, the least significant of each byte first.
func OfBits(bits []byte, offset, n int) Mask {
	if bits == nil {
		return Mask{}
	}
	return Mask{unsafe.Pointer(unsafe.SliceData(bits[offset/8:])), n, form{kind: SetBits, offset: uint8(offset % 8)}}
}

func view[M Element](s []M, kind Kind) Mask {
	if s == nil {
		return Mask{}
	}
	element := reflect.TypeFor[M]().Kind()
	return Mask{unsafe.Pointer(unsafe.SliceData(s)), len(s), form{
		kind: kind,
		size: uint8(unsafe.Sizeof(s[0])),
		number: number{
			float:  element == reflect.Float32 || element == reflect.Float64,
			signed: reflect.Int <= element && element <= reflect.Int64,
		},
	}}
}

// KindOf is the kind of m.
func KindOf(m Mask) Kind { return m.form.kind }

// KeepsAll reports whether m is the zero Mask.
func KeepsAll(m Mask) bool { return m.form.kind == None }

// IsLengths reports whether m holds a length for each item.
func IsLengths(m Mask) bool { return m.form.kind == ByLength }

// IsFlags reports whether m holds a flag for each position.
func IsFlags(m Mask) bool { return m.form.kind > ByLength }

// Len is the number of flags or lengths in m.
func Len(m Mask) int { return m.len }

// Bytes is the memory that m views.
func Bytes(m Mask) []byte {
	n := m.len * int(m.form.size)
	if m.form.kind == SetBits && m.len > 0 {
		n = (int(m.form.offset)+m.len-1)/8 + 1
	}
	return unsafe.Slice((*byte)(m.data), n)
}

// Integers are the lengths of a mask of lengths.
func Integers(m Mask) integers.Slice {
	return integers.Slice{Data: m.data, Len: m.len, Size: m.form.size, Signed: m.form.number.signed}
}

// Length is the length that a mask of lengths gives an item.
func Length(m Mask, item int) int64 { return Integers(m).At(item) }

// Keeps reports whether m keeps a position, counted through a batch whose items have the given length.
func Keeps(m Mask, position, length int) bool {
	if IsLengths(m) {
		return int64(position%length) < Length(m, position/length)
	}
	return KeepsAll(m) || Word(&m, position, 1) != 0
}

// Items is the mask of count items of the given length, starting at first.
func Items(m Mask, first, count, length int) Mask {
	if KeepsAll(m) || count == 0 || length == 0 {
		return Mask{}
	}
	if IsFlags(m) {
		first, count = first*length, count*length
	}
	bytes := first * int(m.form.size)
	if m.form.kind == SetBits {
		first += int(m.form.offset)
		bytes, m.form.offset = first/8, uint8(first%8)
	}
	return Mask{unsafe.Add(m.data, bytes), count, m.form}
}
