package legacy

import (
	"iter"
	"unsafe"
)

// lineFloats fill a cache line.
const lineFloats = 16

// elementwiseBlock is the most elements that one call of an element-by-element loop takes.
const elementwiseBlock = 1 << 15

// elementwiseBlocks cuts out into the pieces, as start and length, that one call of the assembly each takes.
// A long slice is first cut at a cache line, so that no later store straddles two.
func elementwiseBlocks(out []float32) iter.Seq2[int, int] {
	const long = 1024
	return func(yield func(start, n int) bool) {
		n := len(out)
		if n >= long {
			n = lineFloats - int(uintptr(unsafe.Pointer(&out[0]))/4%lineFloats)
		}
		for start := 0; n > 0 && yield(start, n); n = min(len(out)-start, elementwiseBlock) {
			start += n
		}
	}
}
