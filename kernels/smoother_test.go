package kernels_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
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

type smoother interface {
	Smooth(dst []float32, b kernels.Batch) []float32
}

type forecaster interface {
	smoother
	Predict(dst []float32, b kernels.Batch) []float32
	Forecast(dst []float32, steps int) []float32
}

// smoothers makes each kind of smoother afresh. The names are those of their files in testdata.
func smoothers() map[string]func() smoother {
	return map[string]func() smoother{
		"emastream-first":         func() smoother { return &kernels.EMAStream{Decay: 0.9} },
		"emastream-zero":          func() smoother { return &kernels.EMAStream{Decay: 0.9, Start: kernels.FromZero} },
		"emastream-debiased":      func() smoother { return &kernels.EMAStream{Decay: 0.7, Start: kernels.Debiased} },
		"holt":                    func() smoother { return &kernels.Holt{Alpha: 0.4, Beta: 0.1} },
		"holtwinters":             func() smoother { return &kernels.HoltWinters{Alpha: 0.4, Beta: 0.1, Gamma: 0.2, Period: 5} },
		"holt-damped":             func() smoother { return &kernels.Holt{Alpha: 0.4, Beta: 0.1, Phi: 0.9} },
		"holtwinters-damped":      func() smoother { return &kernels.HoltWinters{Alpha: 0.4, Beta: 0.1, Gamma: 0.2, Period: 5, Phi: 0.9} },
		"timedemastream-first":    func() smoother { return &timedSmoother{kernels.TimedEMAStream{HalfLife: 2}} },
		"timedemastream-debiased": func() smoother { return &timedSmoother{kernels.TimedEMAStream{HalfLife: 2, Start: kernels.Debiased}} },
		"holtwinters-multiplicative": func() smoother {
			return &kernels.HoltWinters{Alpha: 0.4, Beta: 0.1, Gamma: 0.2, Period: 5, Multiplicative: true}
		},
	}
}

// smootherKernels runs each smoother from a fresh state.
func smootherKernels() (all []seriesKernel) {
	for name, fresh := range smoothers() {
		all = append(all, seriesKernel{name: name, run: func(dst []float32, b kernels.Batch) []float32 { return fresh().Smooth(dst, b) }})
	}
	return all
}

// stepsOf copies steps lo to hi of every item, each step being size values.
func stepsOf[E any](s []E, b kernels.Batch, size, lo, hi int) (part []E) {
	for item := range b.Count {
		part = append(part, s[(item*b.Len+lo)*size:(item*b.Len+hi)*size]...)
	}
	return part
}

func chunkOf(b kernels.Batch, keep []bool, lo, hi int) kernels.Batch {
	return kernels.Sequences(stepsOf(b.Data, b, b.Dim, lo, hi), b.Count, hi-lo, b.Dim).Masked(kernels.MaskOf(stepsOf(keep, b, 1, lo, hi)))
}

func gobOf(t *testing.T, s smoother) []byte {
	t.Helper()
	var saved bytes.Buffer
	if err := gob.NewEncoder(&saved).Encode(s); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

// restored decodes a smoother of the same type as like.
func restored(t *testing.T, like smoother, saved []byte) smoother {
	t.Helper()
	s := reflect.New(reflect.TypeOf(like).Elem()).Interface().(smoother)
	if err := gob.NewDecoder(bytes.NewReader(saved)).Decode(s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestChunksEqualTheWhole(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, shape := range [][3]int{{3, 120, 1}, {35, 40, 1}, {2, 40, 3}, {2, 40, 21}} {
			for _, masking := range seriesMaskings(shape) {
				b, keep := noisySeries(rng, shape, masking)
				for _, fresh := range smoothers() {
					whole := fresh().Smooth(nil, chunkOf(b, keep, 0, b.Len))
					for _, most := range []int{1, 30} {
						s := fresh()
						for lo, hi := 0, 0; lo < b.Len; lo = hi {
							hi = min(b.Len, lo+rng.IntN(most+1))
							testkit.AllNear(t, s.Smooth(nil, chunkOf(b, keep, lo, hi)), stepsOf(whole, b, b.Dim, lo, hi), 2e-6, 2e-7)
						}
					}
				}
			}
		}
	})
}

// A server's streams start at different steps, and some never report.
func TestOneStepOfManyStreams(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for _, shape := range [][2]int{{1100, 1}, {5, 1}, {37, 3}, {40, 33}} {
			for name, fresh := range smoothers() {
				together, alone := fresh(), make([]smoother, shape[0])
				for step := range 6 {
					b, _ := noisySeries(rng, [3]int{shape[0], 1, shape[1]}, []int{1, 3, 1, 0, 0, 1}[step])
					var want []float32
					for item := range alone {
						if step == 0 {
							alone[item] = fresh()
						}
						want = append(want, alone[item].Smooth(nil, oneItem(b, item))...)
					}
					if !sameBits(together.Smooth(b.Data, b), want) {
						t.Fatalf("%s, %v: step %d differs from that of each stream alone", name, shape, step)
					}
				}
			}
		}
	})
}

