// Package generic computes weighted averages in plain Go, over float32 or float64, with float64 arithmetic.
//
// It has the names and arguments of package kernels, and is both the fallback where no SIMD path runs
// and the readable reference. For float64, package kernels/f64 is faster, and has most of the functions.
// Shadow and the CPU controls are in kernels alone, and every call here stays on its caller's goroutine.
//
// The conventions, and each function's edge cases, are described in [github.com/wavg/wavg/kernels].
// A function infers its element type, and a smoother needs it spelled out, as in Holt[float64].
//
// Results keep the bounds that kernels states, but not the same bits everywhere:
// the last ones can differ between architectures, and with GOAMD64=v3.
package generic
