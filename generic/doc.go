// Package generic computes weighted averages in plain Go, over float32 or float64, with float64 arithmetic.
//
// It has the names and arguments of package kernels, and is three things at once:
// the float64 API, the fallback where no SIMD path runs, and the readable reference that the assembly is tested against.
// The conventions that package kernels describes hold here too.
package generic
