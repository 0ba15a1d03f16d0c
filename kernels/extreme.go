package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
)

// Max is the greatest kept value of each channel, Count×Dim. It is exact.
// A kept NaN gives NaN, +0 counts as greater than −0, and an item that keeps nothing gives zeros.
func Max(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Max", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.Max(path, dst, viewOf(&b))
	}
	return generic.Max(dst, b)
}

// Min is the least kept value of each channel, Count×Dim. It is exact.
// A kept NaN gives NaN, −0 counts as less than +0, and an item that keeps nothing gives zeros.
func Min(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Min", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return pool.Min(path, dst, viewOf(&b))
	}
	return generic.Min(dst, b)
}

// First copies the first kept position of each item, whichever side is padded, Count×Dim: the CLS token of an encoder.
// An item that keeps nothing gives zeros.
func First(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.First", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return read.First(path, dst, viewOf(&b))
	}
	return generic.First(dst, b)
}

// Last copies the last kept position of each item, whichever side is padded, Count×Dim: the final token of a decoder.
// An item that keeps nothing gives zeros.
func Last(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Last", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return read.Last(path, dst, viewOf(&b))
	}
	return generic.Last(dst, b)
}
