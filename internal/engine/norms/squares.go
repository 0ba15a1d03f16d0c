// Package norms has the kernels that rest on an L2 norm: Normalize, its gradient and ClipNorm.
//
// Squares are added in float32. Where such a sum leaves the safe range, a second pass in float64 replaces it.
package norms

import (
	"bytes"
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

const (
	// piece is the most squares that are added in float32.
	piece = 2048
	// block is the most values that one call of a loop takes. Threads share whole blocks, whose sums are added in order.
	block = 8 * piece

	squaresCost parallel.Cost = 100
)

// Squares is Σx², on one goroutine. It neither overflows nor underflows.
func Squares(path isa.Path, x []float32) (total float64) {
	for ; len(x) > block; x = x[block:] {
		total += blockSquares(path, x[:block])
	}
	if len(x) > 0 {
		total += blockSquares(path, x)
	}
	return total
}

// blockSquares is Σx² of 1 to block values.
func blockSquares(path isa.Path, x []float32) (total float64) {
	if !subnormal(x[0]) {
		var sums [block / piece]float32
		whole, rest := len(x)/piece, len(x)%piece
		if whole > 0 {
			wavg.SumSquares(path, &loop.Normalize{X: &x[0], Rows: whole, Dim: piece, Squares: &sums[0]})
		}
		if rest > 0 {
			wavg.SumSquares(path, &loop.Normalize{X: &x[whole*piece], Rows: 1, Dim: rest, Squares: &sums[whole]})
		}
		for _, part := range sums[:whole+min(rest, 1)] {
			total += float64(part)
		}
		if Safe(total) {
			return total
		}
		if allZero(x) {
			return 0
		}
	}
	var sums [2]float64
	wavg.PreciseSums(path, &loop.PreciseSums{X: &x[0], Y: &x[0], Rows: 1, Dim: len(x), Sums: &sums})
	return sums[0]
}

// Safe reports whether float32 can add up squares to this total without harm from overflow or underflow.
func Safe(squares float64) bool { return loop.LeastSquares <= squares && squares <= loop.MostSquares }

// subnormal values make float32 arithmetic very slow on some CPUs. Where the first is one, the others mostly are.
func subnormal(x float32) bool { return math.Float32bits(x)<<1-1 < 1<<24-1 }

// allZero reports whether x, which is not empty, holds nothing but +0.
// It compares x with itself a cache line further on, which the runtime does with SIMD.
func allZero(x []float32) bool {
	var line [64]byte
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), 4*len(x))
	head := min(len(line), len(raw))
	return bytes.Equal(raw[:head], line[:head]) && bytes.Equal(raw[head:], raw[:len(raw)-head])
}

// scale sets dst = factor·x for at most one block, in float64 unless it is told that float32 will do.
func scale(path isa.Path, dst, x []float32, factor float64, narrow bool) {
	if narrow {
		update.Scale(path, dst, x, float32(factor))
		return
	}
	wavg.PreciseMix(path, &loop.PreciseMix{Dst: &dst[0], X: &x[0], Y: &x[0], Rows: 1, Dim: len(x), Factors: &[3]float64{1, 0, factor}})
}

// blocksOf counts the blocks of n values.
func blocksOf(n int) int { return n/block + min(n%block, 1) }

// blockOf is block i of x.
func blockOf(x []float32, i int) []float32 {
	x = x[i*block:]
	return x[:min(block, len(x))]
}
