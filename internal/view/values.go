package view

import "unsafe"

// A Type is a way to store a number.
type Type uint8

// The stored types.
const (
	Float32 Type = iota
	Float16
	BFloat16
	Int8
	Float64
)

// Size is that of one value, in bytes.
func (t Type) Size() int {
	return int(sizes[t])
}

var sizes = [...]uint8{Float32: 4, Float16: 2, BFloat16: 2, Int8: 1, Float64: 8}

// Values are numbers of one stored type, at any alignment, that are read as F.
type Values[F Float] valuesFields[F]

type valuesFields[F Float] = struct {
	data      unsafe.Pointer
	len       int
	scales    *F  // of Int8, or nil for 1
	group     int // how many values share a scale
	typ       Type
	fromBytes bool // they are little-endian, whatever the machine is
}

// Stored views x, which holds whole values or their bytes, as the given type.
func Stored[F Float, S any](typ Type, x []S) Values[F] {
	size := int(unsafe.Sizeof(x[0]))
	return Values[F]{data: unsafe.Pointer(unsafe.SliceData(x)), len: len(x) * size / typ.Size(), typ: typ, fromBytes: size == 1}
}

// Of views x as it is.
func Of[F Float](x []F) Values[F] {
	return Values[F]{data: unsafe.Pointer(unsafe.SliceData(x)), len: len(x), typ: typeOf[F]()}
}

func typeOf[F Float]() Type {
	if unsafe.Sizeof(F(0)) == 8 {
		return Float64
	}
	return Float32
}

// Scaled is v with each equal share of its values multiplied by one of scales, if there are any.
func (v Values[F]) Scaled(scales []F) Values[F] {
	if len(scales) > 0 && v.len > 0 {
		v.scales, v.group = &scales[0], v.len/len(scales)
	}
	return v
}

// Len counts the values.
func (v Values[F]) Len() int { return v.len }

// Type is how they are stored.
func (v Values[F]) Type() Type { return v.typ }

// Bytes is the memory that holds them.
func (v Values[F]) Bytes() []byte { return unsafe.Slice((*byte)(v.data), v.len*v.typ.Size()) }

// Scales multiply the values: value i has scales[i/group]. They are nil for none.
func (v Values[F]) Scales() (scales []F, group int) {
	if v.scales == nil {
		return nil, 0
	}
	return unsafe.Slice(v.scales, v.len/v.group), v.group
}

// Floats gives the values as a slice, if they are stored as one.
func (v Values[F]) Floats() (x []F, ok bool) { return v.floats() }

func (v *Values[F]) floats() (x []F, ok bool) {
	if v.typ != typeOf[F]() || v.fromBytes && (bigEndian || uintptr(v.data)%unsafe.Alignof(F(0)) != 0) {
		return nil, false
	}
	return unsafe.Slice((*F)(v.data), v.len), true
}

// As views values that have no scales as another type of result.
func As[G, F Float](v Values[F]) Values[G] {
	return Values[G]{data: v.data, len: v.len, typ: v.typ, fromBytes: v.fromBytes}
}
