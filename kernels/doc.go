// Package kernels computes weighted averages of float32 with AVX2, AVX-512 or NEON.
package kernels
