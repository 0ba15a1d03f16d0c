package generic_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
)

func TestAveragesOfTheLargestFloat64StayFinite(t *testing.T) {
	const most = math.MaxFloat64
	x := slices.Repeat([]float64{most, most, math.Nextafter(most, 0)}, 60)
	for _, dim := range []int{1, 2, 5} {
		b := generic.Sequences(x, 1, len(x)/dim, dim)
		for decay := 0.001; decay < 1; decay += 0.00997 {
			testkit.AllNear(t, generic.EMA(nil, b, decay, generic.FromFirst), x, 0, 1e-13)
			testkit.AllNear(t, generic.EMA(nil, b, decay, generic.Debiased), x, 0, 1e-13)
		}
		for window := 1; window < 30; window++ {
			testkit.AllNear(t, generic.SMA(nil, b, window), x, 0, 1e-14)
			testkit.AllNear(t, generic.WMA(nil, b, window), x, 0, 1e-14)
		}
	}
}

func TestFlatWindowsAreExactWhereverTheyLie(t *testing.T) {
	for window := 1; window < 12; window++ {
		for start := range 2 * window {
			x := make([]float64, start, start+window+1)
			x = append(append(x, slices.Repeat([]float64{0.7}, window)...), 3)
			last := start + window - 1
			for _, x := range [][]float64{x, x[:last+1]} {
				sma, wma := generic.SMA(nil, generic.Vector(x), window), generic.WMA(nil, generic.Vector(x), window)
				if sma[last] != 0.7 || wma[last] != 0.7 {
					t.Errorf("window %d from step %d: SMA is %v and WMA %v, want 0.7", window, start, sma[last], wma[last])
				}
			}
		}
	}
}
