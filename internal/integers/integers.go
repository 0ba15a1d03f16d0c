// Package integers views a caller's ids, offsets or lengths, of whatever integer type, without copying them.
package integers

import (
	"strconv"
	"unsafe"
)

// Type is any integer type.
type Type interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Slice is a slice of integers whose type is known only at run time.
type Slice struct {
	Data   unsafe.Pointer
	Len    int
	Size   uint8 // of an integer, in bytes
	Signed bool
}

// Of views s.
func Of[I Type](s []I) Slice {
	return Slice{unsafe.Pointer(unsafe.SliceData(s)), len(s), uint8(unsafe.Sizeof(I(0))), ^I(0) < 0}
}

// As is s as a slice of a type of its size.
func As[I Type](s Slice) []I { return unsafe.Slice((*I)(s.Data), s.Len) }

// Bytes is the memory that s views.
func (s Slice) Bytes() []byte { return unsafe.Slice((*byte)(s.Data), s.Len*int(s.Size)) }

// At is integer i. An unsigned one from 2⁶³ up comes out negative, and so is outside any limit either way.
func (s Slice) At(i int) int64 {
	var bits uint64
	switch s.Size {
	case 8:
		return As[int64](s)[i]
	case 4:
		bits = uint64(As[uint32](s)[i])
	case 2:
		bits = uint64(As[uint16](s)[i])
	default:
		bits = uint64(As[uint8](s)[i])
	}
	if unused := (64 - 8*s.Size) & 63; s.Signed {
		return int64(bits<<unused) >> unused
	}
	return int64(bits)
}

// CopyTo fills dst with the integers from the lo-th on. Negative ones become arbitrary.
func (s Slice) CopyTo(dst []int, lo int) {
	switch s.Size {
	case 8:
		toInts(dst, As[uint64](s)[lo:])
	case 4:
		toInts(dst, As[uint32](s)[lo:])
	case 2:
		toInts(dst, As[uint16](s)[lo:])
	default:
		toInts(dst, As[uint8](s)[lo:])
	}
}

func toInts[I Type](dst []int, src []I) {
	src = src[:len(dst)]
	for ; len(dst) > 8 && len(src) > 8; dst, src = dst[8:], src[8:] {
		dst[0], dst[1], dst[2], dst[3] = int(src[0]), int(src[1]), int(src[2]), int(src[3])
		dst[4], dst[5], dst[6], dst[7] = int(src[4]), int(src[5]), int(src[6]), int(src[7])
	}
	for i, n := range src {
		dst[i] = int(n)
	}
}

// Text spells integer i as its own type would.
func (s Slice) Text(i int) string {
	if s.Signed {
		return strconv.FormatInt(s.At(i), 10)
	}
	return strconv.FormatUint(uint64(s.At(i)), 10)
}

// NextOutside finds the first integer, from index from on, that is not in [0, bound). It is Len if there is none.
func (s Slice) NextOutside(from int, bound uint64) int {
	if s.Signed { // read as unsigned, the negative ones begin here
		bound = min(bound, 1<<(8*s.Size-1))
	}
	switch s.Size {
	case 8:
		return from + CountBelow(As[uint64](s)[from:], bound)
	case 4:
		return from + CountBelow(As[uint32](s)[from:], bound)
	case 2:
		return from + CountBelow(As[uint16](s)[from:], bound)
	}
	return from + CountBelow(As[uint8](s)[from:], bound)
}

// CountBelow is how many of the first integers are in [0, bound).
func CountBelow[I Type](s []I, bound uint64) int {
	rest := s
	for ; len(rest) > 8; rest = rest[8:] {
		if uint64(rest[0]) >= bound || uint64(rest[1]) >= bound || uint64(rest[2]) >= bound || uint64(rest[3]) >= bound ||
			uint64(rest[4]) >= bound || uint64(rest[5]) >= bound || uint64(rest[6]) >= bound || uint64(rest[7]) >= bound {
			break
		}
	}
	i := len(s) - len(rest)
	for i < len(s) && uint64(s[i]) < bound {
		i++
	}
	return i
}
