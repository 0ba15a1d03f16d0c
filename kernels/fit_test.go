package kernels_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func readAnswers(t *testing.T, name string, answers any) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, answers); err != nil {
		t.Fatal(err)
	}
}

type fitter interface {
	forecaster
	Fit(kernels.Batch) float64
}

// A fittedSeries holds statsmodels' answers for one series.
type fittedSeries struct {
	Name   string
	Values []float32
	Fits   []struct {
		Model    kernels.HoltWinters
		Error    float64
		Forecast []float64
	}
}

// copyOf is h with a state of its own, as a Holt if it has no Period.
func copyOf(h kernels.HoltWinters) fitter {
	h.Level, h.Trend, h.Season, h.Pending = slices.Clone(h.Level), slices.Clone(h.Trend), slices.Clone(h.Season), slices.Clone(h.Pending)
	if h.Period == 0 {
		return &kernels.Holt{Alpha: h.Alpha, Beta: h.Beta, Phi: h.Phi, Level: h.Level, Trend: h.Trend}
	}
	return &h
}

// predictionError is the mean squared error of Predict over the kept steps of a dense batch.
func predictionError(h forecaster, b kernels.Batch, keep []bool) float64 {
	var squares, n float64
	for i, predicted := range h.Predict(nil, b) {
		if keep == nil || keep[i/b.Dim] {
			miss := float64(predicted) - float64(b.Data[i])
			squares, n = squares+miss*miss, n+1
		}
	}
	return squares / n
}

func TestFitIsAsGoodAsStatsmodels(t *testing.T) {
	var all []fittedSeries
	if readAnswers(t, "fit.json", &all); len(all) < 36 {
		t.Fatalf("only %d series", len(all))
	}
	for n, s := range all {
		for i, theirs := range s.Fits {
			if testing.Short() && (n+i)%8 != 0 {
				continue
			}
			b := kernels.Vector(s.Values)
			same := copyOf(theirs.Model)
			if got := predictionError(same, b, nil); !testkit.Near(got, theirs.Error, 1e-3*theirs.Error) {
				t.Errorf("%s, fit %d: their coefficients give the error %v, want %v", s.Name, i, got, theirs.Error)
			}
			testkit.AllNear(t, same.Forecast(nil, len(theirs.Forecast)), theirs.Forecast, 1e-6, 1e-6)

			var first any
			for _, path := range kernels.Paths() {
				if path == "generic" && (n+i)%4 != 0 { // it is slow
					continue
				}
				testkit.UsePath(t, path)
				h := copyOf(theirs.Model)
				got := h.Fit(b)
				if !(got <= theirs.Error*(1+1e-5)) {
					t.Errorf("%s, fit %d on %s: the error is %v, and statsmodels' %v", s.Name, i, path, got, theirs.Error)
				}
				if shown := predictionError(h, b, nil); !testkit.Near(shown, got, 1e-3*got) {
					t.Errorf("%s, fit %d on %s: Fit claims the error %v, and Predict has %v", s.Name, i, path, got, shown)
				}
				if w, ok := h.(*kernels.HoltWinters); ok && (w.Gamma > 1-w.Alpha || theirs.Model.Phi == 0 != (w.Phi == 0) || w.Phi != 0 && (w.Phi < 0.8 || w.Phi > 0.98)) {
					t.Errorf("%s, fit %d on %s: α %v, γ %v and φ %v are out of bounds", s.Name, i, path, w.Alpha, w.Gamma, w.Phi)
				}
				if first == nil {
					first = h
				} else if path != "generic" && !reflect.DeepEqual(h, first) {
					t.Errorf("%s, fit %d: %s chooses other coefficients than the best path", s.Name, i, path)
				}
			}
		}
	}
}

func TestFitScoresWhatPredictWrites(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for masking, shape := range [][3]int{{1, 300, 1}, {2, 30, 3}, {6, 20, 1}, {5, 12, 2}} {
			b, keep := noisySeries(rng, shape, masking)
			for _, form := range unfitted {
				h := copyOf(form)
				got := h.Fit(b)
				testkit.AllNear(t, []float64{predictionError(h, b, keep)}, []float64{got}, 0, 1e-5)
			}
		}
	})
}

func TestFitWithNothingToGoOn(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, b := range []kernels.Batch{
			kernels.Vector([]float32{1, 2}), kernels.Vector([]float32{1, 2, 3, float32(math.NaN())}), kernels.Sequences(nil, math.MaxInt, 0, 1),
		} {
			h := kernels.Holt{Alpha: 0.5, Beta: 0.25, Phi: 0.5}
			if got := h.Fit(b); !math.IsNaN(got) || h.Alpha != 0.5 || h.Beta != 0.25 || h.Phi != 0.5 {
				t.Errorf("%v gives the error %v and %+v, want NaN and no change", b.Data, got, h)
			}
		}
		if got := new(kernels.Holt).Fit(kernels.Vector([]float32{1, 2, 3, 4})); !(got < 1e-28) {
			t.Errorf("a line has the error %v", got)
		}
	})
	short := kernels.HoltWinters{Period: 3}
	testkit.Panics(t, "kernels.HoltWinters.Fit: Len is 2, want at least two periods", func() { short.Fit(kernels.Vector([]float32{1, 2})) })
	testkit.Panics(t, "generic.Holt.Fit: Phi is 2", func() { (&generic.Holt[float64]{Phi: 2}).Fit(generic.Vector([]float64{1})) })
}

func TestFitFromAGivenStateDoesNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("sync.Pool drops buffers under the race detector")
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		b, _ := noisySeries(rand.New(rand.NewPCG(3, 4)), [3]int{1, 20, 2}, 1)
		holt := kernels.Holt{Level: []float64{10, 10}, Trend: make([]float64, 2)}
		seasonal := kernels.HoltWinters{Period: 4, Level: holt.Level, Trend: holt.Trend, Season: make([]float64, 8)}
		if n := testing.AllocsPerRun(2, func() { holt.Fit(b); seasonal.Fit(b) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}