func TestNoKeptNaNPassesForMissing(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		const count = 40
		for _, length := range []int{1, 5} {
			x, keep := slices.Repeat([]float32{float32(math.NaN())}, count*length), make([]bool, count*length)
			for item := 0; item < count; item += 2 {
				keep[item*length] = true
			}
			h := kernels.Holt{Alpha: 0.5, Beta: 0.5, Level: make([]float64, count), Trend: make([]float64, count)}
			for i, level := range h.Smooth(nil, kernels.Sequences(x, count, length, 1).Masked(kernels.MaskOf(keep))) {
				if spoiled := keep[i/length*length]; math.IsNaN(float64(level)) != spoiled {
					t.Fatalf("%d steps: output %d is %v", length, i, level)
				}
			}
		}
	})
}

func TestSmoothersSurviveGob(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		b, keep := noisySeries(rand.New(rand.NewPCG(3, 4)), [3]int{8, 12, 2}, 1)
		for name, fresh := range smoothers() {
			for _, cut := range []int{0, 1, 2, 7} {
				s := fresh()
				s.Smooth(nil, chunkOf(b, keep, 0, cut))
				copied, rest := restored(t, s, gobOf(t, s)), chunkOf(b, keep, cut, b.Len)
				if !sameBits(copied.Smooth(nil, rest), s.Smooth(nil, rest)) || !reflect.DeepEqual(copied, s) {
					t.Errorf("%s goes on differently when restored after %d steps", name, cut)
				}
			}
		}
	})
}

// The files hold each smoother after three steps of this batch, as the first release that had it stored it. They never change.
func storedSeries() (kernels.Batch, []bool) {
	x := make([]float32, 3*9*2)
	for i := range x {
		x[i] = float32(10 + i*i%7)
	}
	keep := slices.Repeat([]bool{true}, 3*9)
	keep[10], keep[11], keep[18], keep[19], keep[20] = false, false, false, false, false
	return kernels.Sequences(x, 3, 9, 2).Masked(kernels.MaskOf(keep)), keep
}

func TestStoredSmoothersStillOpen(t *testing.T) {
	b, keep := storedSeries()
	for name, fresh := range smoothers() {
		saved, err := os.ReadFile("testdata/" + name + "-v1.gob")
		if err != nil {
			t.Fatal(err)
		}
		want := stepsOf(fresh().Smooth(nil, b), b, b.Dim, 3, b.Len)
		testkit.AllNear(t, restored(t, fresh(), saved).Smooth(nil, chunkOf(b, keep, 3, b.Len)), want, 0, 2e-7)
	}
}

func TestEMAStreamIsEMA(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, shape := range seriesShapes {
		for _, masking := range seriesMaskings(shape) {
			b, keep := noisySeries(rng, shape, masking)
			for _, start := range []kernels.Start{kernels.FromFirst, kernels.FromZero, kernels.Debiased} {
				k := emaKernel(0.9, start)
				k.run = func(dst []float32, b kernels.Batch) []float32 {
					return (&kernels.EMAStream{Decay: 0.9, Start: start}).Smooth(dst, b)
				}
				k.check(t, b, keep)
			}
		}
	}
}

