package main

import (
	"bytes"
	"fmt"
	"unsafe"
)

type access bool

const readOnly, written access = false, true

// memory places the slices of one call, and afterwards checks that the call wrote only where it may.
type memory struct {
	// reserve returns a region in which size bytes begin at start, a multiple of align.
	reserve func(size, align int) (region []byte, start int)
	// placed, if set, sees each slice just before the kernel does.
	placed func(slice []byte, mode access)

	fixed []fixedBytes
}

type fixedBytes struct {
	name      string
	now, then []byte
}

// margin is how many bytes of canaries lie on either side of a slice. Read as floats they are NaN, and as a mask they keep.
const margin, canary = 256, 0xff

var canaries = bytes.Repeat([]byte{canary}, 2*margin)

// onHeap gives each slice another alignment.
func onHeap(seed uint64) *memory {
	return &memory{reserve: func(size, align int) ([]byte, int) {
		seed = seed*5 + 3
		start := margin + int(seed%16)*align
		return make([]byte, start+size+margin), start
	}}
}

// place copies values into m. They must stay as they are until m is verified.
func place[E any](m *memory, values []E, mode access) []E { return placeCut(m, values, 0, mode) }

// placeCut leaves out the last few values. The slice that it returns is whole, and ends in the margin or the page after.
func placeCut[E any](m *memory, whole []E, unread int, mode access) []E {
	if whole == nil {
		return nil
	}
	values := whole[:len(whole)-unread]
	element := int(unsafe.Sizeof(values[0]))
	size := len(values) * element
	region, start := m.reserve(size, element)
	before, inside, after := region[:start], region[start:start+size], region[start+size:]
	copy(before, canaries)
	copy(after, canaries)
	slice := unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(inside))), len(whole))
	copy(slice, values)

	m.fixed = append(m.fixed,
		fixedBytes{"the bytes before a slice", before, canaries[:len(before)]}, fixedBytes{"the bytes after a slice", after, canaries[:len(after)]})
	if mode == readOnly {
		m.fixed = append(m.fixed, fixedBytes{"an input", inside, bytesOf(values)})
	}
	if m.placed != nil {
		m.placed(inside, mode)
	}
	return slice
}

func (m *memory) verify() error {
	for _, f := range m.fixed {
		if !bytes.Equal(f.now, f.then) {
			return fmt.Errorf("the call changed %s", f.name)
		}
	}
	return nil
}
