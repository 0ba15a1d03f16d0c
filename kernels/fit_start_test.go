package kernels_test

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// unfitted has each form of model, with no state.
var unfitted = []kernels.HoltWinters{{}, {Phi: 1}, {Period: 4}, {Period: 4, Multiplicative: true}}

var quarterlySales = []float32{30, 21, 29, 40, 35, 24, 33, 47, 41, 29, 41, 57, 50, 36, 48, 69}

func TestFitEstimatesTheStartAsWellAsStatsmodels(t *testing.T) {
	var series, answers []fittedSeries
	readAnswers(t, "fit.json", &series)
	if readAnswers(t, "estimated.json", &answers); len(answers) != len(series) {
		t.Fatalf("answers for %d of %d series", len(answers), len(series))
	}
	agreeing := 0
	for n, s := range series {
		for i, theirs := range answers[n].Fits {
			b := kernels.Vector(s.Values)
			var first fitter
			for _, path := range kernels.Paths() {
				if path == "generic" && (n+i)%4 != 0 || testing.Short() && (n+i)%8 != 0 {
					continue
				}
				testkit.UsePath(t, path)
				h := copyOf(theirs.Model)
				got := h.Fit(b)
				if !(got <= theirs.Error*1.001) {
					t.Errorf("%s, fit %d on %s: the error is %v, and statsmodels' %v", s.Name, i, path, got, theirs.Error)
				}
				if shown := predictionError(h, b, nil); !testkit.Near(shown, got, 1e-3*got) {
					t.Errorf("%s, fit %d on %s: Fit claims the error %v, and Predict has %v", s.Name, i, path, got, shown)
				}
				if testkit.Near(got, theirs.Error, 1e-6*got) { // both found the same minimum
					testkit.AllNear(t, h.Forecast(nil, len(theirs.Forecast)), theirs.Forecast, 0.05*math.Sqrt(got), 0)
					agreeing++
				}
				if first == nil {
					first = h
				} else if path != "generic" && !reflect.DeepEqual(h, first) {
					t.Errorf("%s, fit %d: %s ends with another model than the best path", s.Name, i, path)
				}
			}
		}
	}
	if agreeing == 0 {
		t.Error("no forecast was compared")
	}
}

// The answers are those of statsmodels.
func TestForecastsOfShortSeries(t *testing.T) {
	var parabola []float32
	for step := range 12 {
		parabola = append(parabola, float32(step*step+[]int{3, -1, -4, 2}[step%4]))
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			period, ahead   int
			x               []float32
			error, forecast float64
		}{
			{0, 6, []float32{5, 9, 6, 7, 5, 8}, 2.184, 7.638},
			{0, 6, []float32{20, 26, 22, 25, 21, 24, 23, 20, 25, 22, 24, 21}, 3.837, 22.308},
			{4, 4, parabola, 3.2, 205.4},
		} {
			h := copyOf(kernels.HoltWinters{Period: c.period})
			got := h.Fit(kernels.Vector(c.x))
			h.Smooth(nil, kernels.Vector(c.x))
			testkit.AllNear(t, []float64{got, float64(h.Forecast(nil, c.ahead)[c.ahead-1])}, []float64{c.error, c.forecast}, 1e-3, 0)
		}
	})
}

func TestNoSmallChangeImprovesAnEstimatedStart(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		b, keep := noisySeries(rng, [3]int{2, 300, 2}, 1)
		for i := range b.Data { // the level and the season both drift, so that no coefficient is 0
			step := float64(i / b.Dim % b.Len)
			b.Data[i] += float32(30 + 10*math.Sin(step/15) + 8*math.Sin(step*(math.Pi/2+0.02)))
		}
		for _, h := range []kernels.HoltWinters{{Period: 4}, {Period: 4, Phi: 1}, {Period: 4, Multiplicative: true}} {
			least := h.Fit(b)
			for _, part := range [][]float64{h.Level, h.Trend, h.Season} {
				for i, v := range part {
					for _, part[i] = range []float64{v - 0.02, v + 0.02} {
						if got := predictionError(copyOf(h), b, keep); !(got > least*(1-1e-6)) {
							t.Errorf("moving %v to %v lowers the error from %v to %v", v, part[i], least, got)
						}
					}
					part[i] = v
				}
			}
		}
	})
}

