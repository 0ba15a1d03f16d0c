package f64_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// smoothers go through a batch twice if they have a state, and write the second pass to dst.
var smoothers = map[string]func(dst []float64, b f64.Batch) []float64{
	"EMAStdDev": func(dst []float64, b f64.Batch) []float64 {
		stdDev := make([]float64, len(b.Data))
		return slices.Concat(f64.EMAStdDev(dst, stdDev, b, 0.9, f64.Debiased, 0), stdDev)
	},
	"EMAStream": func(dst []float64, b f64.Batch) []float64 {
		s := f64.EMAStream{Decay: 0.9999, Start: f64.Debiased}
		s.Smooth(nil, b)
		return s.Smooth(dst, b)
	},
	"TimedEMAStream": func(dst []float64, b f64.Batch) []float64 {
		s := f64.TimedEMAStream{HalfLife: 300, Start: f64.Debiased}
		s.Smooth(nil, b, nil)
		return s.Smooth(dst, b, nil)
	},
	"HoltWinters": func(dst []float64, b f64.Batch) []float64 {
		h := f64.HoltWinters{Alpha: 0.3, Beta: 0.01, Gamma: 0.1, Period: 7}
		h.Smooth(nil, b)
		return h.Predict(dst, b)
	},
}

// These shapes take several assembly calls, strips or groups of rows. The SIMD paths must be near the generic one,
// and give the same bits as each other, in place and on threads.
func TestSmoothersOnLargeBatches(t *testing.T) {
	least := parallel.LeastWork
	t.Cleanup(func() { parallel.LeastWork = least })
	parallel.LeastWork = 1
	defer kernels.SetThreads(kernels.SetThreads(1))
	random := rand.New(rand.NewPCG(1, 0))
	for _, shape := range [][3]int{{2, 9001, 1}, {1, 4500, 2}, {1, 4500, 3}, {2, 600, 37}, {2, 40, 1100}, {700, 7, 1}, {300, 9, 3}, {1500, 1, 1}, {500, 1, 9}} {
		b := f64.Sequences(make([]float64, shape[0]*shape[1]*shape[2]), shape[0], shape[1], shape[2])
		keep := make([]bool, b.Count*b.Len)
		for i := range b.Data {
			b.Data[i], keep[i/b.Dim] = 1+random.Float64(), random.IntN(5) > 0
		}
		for _, b.Mask = range []f64.Mask{{}, f64.MaskOf(keep)} {
			for name, smooth := range smoothers {
				t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
					testkit.UsePath(t, "generic")
					want, tolerance := smooth(nil, b), 2e-12
					for i, path := range slices.DeleteFunc(kernels.Paths(), func(path string) bool { return path == "generic" }) {
						testkit.UsePath(t, path)
						kernels.SetThreads(1)
						got := smooth(nil, b)
						testkit.AllNear(t, got, want, tolerance, 0)
						inPlace := b
						inPlace.Data, want, tolerance = slices.Clone(b.Data), got, 0
						kernels.SetThreads(2 + i)
						testkit.AllNear(t, smooth(inPlace.Data, inPlace), want, 0, 0)
					}
				})
			}
		}
	}
}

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

func TestEstimatedStartFollowsTheScaleOfTheData(t *testing.T) {
	forecast := func(exponent int, multiplicative, fit bool) []float64 {
		x := make([]float64, 400)
		for i := range x {
			x[i] = math.Ldexp((1+float64(i)/400)*[]float64{1.1, 0.8, 0.9, 1.2}[i%4]+float64(i*i%7)/100, exponent)
		}
		model := f64.HoltWinters{Alpha: 0.1, Gamma: 0.1, Period: 4, Multiplicative: multiplicative}
		if fit {
			model.Fit(f64.Vector(x))
		} else {
			model.Init(f64.Vector(x))
		}
		y := append(model.Predict(nil, f64.Vector(x)), model.Forecast(nil, 4)...)
		for i := range y {
			y[i] = math.Ldexp(y[i], -exponent)
		}
		return y
	}
	for _, multiplicative := range []bool{false, true} {
		for _, exponent := range []int{-900, 1021} {
			testkit.AllNear(t, forecast(exponent, multiplicative, false), forecast(0, multiplicative, false), 1e-11, 0)
			testkit.AllNear(t, forecast(exponent, multiplicative, true), forecast(0, multiplicative, true), 1e-4, 0)
		}
	}
}