func TestEMAStreamFromAGivenAverage(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		s := kernels.EMAStream{Decay: 0.5, Average: []float64{8}}
		testkit.AllNear(t, s.Smooth(nil, kernels.Vector([]float32{9, 2}).Masked(kernels.MaskOf([]int{0, 1}))), []float32{8, 5}, 0, 0)
		s.Decay = 0
		testkit.AllNear(t, s.Smooth(nil, kernels.Vector([]float32{1e8, 1})), []float32{1e8, 1}, 0, 0)
		testkit.AllNear(t, s.Average, []float64{1}, 0, 0)
	})
}

// The step at which a dying state is flushed shows in the signs of its zeros.
func TestHoltIgnoresANeighbourThatHasNotStarted(t *testing.T) {
	const steps, dim = 9000, 3
	testkit.OnEveryPath(t, func(t *testing.T) {
		fade := func(pending int) []float32 {
			h := kernels.Holt{
				Alpha: 0.5, Beta: 0.1, Level: slices.Repeat([]float64{1}, 2*dim), Trend: make([]float64, 2*dim),
				Pending: []int{0, pending}, Gap: []int{0, 0},
			}
			return h.Smooth(nil, kernels.Sequences(make([]float32, 2*steps*dim), 2, steps, dim))[:steps*dim]
		}
		requireSameBits(t, fade(2), fade(0))
	})
}

func TestSmoothersDecayToZero(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 5} {
			ones := func() []float64 { return slices.Repeat([]float64{1}, dim) }
			zeros := kernels.Sequences(make([]float32, 9000*dim), 1, 9000, dim)
			s, h := kernels.EMAStream{Decay: 0.9, Average: ones()}, kernels.Holt{Alpha: 0.3, Beta: 0.3, Level: ones(), Trend: ones()}
			s.Smooth(nil, zeros)
			h.Smooth(nil, zeros)
			testkit.AllNear(t, slices.Concat(s.Average, h.Level, h.Trend), make([]float64, 3*dim), 0, 0)
		}
	})
}

// definedHoltWinters follows the formulas on one channel, from the default start. Period 0 is Holt.
func definedHoltWinters(h kernels.HoltWinters, x []float64, keep []bool, ahead int) (levels, predictions []float64) {
	join, remove, flat := func(a, c float64) float64 { return a + c }, func(a, c float64) float64 { return a - c }, 0.0
	if h.Multiplicative {
		join, remove, flat = func(a, c float64) float64 { return a * c }, func(a, c float64) float64 { return a / c }, 1
	}
	season := slices.Repeat([]float64{flat}, max(1, h.Period))
	var s, b float64
	seen, firstAt := 0, 0
	for t := range len(x) + ahead {
		c := &season[t%len(season)]
		predictions = append(predictions, join(s+b, *c))
		switch {
		case t >= len(x) || !keep[t]:
			s, seen = s+b, seen-1
		case seen == 0:
			s, firstAt = x[t], t
		case seen == 1 && h.Period == 0:
			s, b = x[t], (x[t]-s)/float64(t-firstAt)
		default:
			next := h.Alpha*remove(x[t], *c) + (1-h.Alpha)*(s+b)
			*c = h.Gamma*remove(x[t], s+b) + (1-h.Gamma)**c
			s, b = next, h.Beta*(next-s)+(1-h.Beta)*b
		}
		seen++
		levels = append(levels, s)
	}
	return levels, predictions
}

