// Package norms has the kernels that rest on an L2 norm: Normalize, its gradient and ClipNorm.
//
// Squares are added in float32. Where such a sum leaves the safe range, a second pass in float64 replaces it.
package norms

import (
	"math"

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
	// cached is how many values the second cache may hold. Prefetching slows the reading of fewer.
	cached = 1 << 18
	// fewValues are too few to pay for the call of a loop.
	fewValues = 8

	squaresCost parallel.Cost = 100
)

// Squares is Σx², on one goroutine. It neither overflows nor underflows.
func Squares(path isa.Path, x []float32) (total float64) {
	distant := len(x) > cached
	for ; len(x) > block; x = x[block:] {
		total += blockSquares(path, x[:block], distant)
	}
	if len(x) > 0 {
		total += blockSquares(path, x, distant)
	}
	return total
}

// blockSquares is Σx² of 1 to block values. distant says that they are part of more than the cache holds.
func blockSquares(path isa.Path, x []float32, distant bool) (total float64) {
	if len(x) <= fewValues {
		return fewSquares(x)
	}
	if x[0] == 0 && allZero(path, x) {
		return 0
	}
	if !Extreme(x[0]) && !Extreme(x[len(x)-1]) {
		var sums [block / piece]float32
		whole, rest := len(x)/piece, len(x)%piece
		if whole > 0 {
			wavg.On(path).SumSquares(&loop.Normalize{X: &x[0], Rows: whole, Dim: piece, Squares: &sums[0], Distant: distant})
		}
		if rest > 0 {
			wavg.On(path).SumSquares(&loop.Normalize{X: &x[whole*piece], Rows: 1, Dim: rest, Squares: &sums[whole], Distant: distant})
		}
		for _, part := range sums[:whole+min(rest, 1)] {
			total += float64(part)
		}
		if Safe(total) {
			return total
		}
	}
	var sums [2]float64
	wavg.On(path).PreciseSums(&loop.PreciseSums{X: &x[0], Y: &x[0], Rows: 1, Dim: len(x), Sums: &sums})
	return sums[0]
}

// fewSquares is Σx² in Go. Each square is exact, so it does not matter whether it is fused.
func fewSquares(x []float32) (total float64) {
	for _, v := range x {
		total += float64(v) * float64(v)
	}
	return total
}

// Safe reports whether float32 can add up squares to this total without harm from overflow or underflow.
func Safe(squares float64) bool { return loop.LeastSquares <= squares && squares <= loop.MostSquares }

// Extreme reports whether x is not 0, and too small or too large to square in float32.
// Data with such a value often has subnormals, which make float32 arithmetic very slow on some CPUs.
func Extreme(x float32) bool {
	const least, most = (127 - 63) << 24, (127 + 63) << 24 // the bits of 2^∓63, without the sign
	bits := math.Float32bits(x) << 1
	return bits != 0 && bits-least > most-least
}

// allZero reports whether a block holds nothing but ±0.
func allZero(path isa.Path, x []float32) bool {
	args := loop.AnyNonzero{X: x}
	wavg.On(path).AnyNonzero(&args)
	return !args.Found
}

// scale sets dst = factor·x for at most one block, in float64 unless narrow says that the factor fits float32.
func scale(path isa.Path, dst, x []float32, factor float64, narrow bool) {
	if narrow {
		update.Scale(path, dst, x, float32(factor))
		return
	}
	wavg.On(path).PreciseMix(&loop.PreciseMix{Dst: &dst[0], X: &x[0], Y: &x[0], Rows: 1, Dim: len(x), Factors: &[3]float64{1, 0, factor}})
}

// blockOf is block i of x.
func blockOf(x []float32, i int) []float32 {
	x = x[i*block:]
	return x[:min(block, len(x))]
}
