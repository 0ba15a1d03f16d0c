package main

import "github.com/wavg/wavg/gen/simd"

// lineFloats fill a cache line.
const lineFloats = 16

// prefetch asks for the cache lines of n float32 from p on.
func prefetch(p simd.Ptr, n int) {
	for i := 0; i < n; i += lineFloats {
		p.At(i).Prefetch()
	}
}
