package kernels_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// deviations gives the second output of an EMAStdDev for one series, which it repeats in dim channels. They must all agree.
func deviations[F generic.Float](t *testing.T, emaStdDev func(_, _ []F, _ generic.Batch[F], _ float64, _ generic.Start, _ float64) []F,
	x []F, dim int, mask kernels.Mask, decay float64, start kernels.Start, correction float64) (first []F) {
	t.Helper()
	var data []F
	for _, v := range x {
		data = append(data, slices.Repeat([]F{v}, dim)...)
	}
	stdDev := make([]F, len(data))
	emaStdDev(data, stdDev, generic.Sequences(data, 1, len(x), dim).Masked(mask), decay, start, correction)
	for step := range slices.Chunk(stdDev, dim) {
		testkit.AllNear(t, step, slices.Repeat(step[:1], dim), 0, 0)
		first = append(first, step[0])
	}
	return first
}

// eachLayout runs a test on every path, for both starts, with the lanes along time and across channels.
func eachLayout(t *testing.T, test func(t *testing.T, dim int, start kernels.Start)) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 3, 25} {
			for _, start := range []kernels.Start{kernels.FromFirst, kernels.Debiased} {
				t.Run(fmt.Sprint(dim, start), func(t *testing.T) { test(t, dim, start) })
			}
		}
	})
}

func TestEMAStdDevAgreesWithPandasAndPolars(t *testing.T) {
	var answers struct {
		Values []float32
		Keep   []bool
		Cases  []struct {
			Decay, Correction float64
			Start             kernels.Start
			Want              []float64
		}
	}
	if readAnswers(t, "ema_stddev.json", &answers); len(answers.Cases) == 0 {
		t.Fatal("no answers")
	}
	mask := kernels.MaskOf(answers.Keep)
	eachLayout(t, func(t *testing.T, dim int, start kernels.Start) {
		for _, c := range answers.Cases {
			if c.Start == start {
				testkit.AllNear(t, deviations(t, kernels.EMAStdDev, answers.Values, dim, mask, c.Decay, start, c.Correction)[1:], c.Want, 0, 1e-7)
				testkit.AllNear(t, deviations(t, f64.EMAStdDev, widened(answers.Values), dim, mask, c.Decay, start, c.Correction)[1:], c.Want, 0, 1e-10)
			}
		}
	})
}

// Moving or scaling a series by an amount that rounds no value does just that to its deviation, up to the ends of float64.
func TestEMAStdDevAtAnyMeanAndScale(t *testing.T) {
	ticks := widened(randomTensor(1, 1500))
	for i, v := range ticks {
		ticks[i] = max(-15, min(math.Round(5*v), 15))
	}
	eachLayout(t, func(t *testing.T, dim int, start kernels.Start) {
		want := deviations(t, f64.EMAStdDev, ticks, dim, kernels.Mask{}, 0.97, start, 0)
		for _, c := range []struct{ mean, scale float64 }{{0x1p52, 1}, {0, 0x1p1020}, {0, 0x1p-1000}, {0x1p1023, 0x1p980}} {
			x := make([]float64, len(ticks))
			for i, tick := range ticks {
				x[i] = c.mean + c.scale*tick
			}
			got := deviations(t, f64.EMAStdDev, x, dim, kernels.Mask{}, 0.97, start, 0)
			for i := range got {
				got[i] /= c.scale
			}
			testkit.AllNear(t, got, want, 0, 1e-13)
		}
		prices := make([]float32, len(ticks))
		for i, tick := range ticks {
			prices[i] = float32(1<<23 + tick)
		}
		testkit.AllNear(t, deviations(t, kernels.EMAStdDev, prices, dim, kernels.Mask{}, 0.97, start, 0), want, 0, 1e-7)
	})
}

