package skeleton

import "github.com/wavg/wavg/gen/simd"

// LineFloats fill a cache line.
const LineFloats = 16

// Prefetch asks for the cache lines of n float32 from p on.
func Prefetch(p simd.Ptr, n int) {
	for i := 0; i < n; i += LineFloats {
		p.At(i).Prefetch()
	}
}