func TestFitOfASeriesLongerThanItsOpening(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	x, level := make([]float32, 20_000), 100.0
	for step := range x {
		level += rng.NormFloat64()
		x[step] = float32(level)
	}
	var h kernels.Holt
	got := h.Fit(kernels.Vector(x))
	testkit.AllNear(t, []float64{got, h.Alpha, h.Level[0] / float64(x[0])}, []float64{1, 1, 1}, 0.03, 0)
	testkit.AllNear(t, []float64{predictionError(&h, kernels.Vector(x), nil)}, []float64{got}, 0, 1e-4)
}

func TestFitIsTheSameAtAnyScale(t *testing.T) {
	fit := func(multiplicative bool, scale float64) []float64 {
		x := widened(quarterlySales)
		for i := range x {
			x[i] *= scale
		}
		h := generic.HoltWinters[float64]{Period: 4, Multiplicative: multiplicative}
		h.Fit(generic.Vector(x))
		return []float64{h.Alpha, h.Beta, h.Gamma, h.Level[0] / scale, h.Trend[0] / scale}
	}
	for _, multiplicative := range []bool{false, true} {
		for _, scale := range []float64{0x1p-900, 0x1p900} {
			testkit.AllNear(t, fit(multiplicative, scale), fit(multiplicative, 1), 1e-3, 1e-3)
		}
	}
}

func TestModelsWithoutCoefficientsAreRefused(t *testing.T) {
	b := kernels.Vector([]float32{1, 2, 50, 50, 50})
	for _, c := range []struct {
		smoother
		want string
	}{
		{&kernels.Holt{}, "set Alpha and Beta, or call Fit"},
		{&kernels.Holt{Beta: 0.5}, "set Alpha and Beta, or call Fit"},
		{&generic.Holt[float32]{}, "set Alpha and Beta, or call Fit"},
		{&kernels.HoltWinters{Period: 2}, "set Alpha, Beta and Gamma, or call Fit"},
		{&generic.HoltWinters[float32]{Period: 2}, "set Alpha, Beta and Gamma, or call Fit"},
		{&kernels.EMAStream{}, "set Decay"},
		{&generic.EMAStream[float32]{Start: generic.Debiased}, "set Decay"},
	} {
		before, dst := gobOf(t, c.smoother), make([]float32, b.Len)
		testkit.Panics(t, c.want, func() { c.Smooth(dst, b) })
		if !slices.Equal(gobOf(t, c.smoother), before) || slices.Max(dst) != 0 {
			t.Errorf("%T: something was written", c.smoother)
		}
	}
	line := kernels.Holt{Level: []float64{0}, Trend: []float64{2}}
	testkit.AllNear(t, line.Smooth(nil, b), []float32{2, 4, 6, 8, 10}, 0, 0)
}

func TestMultiplicativeStartRefusesNegativeValues(t *testing.T) {
	x := []float32{4, 9, 5, -2, 6, 11}
	h := kernels.HoltWinters{Period: 2, Multiplicative: true}
	const want = "item 0 has the value -2 at step 3, but a multiplicative season"
	testkit.Panics(t, "kernels.HoltWinters.Fit: "+want, func() { h.Fit(kernels.Vector(x)) })
	testkit.Panics(t, "kernels.HoltWinters.Init: "+want, func() { h.Init(kernels.Vector(x)) })
	if !reflect.DeepEqual(h, kernels.HoltWinters{Period: 2, Multiplicative: true}) {
		t.Errorf("the model became %+v", h)
	}
	if got := h.Fit(kernels.Vector(x).Masked(kernels.MaskOf([]int{1, 1, 1, 0, 1, 1}))); !(got < 1) {
		t.Errorf("with that value masked the error is %v", got)
	}
}

func TestForecastWaitsForAStep(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		b := kernels.Vector([]float32{1, 2, 3, 4, 5, 6, 7, 8})
		started := kernels.HoltWinters{Alpha: 0.5, Period: 2}
		started.Init(b)
		models := []fitter{&started}
		for _, h := range []kernels.HoltWinters{{}, {Period: 2}, {Level: []float64{0}, Trend: []float64{1}}} {
			models = append(models, copyOf(h))
			models[len(models)-1].Fit(b)
		}
		for _, h := range models {
			h.Smooth(nil, kernels.Vector(nil))
			h = restored(t, h, gobOf(t, h)).(fitter)
			testkit.Panics(t, "call Smooth or Predict on the series first", func() { h.Forecast(nil, 2) })
			h.Smooth(nil, b)
			testkit.AllNear(t, h.Forecast(nil, 2), []float32{9, 10}, 1e-5, 0)
		}
		testkit.Panics(t, "there is no state yet", func() { (&kernels.Holt{Alpha: 0.5, Count: 1, Dim: 1}).Forecast(nil, 1) })
	})
}