// Beside the tiny weight of a slow debiased average, small values must not be flushed on the way.
func TestSlowEMAStdDevOfTinyValues(t *testing.T) {
	const scale, decay = 0x1p-1012, 1 - 1e-12
	x := widened(randomTensor(2, 2100))
	tiny := slices.Clone(x)
	for i := range tiny {
		tiny[i] *= scale
	}
	eachLayout(t, func(t *testing.T, dim int, start kernels.Start) {
		want := deviations(t, f64.EMAStdDev, x, dim, kernels.Mask{}, decay, start, 0)
		for i := range want {
			want[i] *= scale
		}
		testkit.AllNear(t, deviations(t, f64.EMAStdDev, tiny, dim, kernels.Mask{}, decay, start, 0), want, 0x1p-1022, 0)
	})
}

// With a share w of the weight on one value and the rest on another, the deviation is their distance times √(w(1−w)).
func TestEMAStdDevOfAFlatStretchAfterAWildValue(t *testing.T) {
	const flat, steps = 60_000.01, 4200
	eachLayout(t, func(t *testing.T, dim int, start kernels.Start) {
		x, want := slices.Repeat([]float64{flat}, steps), make([]float64, steps)
		testkit.AllNear(t, deviations(t, f64.EMAStdDev, x, dim, kernels.Mask{}, 0.9, start, 0), want, 0, 0)
		x[0] = 0x1p1000
		for i := range want {
			w, total := math.Ldexp(1, -i), 1.0
			if start == kernels.Debiased {
				total = 2 - w
			}
			want[i] = math.Ldexp(math.Sqrt((total-w)/float64(1+i%2))/total, 1000-i/2)
		}
		testkit.AllNear(t, deviations(t, f64.EMAStdDev, x, dim, kernels.Mask{}, 0.5, start, 0), want, 0x1p-1022, 1e-13)
	})
}

func TestEMAStdDevSpecialSteps(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	eachLayout(t, func(t *testing.T, dim int, start kernels.Start) {
		of := func(x []float32, mask kernels.Mask, decay, correction float64) []float32 {
			return deviations(t, kernels.EMAStdDev, x, dim, mask, decay, start, correction)
		}
		gapped := []float32{nan, 1, nan, 3, nan}
		testkit.AllNear(t, of(gapped, kernels.NotNaN(gapped), 0.7, 1), []float32{0, nan, nan, math.Sqrt2, math.Sqrt2}, 0, 1e-7)
		testkit.AllNear(t, of([]float32{1, 1, inf, 1}, kernels.Mask{}, 0.7, 0), []float32{0, 0, nan, nan}, 0, 0)
		testkit.AllNear(t, of([]float32{1, 2, inf, 1}, kernels.Mask{}, 0, 0), []float32{0, 0, nan, 0}, 0, 0)
		testkit.AllNear(t, of([]float32{1, 2}, kernels.Mask{}, 0, 1), []float32{nan, nan}, 0, 0)
	})
}

func TestEMAStdDevRefusesBadArguments(t *testing.T) {
	x, dst, stdDev := []float32{1, 2}, []float32{7, 7}, []float32{7, 7}
	b := kernels.Vector(x)
	testkit.Panics(t, "FromZero", func() { kernels.EMAStdDev(dst, stdDev, b, 0.9, kernels.FromZero, 1) })
	testkit.Panics(t, "decay", func() { kernels.EMAStdDev(dst, stdDev, b, 1, kernels.Debiased, 1) })
	testkit.Panics(t, "correction", func() { kernels.EMAStdDev(dst, stdDev, b, 0.9, kernels.Debiased, -1) })
	testkit.Panics(t, "len(stdDev)", func() { kernels.EMAStdDev(dst, stdDev[:1], b, 0.9, kernels.Debiased, 1) })
	testkit.Panics(t, "stdDev", func() { kernels.EMAStdDev(dst, dst, b, 0.9, kernels.Debiased, 1) })
	testkit.Panics(t, "stdDev", func() { kernels.EMAStdDev(dst, x, b, 0.9, kernels.Debiased, 1) })
	testkit.AllNear(t, slices.Concat(x, dst, stdDev), []float32{1, 2, 7, 7, 7, 7}, 0, 0)
}
