package kernels_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestDampedTrend(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 2, 19, 70} {
			wide := func(x ...float32) []float32 { return laidOut(x, 0, dim).Data }
			h := kernels.Holt{Alpha: 0.5, Beta: 0.25, Phi: 0.9, Level: widened(wide(10)), Trend: widened(wide(1))}
			testkit.AllNear(t, h.Smooth(nil, laidOut([]float32{12, 15, 14, 19}, 0, dim)), wide(11.45, 13.691875, 14.413289, 17.170766), 0, 2e-7)
			testkit.AllNear(t, h.Forecast(nil, 2), wide(18.417762, 19.540059), 0, 2e-7)

			const steps = 9000
			ahead, missing := h.Forecast(nil, steps), laidOut(make([]float32, steps), 0, dim).Masked(kernels.MaskOf(make([]bool, steps)))
			testkit.AllNear(t, h.Predict(nil, missing), ahead, 0, 2e-7)
		}
	})
}

var quarters = []float64{0.8, 1.2, 1.1, 0.9}

// seasonal is level(t) times the quarters, for t from 0.
func seasonal(steps int, level func(t float64) float64) []float32 {
	x := make([]float32, steps)
	for t := range x {
		x[t] = float32(level(float64(t)) * quarters[t%len(quarters)])
	}
	return x
}

func TestMultiplicativeInitOnCurvedData(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	noisy := func(level float64) float64 { return level * (1 + 0.02*rng.NormFloat64()) }
	for name, c := range map[string]struct {
		steps int
		level func(t float64) float64
		off   float64 // the most that a prediction may be, relative to its value
	}{
		"growth":         {24, func(t float64) float64 { return 10 * math.Pow(1.1, t) }, 0.2},
		"slower growth":  {24, func(t float64) float64 { return 10 * math.Pow(1.085, t) }, 0.2}, // one line through it starts barely above 0
		"steep growth":   {12, func(t float64) float64 { return math.Pow(1.6, t) }, 0.7},
		"noisy growth":   {84, func(t float64) float64 { return noisy(math.Pow(1.04, t)) }, 0.15},
		"noisy parabola": {100, func(t float64) float64 { return noisy(50 + t*t/4) }, 0.25},
		"noisy decay":    {60, func(t float64) float64 { return noisy(1000 * math.Pow(0.97, t)) }, 0.15},
		"late take-off":  {200, func(t float64) float64 { return noisy(10 + max(0, t-100)*0.5) }, 0.2},
	} {
		x := seasonal(c.steps, c.level)
		h := kernels.HoltWinters{Alpha: 0.3, Beta: 0.1, Gamma: 0.2, Period: 4, Multiplicative: true}
		h.Init(kernels.Vector(x))
		t.Run(name, func(t *testing.T) {
			testkit.AllNear(t, h.Season, quarters, 0.04, 0)
			testkit.AllNear(t, h.Predict(nil, kernels.Vector(x)), x, 0, c.off)
			if name == "growth" { // statsmodels gives 69, and the truth is 78.8
				testkit.AllNear(t, h.Forecast(nil, 1), []float32{73}, 5, 0)
			}
		})
	}
}

func TestMultiplicativeInitRecoversLineAndSeason(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, line := range [][2]float64{{20, 0.5}, {0, 1}, {0.01, 3}, {500, -2}, {7, 0}} {
		for _, steps := range []int{8, 11, 100} {
			x, keep := seasonal(steps, func(t float64) float64 { return line[0] + line[1]*(t+1) }), make([]bool, steps)
			for i := range keep {
				keep[i] = steps < 100 || rng.IntN(3) > 0
			}
			h := kernels.HoltWinters{Period: 4, Multiplicative: true}
			h.Init(kernels.Vector(x).Masked(kernels.MaskOf(keep)))
			testkit.AllNear(t, slices.Concat(h.Level, h.Trend, h.Season), slices.Concat(line[:], quarters), 2e-5, 1e-6)
		}
	}
}

func TestSeasonOfZero(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, week := range [][]float32{{0, 5, 9, 4}, {5, 0, 0, 4}, {0, 0, 0, 0}} {
			x := slices.Repeat(week, 3)
			for _, b := range []kernels.Batch{laidOut(x, 0, 1), laidOut(x, 0, 37), kernels.Rows(slices.Repeat(x, 37), len(x))} {
				h := kernels.HoltWinters{Alpha: 0.3, Beta: 0.1, Gamma: 0.2, Period: 4, Multiplicative: true}
				h.Init(b)
				testkit.AllNear(t, h.Predict(nil, b), b.Data, 1e-6, 0)
				testkit.AllNear(t, h.Forecast(nil, len(x)), b.Data, 1e-6, 0)
				if got := h.Fit(kernels.Sequences(b.Data, b.Count, b.Len, b.Dim)); !(got < 1e-12) {
					t.Errorf("%v is fitted with the error %v", week, got)
				}

				unprepared := kernels.HoltWinters{Alpha: 0.3, Gamma: 0.7, Period: 4, Multiplicative: true}
				testkit.AllNear(t, unprepared.Smooth(nil, b), b.Data, 100, 0)
			}
		}
	})
}

func TestSizesPastTheLimitsAreRefused(t *testing.T) {
	b := kernels.Vector([]float32{1, 2, 3, 4})
	many := kernels.Rows(make([]float32, 1000), 1)
	for want, call := range map[string]func(h *kernels.HoltWinters){
		"Period is 1000000000, above the limit of 33554432": func(h *kernels.HoltWinters) { h.Smooth(nil, b) },
		"Forecast: Period is 1000000000, above the limit":   func(h *kernels.HoltWinters) { h.Forecast(nil, 1) },
		"Init: Period is 1000000000, above the limit":       func(h *kernels.HoltWinters) { h.Init(b) },
		"Fit: Period is 1000000000, above the limit":        func(h *kernels.HoltWinters) { h.Fit(b) },
	} {
		h := kernels.HoltWinters{Period: 1e9, Count: 1}
		if testkit.Panics(t, want, func() { call(&h) }); !reflect.DeepEqual(h, kernels.HoltWinters{Period: 1e9, Count: 1}) {
			t.Errorf("%s: something was written", want)
		}
	}
	testkit.Panics(t, "Count×Period×Dim is 1000000000, above the limit of 268435456", func() { (&kernels.HoltWinters{Period: 1e6}).Smooth(nil, many) })
	testkit.Panics(t, "above the limit of 268435456", func() { (&kernels.Holt{Level: []float64{1}, Trend: []float64{1}}).Forecast(nil, math.MaxInt) })
	testkit.Panics(t, "above the limit of 268435456", func() { (&generic.Holt[float64]{Level: []float64{1}, Trend: []float64{1}}).Forecast(nil, 1<<30) })
	testkit.Panics(t, "kernels.Holt.Smooth: Phi is 1.5, want it in [0, 1]", func() { (&kernels.Holt{Phi: 1.5}).Smooth(nil, b) })

	const minutes = 525_600
	year := kernels.HoltWinters{Gamma: 0.5, Period: minutes}
	year.Smooth(nil, b)
	testkit.AllNear(t, year.Forecast(nil, minutes)[minutes-1:], []float32{2.5}, 0, 0)
}
