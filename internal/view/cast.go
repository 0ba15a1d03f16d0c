package view

import "unsafe"

// Cast views the memory of some floats as values of another type, which has nothing but floats.
func Cast[E any, F Float](x []F) []E {
	var e E
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(x))), uintptr(len(x))*unsafe.Sizeof(F(0))/unsafe.Sizeof(e))
}
