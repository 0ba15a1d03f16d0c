package kernels_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/climate"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// climateResults runs what testdata/series.py runs, under the same names.
func climateResults(s climate.Series) map[string][]float32 {
	const alpha, beta, gamma, period, window, decay = 0.4, 0.05, 0.2, 52, 20, 0.9
	b := kernels.Sequences(s.Values, 1, len(s.Dates), s.Dim).Masked(kernels.MaskOf(s.Kept))
	results := map[string][]float32{
		"CumulativeMean": kernels.CumulativeMean(nil, b),
		"SMA":            kernels.SMA(nil, b, window),
		"WMA":            kernels.WMA(nil, b, window),
		"EMA FromFirst":  kernels.EMA(nil, b, decay, kernels.FromFirst),
		"EMA Debiased":   kernels.EMA(nil, b, decay, kernels.Debiased),
	}
	given := func(name string) forecaster {
		level, trend := widened(s.Values[:s.Dim]), slices.Repeat([]float64{0.01}, s.Dim)
		if name == "Holt" {
			return &kernels.Holt{Alpha: alpha, Beta: beta, Level: level, Trend: trend}
		}
		h := &kernels.HoltWinters{Alpha: alpha, Beta: beta, Gamma: gamma, Period: period, Multiplicative: name == "multiplicative", Level: level, Trend: trend}
		for i := range period * s.Dim {
			term := float64(i/s.Dim)/period - 0.5
			if h.Multiplicative {
				term = 1 + term/100
			}
			h.Season = append(h.Season, term)
		}
		return h
	}
	for _, name := range []string{"Holt", "additive", "multiplicative"} {
		h := given(name)
		results[name+" Smooth"] = h.Smooth(nil, b)
		results[name+" Forecast"] = h.Forecast(nil, period)
		results[name+" Predict"] = given(name).Predict(nil, b)
	}
	return results
}

func TestSeriesAgreeWithPandasTALibAndStatsmodels(t *testing.T) {
	text, err := os.ReadFile("testdata/series.json")
	if err != nil {
		t.Fatal(err)
	}
	var answers map[string]map[int]float64
	if err := json.Unmarshal(text, &answers); err != nil || len(answers) == 0 {
		t.Fatal("no answers: ", err)
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		seattle, co2 := climateResults(climate.Seattle()), climateResults(climate.CO2())
		sources := map[string]struct {
			results      map[string][]float32
			channel, dim int
		}{"high": {seattle, 0, 2}, "low": {seattle, 1, 2}, "co2": {co2, 0, 1}}
		for key, steps := range answers {
			column, name, _ := strings.Cut(key, " ")
			source := sources[column]
			for step, want := range steps {
				got := source.results[name][step*source.dim+source.channel]
				if !testkit.Near(float64(got), want, 3e-7*(1+math.Abs(want))) {
					t.Errorf("%s at step %d is %v, want %v", key, step, got, want)
				}
			}
		}
	})
}