func TestForecastersMatchTheirDefinitions(t *testing.T) {
	const ahead = 11
	rng := rand.New(rand.NewPCG(7, 8))
	for _, shape := range append([][3]int{{1, 2100, 1}, {1, 1100, 9}, {1, 20, 1100}, {49, 530, 1}}, seriesShapes...) {
		for _, masking := range seriesMaskings(shape) {
			b, keep := noisySeries(rng, shape, masking)
			for _, h := range []kernels.HoltWinters{
				{Alpha: 0.4, Beta: 0.1}, {Alpha: 1, Beta: 1}, {Alpha: 0.4, Beta: 0.1, Gamma: 0.2, Period: 1},
				{Alpha: 0.4, Beta: 0.1, Gamma: 0.2, Period: 7}, {Alpha: 0.4, Beta: 0.1, Gamma: 0.2, Period: 3, Multiplicative: true},
			} {
				levels, predictions := make([]float64, len(b.Data)), make([]float64, len(b.Data))
				forecast := make([]float64, b.Count*ahead*b.Dim)
				for lane := range b.Count * b.Dim {
					item, c := lane/b.Dim, lane%b.Dim
					x := make([]float64, b.Len)
					for i := range x {
						x[i] = float64(b.Data[(item*b.Len+i)*b.Dim+c])
					}
					if masking == 3 { // Lengths ends the series
						x = x[:b.Kept(item)]
					}
					s, p := definedHoltWinters(h, x, keep[item*b.Len:], ahead)
					s = append([]float64{0}, s...)
					for i := range b.Len {
						levels[(item*b.Len+i)*b.Dim+c], predictions[(item*b.Len+i)*b.Dim+c] = s[min(i+1, len(x))], p[min(i, len(x))]
					}
					for i, v := range p[len(x):] {
						forecast[(item*ahead+i)*b.Dim+c] = v
					}
				}
				var last forecaster
				for _, predict := range []bool{false, true} {
					onSeriesPaths(t, fmt.Sprint(h), b, func(dst []float32, b kernels.Batch) []float32 {
						copied := h
						if last = &copied; h.Period == 0 {
							last = &kernels.Holt{Alpha: h.Alpha, Beta: h.Beta}
						}
						if predict {
							return last.Predict(dst, b)
						}
						return last.Smooth(dst, b)
					}, func(_ string, got []float32) {
						testkit.AllNear(t, got, map[bool][]float64{false: levels, true: predictions}[predict], 1e-9, 1e-7)
						if b.Len > 0 { // otherwise there is no state
							testkit.AllNear(t, last.Forecast(slices.Repeat([]float32{-77}, len(forecast)), ahead), forecast, 1e-9, 1e-7)
						}
					})
				}
			}
		}
	}
}

func TestHoltStartsAndGaps(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 2, 19, 70} {
			wide := func(x ...float32) []float32 { return laidOut(x, 0, dim).Data }
			b := laidOut([]float32{12, 15, 14, 19}, 0, dim)
			given := kernels.Holt{Alpha: 0.5, Beta: 0.25, Level: widened(wide(10)), Trend: widened(wide(1))}
			testkit.AllNear(t, given.Smooth(nil, b), wide(11.5, 13.8125, 14.6171875, 17.4423828), 0, 1e-7)
			testkit.AllNear(t, given.Forecast(nil, 1), wide(19.0993652), 0, 1e-7)
			testkit.AllNear(t, (&kernels.Holt{Alpha: 0.5, Beta: 0.25}).Smooth(nil, b), wide(12, 15, 16, 18.75), 0, 0)

			line := laidOut([]float32{0, 1, 2, 3, 4, 5, 6, 7, 8}, 0, dim)
			gap := line.Masked(kernels.MaskOf([]int8{1, 1, 1, 0, 0, 0, 0, 1, 1}))
			testkit.AllNear(t, (&kernels.Holt{Alpha: 0.5, Beta: 0.25}).Smooth(nil, gap), line.Data, 0, 0)
		}
	})
}

