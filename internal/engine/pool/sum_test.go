package pool_test

import (
	"math"
	"testing"

	"github.com/wavg/wavg/kernels"
)

func TestOverlappingRangesRankTheirOwnPositions(t *testing.T) {
	x, keep := []float32{6, 99, 12, 18, 99, 24}, []bool{true, false, true, true, false, true}
	b := kernels.Vector(x).Masked(kernels.MaskOf(keep)).Split(kernels.Ranges([]int{0, 2, 0}, []int{4, 6, 3}))
	onEveryPath(t, func(t *testing.T) {
		requireClose(t, "PositionMean", kernels.PositionMean(nil, b), 14, 20, 10)
	})
}

func onEveryPath(t *testing.T, test func(*testing.T)) {
	defer kernels.SetPath(kernels.Path())
	for _, path := range kernels.Paths() {
		if err := kernels.SetPath(path); err != nil {
			t.Fatal(err)
		}
		t.Run(path, test)
	}
}

// requireClose allows the relative error of a mean. A zero must have the right sign, and a NaN must be wanted.
func requireClose(t *testing.T, what string, got []float32, want ...float64) {
	t.Helper()
	for i, want := range want {
		x := float64(got[i])
		near := math.Abs(x-want) <= 2e-6*math.Abs(want) && math.Signbit(x) == math.Signbit(want)
		if !near && !(math.IsNaN(x) && math.IsNaN(want)) {
			t.Fatalf("%s: output %d is %v, want %v", what, i, x, want)
		}
	}
}
