package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// Prefetch asks for the cache lines of n float32 from p on.
func Prefetch(p simd.Ptr, n int) {
	for i := 0; i < n; i += loop.LineFloats {
		p.At(i).Prefetch()
	}
}