func TestFailedFitChangesNothing(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, bad := range []float64{math.NaN(), math.Inf(1)} {
			x, keep := slices.Clone(quarterlySales), slices.Repeat([]bool{true}, len(quarterlySales))
			x[5], keep[5] = float32(bad), false
			masked := kernels.Vector(x).Masked(kernels.MaskOf(keep))
			for _, form := range unfitted {
				h, untouched := copyOf(form), copyOf(form)
				for range 2 { // without a state, and with one
					if got := h.Fit(kernels.Vector(x)); !math.IsNaN(got) || !reflect.DeepEqual(h, untouched) {
						t.Errorf("the error is %v and the model %+v, want NaN and %+v", got, h, untouched)
					}
					if got, want := h.Fit(masked), untouched.Fit(masked); got != want {
						t.Errorf("with %v masked the error is %v, want %v", bad, got, want)
					}
					h.Smooth(nil, masked)
					untouched.Smooth(nil, masked)
				}
			}
		}
	})
}

func TestFitStartsOver(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		b, other := kernels.Vector(quarterlySales), kernels.Rows(slices.Repeat(quarterlySales[:9], 2), 9)
		for _, form := range unfitted {
			want := copyOf(form)
			least := want.Fit(b)

			form.Alpha = 0.5
			refitted, selfStarted, reshaped := copyOf(form), copyOf(form), copyOf(form)
			refitted.Fit(b)
			refitted.Smooth(nil, b)
			selfStarted.Smooth(nil, kernels.Vector(quarterlySales[:1]))
			reshaped.Fit(other)
			form.Level, form.Trend, form.Season = []float64{30}, []float64{1}, slices.Repeat([]float64{1}, form.Period)
			movedOn := copyOf(form)
			movedOn.Smooth(nil, kernels.Vector(quarterlySales[:7]))
			for _, h := range []fitter{refitted, selfStarted, reshaped, movedOn} {
				if got := h.Fit(b); got != least || !reflect.DeepEqual(h, want) {
					t.Errorf("the error is %v and the model %+v, want %v and %+v", got, h, least, want)
				}
			}
		}
	})
}

func TestFitKeepsAGivenState(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		b := kernels.Vector(quarterlySales)
		h := kernels.HoltWinters{Period: 4, Phase: 1, Level: []float64{30}, Trend: []float64{1}, Season: []float64{9, 0, -9, 0}}
		first, second := h.Fit(b), h.Fit(b)
		testkit.AllNear(t, slices.Concat(h.Level, h.Trend, h.Season), []float64{30, 1, 9, 0, -9, 0}, 0, 0)
		testkit.AllNear(t, []float64{first, second}, slices.Repeat([]float64{predictionError(&h, b, nil)}, 2), 0, 1e-5)
	})
}

// A stored model has neither AtStart nor Smoothed. Its Pending shows that it worked its state out itself.
func TestStoredModelsForecastAndFit(t *testing.T) {
	b, keep := storedSeries()
	history := kernels.Sequences(slices.Repeat(quarterlySales, b.Count*b.Dim), b.Count, len(quarterlySales), b.Dim)
	for name, fresh := range smoothers() {
		live, ok := fresh().(fitter)
		if !ok {
			continue
		}
		saved, err := os.ReadFile("testdata/" + name + "-v1.gob")
		if err != nil {
			t.Fatal(err)
		}
		stored := restored(t, live, saved).(fitter)
		live.Smooth(nil, chunkOf(b, keep, 0, 3))
		testkit.AllNear(t, stored.Forecast(nil, 7), live.Forecast(nil, 7), 0, 2e-7)
		if got, want := stored.Fit(history), fresh().(fitter).Fit(history); got != want {
			t.Errorf("%s is fitted with the error %v, want %v", name, got, want)
		}
	}
}
