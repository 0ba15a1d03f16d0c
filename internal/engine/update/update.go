// Package update changes training state in place, element by element.
package update

import (
	"iter"
	"unsafe"
)

// block is the most elements that one call of a loop takes.
const block = 1 << 15

// blocks cuts out into the pieces, as start and length, that one call of a loop each takes.
// A long slice is first cut at a cache line, so that no later store straddles two.
func blocks(out []float32) iter.Seq2[int, int] {
	const long, lineFloats = 1024, 16
	return func(yield func(start, n int) bool) {
		n := len(out)
		if n >= long {
			n = lineFloats - int(uintptr(unsafe.Pointer(&out[0]))/4%lineFloats)
		}
		for start := 0; n > 0 && yield(start, n); n = min(len(out)-start, block) {
			start += n
		}
	}
}
