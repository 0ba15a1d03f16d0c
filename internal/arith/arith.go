// Package arith has the small calculations that many packages need.
//
// Generic code may call these and not inline them, unless code of its own package that is not generic uses them too.
package arith

import (
	"math"
	"unsafe"
)

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return x-x == 0 }

// Is64 reports whether F is float64, and so whether a product of two can leave the range of float64.
func Is64[F ~float32 | ~float64]() bool { return unsafe.Sizeof(F(0)) == 8 }

// WeightAt reads weights that are nil for ones.
func WeightAt[F ~float32 | ~float64](weights []F, i int) float64 {
	if weights == nil {
		return 1
	}
	return float64(weights[i])
}

// DivideUp is how many groups of a size it takes to hold n things.
func DivideUp(n, size int) int { return n/size + min(n%size, 1) }

// RoundUp is the least multiple of a size that is at least n.
func RoundUp(n, size int) int { return (n + size - 1) / size * size }

// TimesIn is how many things of a size fit in a room below 2³¹, and at least 1. A size of 0 counts as 1.
// It divides in 32 bits, which some CPUs do three times as fast as in 64.
func TimesIn(room, size int) int {
	if size <= 1 {
		return room
	}
	return int(uint32(room) / uint32(min(size, room)))
}

// TwoSum is a + b, and what rounding took from it.
func TwoSum(a, b float64) (sum, rest float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// PowerOfTwo is 2ᵏ, for k from −1022 to 1023.
func PowerOfTwo(k int) float64 { return math.Float64frombits(uint64(k+1023) << 52) }