func TestInitRecoversLineAndSeason(t *testing.T) {
	season, keep := []float64{3, -1, 0, -2}, []int{1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	x := make([]float32, 2*10*2)
	for i := range 10 {
		x[2*i] = float32(20 + 0.5*float64(i+1) + season[i%4])
		x[2*i+1] = -x[2*i]
	}
	b := kernels.Sequences(x, 2, 10, 2).Masked(kernels.MaskOf(keep))
	h := kernels.HoltWinters{Alpha: 0.3, Beta: 0.1, Gamma: 0.2, Period: 4, Phase: 3}
	h.Init(b)
	testkit.AllNear(t, slices.Concat(h.Level, h.Trend), []float64{20, -20, 0, 0, 0.5, -0.5, 0, 0}, 1e-12, 0)
	testkit.AllNear(t, h.Predict(nil, b), x, 1e-6, 0)
	if !slices.Equal(h.Pending, []int{0, 1}) {
		t.Errorf("Pending is %v, want only the item that keeps nothing to wait", h.Pending)
	}

	scaled := kernels.HoltWinters{Period: 2, Multiplicative: true}
	scaled.Init(kernels.Vector([]float32{5, 15, 5, 15}))
	testkit.AllNear(t, slices.Concat(scaled.Level, scaled.Trend, scaled.Season), []float64{10, 0, 0.5, 1.5}, 1e-12, 0)
}

func TestSmoothersRefuseWhatDoesNotFit(t *testing.T) {
	f := func(n int) []float64 { return make([]float64, n) }
	shared := f(2)
	for want, s := range map[string]smoother{
		"kernels.EMAStream.Smooth: Decay is 1, want it in [0, 1)":  &kernels.EMAStream{Decay: 1},
		"kernels.EMAStream.Smooth: Start is -1":                    &kernels.EMAStream{Start: -1},
		"the batch's Count is 1, want the state's Count = 2":       &kernels.EMAStream{Count: 2},
		"len(Average) is 3, want Count×Dim = 2":                    &kernels.EMAStream{Average: f(3)},
		"len(Weight) is 2, want Count = 1":                         &kernels.EMAStream{Average: f(2), Weight: f(2)},
		"Weight[0] is NaN":                                         &kernels.EMAStream{Average: f(2), Weight: []float64{math.NaN()}},
		"kernels.Holt.Smooth: Alpha is 1.5, want it in [0, 1]":     &kernels.Holt{Alpha: 1.5},
		"generic.Holt.Smooth: Beta is NaN":                         &generic.Holt[float32]{Beta: math.NaN()},
		"the batch's Dim is 2, want the state's Dim = 3":           &kernels.Holt{Dim: 3},
		"len(Trend) is 0, want Count×Dim = 2":                      &kernels.Holt{Level: f(2)},
		"Trend overlaps Level":                                     &kernels.Holt{Level: shared, Trend: shared},
		"Pending[0] is 3, want 0 to 2":                             &kernels.Holt{Level: f(2), Trend: f(2), Pending: []int{3}, Gap: []int{0}},
		"len(Gap) is 0, want Count = 1":                            &kernels.Holt{Level: f(2), Trend: f(2), Pending: []int{1}},
		"kernels.HoltWinters.Smooth: Period is 0, want at least 1": &kernels.HoltWinters{},
		"Gamma is -1":                                                 &kernels.HoltWinters{Gamma: -1, Period: 2},
		"Phase is 2, outside Period = 2":                              &kernels.HoltWinters{Period: 2, Phase: 2},
		"Count×Period×Dim overflows":                                  &kernels.HoltWinters{Period: math.MaxInt},
		"len(Season) is 4, want Count×Period×Dim = 6":                 &kernels.HoltWinters{Period: 3, Level: f(2), Trend: f(2), Season: f(4)},
		"kernels.HoltWinters.Smooth: len(Level) is 0, want Count×Dim": &kernels.HoltWinters{Period: 2, Season: f(4)},
	} {
		before, dst := gobOf(t, s), make([]float32, 4)
		testkit.Panics(t, want, func() { s.Smooth(dst, kernels.Sequences([]float32{1, 2, 3, 4}, 1, 2, 2)) })
		if !bytes.Equal(gobOf(t, s), before) || slices.Max(dst) != 0 {
			t.Errorf("%s: something was written", want)
		}
	}
	testkit.Panics(t, "kernels.Holt.Forecast: steps is -1", func() { (&kernels.Holt{Level: f(1), Trend: f(1)}).Forecast(nil, -1) })
	testkit.Panics(t, "kernels.Holt.Forecast: there is no state yet", func() { new(kernels.Holt).Forecast(nil, 1) })
	testkit.Panics(t, "generic.HoltWinters.Forecast: there is no state yet", func() { (&generic.HoltWinters[float64]{Period: 2}).Forecast(nil, 1) })
	testkit.Panics(t, "kernels.Holt.Forecast: len(Level) is 2, want Count×Dim = 0", func() { (&kernels.Holt{Level: f(2), Trend: f(2)}).Forecast(nil, 1) })
	testkit.Panics(t, "kernels.HoltWinters.Init: Len is 5, want at least two periods of Period = 3", func() {
		(&kernels.HoltWinters{Period: 3}).Init(kernels.Vector(make([]float32, 5)))
	})
	testkit.Panics(t, "generic.EMAStream.Smooth: dst overlaps Average", func() {
		(&generic.EMAStream[float64]{Average: shared[:1]}).Smooth(shared, generic.Vector(f(2)))
	})
}
