package kernels_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/climate"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// onClimate runs f on the first channel of a series, with the volumes of testdata/windows.py.
func onClimate[F generic.Float](f windowFunc[F], s climate.Series, window int) []F {
	x, volumes := make([]F, len(s.Dates)), make([]F, len(s.Dates))
	for step := range x {
		x[step], volumes[step] = F(s.Values[step*s.Dim]), F((step*7+1)%11)
	}
	return f(nil, generic.Vector(x).Masked(generic.MaskOf(s.Kept)), volumes, window)
}

func TestWindowsAgreeWithPandasPolarsAndTALib(t *testing.T) {
	text, err := os.ReadFile("testdata/windows.json")
	if err != nil {
		t.Fatal(err)
	}
	var answers map[string]map[int]float64
	if err := json.Unmarshal(text, &answers); err != nil || len(answers) == 0 {
		t.Fatal("no answers: ", err)
	}
	statistics := map[string]windowStatistic{}
	for _, s := range windowStatistics {
		statistics[s.name] = s
	}
	for _, correction := range []float64{0, 1} {
		statistics[fmt.Sprint("StdDev", correction)] = windowStatistic{in32: deviationOf(kernels.SMAStdDev, correction), in64: deviationOf(f64.SMAStdDev, correction)}
	}
	sources := map[string]climate.Series{"high": climate.Seattle(), "co2": climate.CO2()}
	// pandas and TA-Lib keep running sums, whose errors linger.
	tolerances := map[string]float64{"pandas": 1e-9, "TA-Lib": 1e-8, "polars": 1e-12}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for key, steps := range answers {
			var source, peer, name string
			var window int
			if _, err := fmt.Sscan(key, &source, &window, &peer, &name); err != nil || len(steps) == 0 {
				t.Fatalf("%s has no answers: %v", key, err)
			}
			in32, in64 := onClimate(statistics[name].in32, sources[source], window), onClimate(statistics[name].in64, sources[source], window)
			for step, want := range steps {
				scale := 1 + math.Abs(want)
				if !testkit.Near(float64(in32[step]), want, 3e-7*scale) || !testkit.Near(in64[step], want, tolerances[peer]*scale) {
					t.Errorf("%s at step %d is %v in float32 and %v in float64, want %v", key, step, in32[step], in64[step], want)
				}
			}
		}
	})
}
