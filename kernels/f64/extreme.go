package f64

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	engine "github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
)

// Max is the greatest kept value of each channel, Count×Dim. See kernels.Max.
func Max(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.Max", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.Max})
	}
	return generic.Max(dst, b)
}

// Min is the least kept value of each channel, Count×Dim. See kernels.Min.
func Min(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.Min", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return engine.Pool(path, dst, nil, viewOf(&b), &formula{Kind: engine.Min})
	}
	return generic.Min(dst, b)
}

// First is the first kept position of each item, Count×Dim. See kernels.First.
func First(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.First", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return read.First(path, dst, viewOf(&b))
	}
	return generic.First(dst, b)
}

// Last is the last kept position of each item, Count×Dim. See kernels.Last.
func Last(dst []float64, b Batch) []float64 {
	dst = check.Pooled("f64.Last", dst, viewOf(&b))
	if path := isa.Current(); path.SIMD() {
		return read.Last(path, dst, viewOf(&b))
	}
	return generic.Last(dst, b)
}
