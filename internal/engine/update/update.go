// Package update has the work that goes element by element: the steps of training state, and the scaling and adding that other engines share.
package update

import (
	"iter"
	"unsafe"

	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// block is the most elements that one call of a loop takes.
const block = 1 << 15

// blocks yields the start and the length of each block of an output.
// A long slice is first cut at a cache line, so that no later store straddles two.
func blocks[F view.Float](out []F) iter.Seq2[int, int] {
	const long = 1024
	return func(yield func(start, n int) bool) {
		n := len(out)
		if n >= long {
			size := unsafe.Sizeof(out[0])
			n = int(loop.LineBytes/size - uintptr(unsafe.Pointer(&out[0]))%loop.LineBytes/size)
		}
		for start := 0; n > 0 && yield(start, n); n = min(len(out)-start, block) {
			start += n
		}
	}
}
