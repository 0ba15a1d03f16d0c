package f64_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels/f64"
)

// A slow average remembers the rounding errors of all its steps, and one that moves by less than its last digit would stall.
// After a first value, the rest here are all another, so the share of the first has a closed form.
func TestSlowAveragesKeepTheirDigits(t *testing.T) {
	const steps, first = 300_000, 1.9
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			dim        int
			rate, rest float64
		}{{1, 1e-7, 0.3}, {3, 1e-7, 0.3}, {1, 1e-7, first + 1e-9}, {3, 1e-7, first + 1e-9}, {2, 1e-5, 1.7}} {
			x := slices.Repeat([]float64{c.rest}, steps*c.dim)
			copy(x, slices.Repeat([]float64{first}, c.dim))
			b, decay, stdDev := f64.Sequences(x, 1, steps, c.dim), 1-c.rate, make([]float64, len(x))
			perStep := math.Log1p(decay - 1)
			left := math.Exp(perStep * (steps - 1))
			for start, share := range map[f64.Start]float64{f64.FromFirst: left, f64.Debiased: left * (decay - 1) / math.Expm1(perStep*steps)} {
				t.Run(fmt.Sprint(c, start), func(t *testing.T) {
					last, want := len(x)-1, []float64{c.rest + share*(first-c.rest)}
					testkit.AllNear(t, f64.EMAStdDev(nil, stdDev, b, decay, start, 0)[last:], want, 2e-12, 0)
					testkit.AllNear(t, stdDev[last:], []float64{math.Abs(first-c.rest) * math.Sqrt(share*(1-share))}, 0, 1e-12)
					testkit.AllNear(t, f64.TimedEMA(nil, b, nil, -math.Ln2/perStep, start)[last:], want, 2e-12, 0)
				})
			}
		}
	})
}

func TestSmoothersHoldTheLargestFloat(t *testing.T) {
	const most = math.MaxFloat64
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, b := range []f64.Batch{{Count: 1, Len: 300, Dim: 1}, {Count: 1, Len: 60, Dim: 5}, {Count: 300, Len: 1, Dim: 1}} {
			b.Data = slices.Repeat([]float64{most}, 300)
			b.Data[299] = math.Nextafter(most, 0)
			for _, decay := range []float64{0.1, 0.3, 0.7, 0.9, 0.999} {
				for _, start := range []f64.Start{f64.FromFirst, f64.Debiased} {
					stream, timed := f64.EMAStream{Decay: decay, Start: start}, f64.TimedEMAStream{HalfLife: 9 * decay, Start: start}
					holt := f64.Holt{Alpha: decay, Beta: 0.1}
					for range 3 {
						testkit.AllNear(t, stream.Smooth(nil, b), b.Data, 0, 1e-13)
						testkit.AllNear(t, timed.Smooth(nil, b, nil), b.Data, 0, 1e-13)
						testkit.AllNear(t, holt.Smooth(nil, b), b.Data, 0, 1e-13)
					}
				}
			}
		}
	})
}
