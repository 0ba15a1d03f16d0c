package pool_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/kernels"
)

// Along a long row some folds take two values in one operation. An odd value must count in either place of its pair.
func TestOneOddValueAnywhereInALongRow(t *testing.T) {
	const length = 300
	nan, minusZero := math.NaN(), math.Copysign(0, -1)
	highest := func(b kernels.Batch) []float32 { return kernels.Max(nil, b) }
	lowest := func(b kernels.Batch) []float32 { return kernels.Min(nil, b) }
	harmonic := func(b kernels.Batch) []float32 { return kernels.PowerMean(nil, b, -1) }
	ofRoots := func(b kernels.Batch) []float32 { return kernels.PowerMean(nil, b, 0.5) }
	onEveryPath(t, func(t *testing.T) {
		for i, c := range []struct {
			pool             func(kernels.Batch) []float32
			usual, odd, want float64
		}{
			{highest, 1, nan, nan}, {highest, minusZero, 0, 0}, {highest, -1, minusZero, minusZero}, {highest, 0, math.Inf(-1), 0},
			{lowest, 0, nan, nan}, {lowest, 0, minusZero, minusZero}, {lowest, 1, 0, 0}, {lowest, 0x1p100, -0x1p100, -0x1p100},
			{harmonic, 1, 0, 0}, {harmonic, 1, -1e6, nan},
			{harmonic, 0x1p-70, 0x1.234p-75, length / ((length-1)*0x1p70 + 1/0x1.234p-75)},
			{harmonic, 4, 0x1p127, length * 4.0 / (length - 1)},
			{ofRoots, 1, -1e-6, nan}, {ofRoots, 0, 9 * length * length, 9}, {ofRoots, 0, minusZero, 0},
			{ofRoots, 0x1p-120, 0x1p-130, math.Pow(((length-1)*0x1p-60+0x1p-65)/length, 2)},
		} {
			x := slices.Repeat([]float32{float32(c.usual)}, length*length)
			for row := range length {
				x[row*length+row] = float32(c.odd)
			}
			requireClose(t, fmt.Sprint("case ", i), c.pool(kernels.Rows(x, length)), slices.Repeat([]float64{c.want}, length)...)
		}
	})
}

func TestPowerOneHalfOfEqualValues(t *testing.T) {
	const length = 64
	var x []float32
	var want []float64
	for v := float32(0x1p-70); v < 0x1p127; v *= 1.03 {
		x, want = append(x, slices.Repeat([]float32{v}, length)...), append(want, float64(v))
	}
	onEveryPath(t, func(t *testing.T) {
		requireClose(t, "PowerMean", kernels.PowerMean(nil, kernels.Rows(x, length), 0.5), want...)
	})
}
