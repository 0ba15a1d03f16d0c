package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// A windowFunc is any of the six statistics of a moving window, with the arguments of WeightedSMA.
type windowFunc[F generic.Float] func(dst []F, b generic.Batch[F], weights []F, window int) []F

func unweighted[F generic.Float](f func([]F, generic.Batch[F], int) []F) windowFunc[F] {
	return func(dst []F, b generic.Batch[F], _ []F, window int) []F { return f(dst, b, window) }
}

// deviationOf gives the second output of SMAStdDev.
func deviationOf[F generic.Float](f func(dst, stdDev []F, b generic.Batch[F], window int, correction float64) []F, correction float64) windowFunc[F] {
	return func(dst []F, b generic.Batch[F], _ []F, window int) []F {
		stdDev := make([]F, b.Count*b.Len*b.Dim)
		f(dst, stdDev, b, window, correction)
		return stdDev
	}
}

type windowStatistic struct {
	name  string
	in32  windowFunc[float32]
	in64  windowFunc[float64]
	bound float64 // in float32
	want  func(a oracle.Arithmetic, x, w []float64) oracle.Expectation
}

var windowStatistics = []windowStatistic{
	{"SMA", unweighted(kernels.SMA), unweighted(f64.SMA), oracle.Averaged,
		func(a oracle.Arithmetic, x, _ []float64) oracle.Expectation { return a.WeightedMean(x, nil) }},
	{"WMA", unweighted(kernels.WMA), unweighted(f64.WMA), oracle.Averaged,
		func(a oracle.Arithmetic, x, _ []float64) oracle.Expectation { return a.PositionMean(x) }},
	{"SMAStdDev", deviationOf(kernels.SMAStdDev, 1), deviationOf(f64.SMAStdDev, 1), oracle.Modelled,
		func(a oracle.Arithmetic, x, _ []float64) oracle.Expectation { return a.StdDev(x, nil, 1) }},
	{"WeightedSMA", kernels.WeightedSMA, f64.WeightedSMA, oracle.Averaged, oracle.Arithmetic.WeightedWindow},
	{"MovingMax", unweighted(kernels.MovingMax), unweighted(f64.MovingMax), 0,
		func(_ oracle.Arithmetic, x, _ []float64) oracle.Expectation { return oracle.Max(x) }},
	{"MovingMin", unweighted(kernels.MovingMin), unweighted(f64.MovingMin), 0,
		func(_ oracle.Arithmetic, x, _ []float64) oracle.Expectation { return oracle.Min(x) }},
}

// windowLayouts are the Count and Dim in which a series is repeated: alone, in rows, in a few channels and in many.
var windowLayouts = [][2]int{{1, 1}, {9, 1}, {2, 3}, {1, 43}}

// inLayout runs f on copies of a series, in place, and returns the outputs of the last copy.
func inLayout[F generic.Float](f windowFunc[F], x, weights []float64, layout [2]int, window int) []float64 {
	count, dim := layout[0], layout[1]
	data, w := make([]F, count*len(x)*dim), make([]F, count*len(x))
	for i := range data {
		data[i], w[i/dim] = F(x[i/dim%len(x)]), F(weights[i/dim%len(x)])
	}
	all, y := f(data, generic.Sequences(data, count, len(x), dim), w, window), make([]float64, len(x))
	for step := range y {
		y[step] = float64(all[len(all)-1-(len(x)-1-step)*dim])
	}
	return y
}

func (s windowStatistic) run(in64 bool, x, weights []float64, layout [2]int, window int) []float64 {
	if in64 {
		return inLayout(s.in64, x, weights, layout, window)
	}
	return inLayout(s.in32, x, weights, layout, window)
}

// requireBound holds some steps of a statistic to the oracle, on every path.
func (s windowStatistic) requireBound(t *testing.T, in64 bool, x, weights []float64, layouts [][2]int, window int, steps []int) {
	t.Helper()
	a, bound := oracle.Arithmetic{Big: in64, Float64: in64}, s.bound
	if in64 {
		bound /= 1e6
	}
	want := make([]oracle.Expectation, len(steps))
	for i, step := range steps {
		oldest := step - min(step, window-1)
		want[i] = s.want(a, x[oldest:step+1], weights[oldest:step+1])
	}
	for _, path := range kernels.Paths() {
		testkit.UsePath(t, path)
		for _, layout := range layouts {
			y := s.run(in64, x, weights, layout, window)
			for i, step := range steps {
				if a.ErrorOf(want[i], y[step], nil, bound) > bound {
					t.Fatalf("%s on %s, Count and Dim %v, window %d: step %d is %v, want %v", s.name, path, layout, window, step, y[step], want[i].Want)
				}
			}
		}
	}
}

// hardSeries change prices near 60,000 that move by cents, and their volumes. Something happens at step event.
// huge is the largest float of the type, and tiny is near the smallest.
func hardSeries(event int, huge, tiny float64) map[string]func(step int, x, w *float64) {
	tick := func(bad float64) func(int, *float64, *float64) {
		return func(step int, x, _ *float64) {
			if step == event {
				*x = bad
			}
		}
	}
	return map[string]func(step int, x, w *float64){
		"prices":        func(int, *float64, *float64) {},
		"a larger mean": func(_ int, x, _ *float64) { *x += 1e12 },
		"1e30":          tick(1e30),
		"NaN":           tick(math.NaN()),
		"-Inf":          tick(math.Inf(-1)),
		"the largest":   tick(huge),
		"all huge":      func(step int, x, _ *float64) { *x = huge * (1 - float64(step%7/6)*0x1p-53) },
		"huge swings":   func(_ int, x, w *float64) { *x, *w = huge*math.Sin(1e3**x), huge/2**w },
		"all tiny":      func(_ int, x, w *float64) { *x, *w = tiny**x, tiny**w },
		"large":         func(_ int, x, w *float64) { *x, *w = *x*math.Pow(huge, 0.66), *w*math.Pow(huge, 0.24) },
		"small":         func(_ int, x, w *float64) { *x, *w = *x*math.Pow(tiny, 0.7), *w*math.Pow(tiny, 0.24) },
		"flat after wild": func(step int, x, _ *float64) {
			if *x = 1e20 * math.Sin(1e3**x); step > event {
				*x = 0.1
			}
		},
		"no trades": func(step int, x, w *float64) {
			if step%3 == 0 || event < step && step < event+300 {
				*x, *w = math.NaN(), 0
			}
		},
	}
}

func TestWindowsKeepTheirBoundsOnHardSeries(t *testing.T) {
	const length, event = 1100, 256
	for _, in64 := range []bool{false, true} {
		huge, tiny, round := math.MaxFloat32, 1e-37, func(x float64) float64 { return float64(float32(x)) }
		if in64 {
			huge, tiny, round = math.MaxFloat64, 1e-305, func(x float64) float64 { return x }
		}
		for name, change := range hardSeries(event, huge, tiny) {
			random := rand.New(rand.NewPCG(1, 2))
			x, weights := make([]float64, length), make([]float64, length)
			for step := range x {
				x[step], weights[step] = 60000+float64(random.IntN(9))/100, 0.5+random.Float64()
				change(step, &x[step], &weights[step])
				x[step], weights[step] = round(x[step]), round(weights[step])
			}
			t.Run(fmt.Sprint(name, ", float64 ", in64), func(t *testing.T) {
				for _, window := range []int{1, 5, event, 701, length + 1} {
					steps := []int{0, 1, event - 1, event, event + window - 1, event + window, event + window + 1, length - 1}
					steps = slices.DeleteFunc(steps, func(step int) bool { return step >= length })
					for _, s := range windowStatistics {
						s.requireBound(t, in64, x, weights, windowLayouts, window, steps)
					}
				}
			})
		}
	}
}

// The rounding errors of a value that is added again and again all lean one way.
func TestLongWindowsKeepTheirBounds(t *testing.T) {
	const window = 300 * moving.Chain
	x := slices.Repeat([]float64{0.1}, 2*window)
	x[window] = 0.7 // where a block starts, and so its origin
	for _, s := range windowStatistics[:4] {
		s.requireBound(t, true, x, x, windowLayouts[:1], window, []int{window + 1, len(x) - 1})
	}
}

// Each flat stretch is just one window long, and they start at every place in a block.
func TestLoneFlatWindowsAreExactInFloat64(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, window := range []int{2, 3, 6, 7, 49, 256, 257, 600} {
		var x []float64
		for range min(window, 50) {
			x = append(x, slices.Repeat([]float64{random.Float64()}, window)...)
			for range 1 + window/50 {
				x = append(x, 1e3*random.Float64())
			}
		}
		for _, path := range kernels.Paths() {
			testkit.UsePath(t, path)
			for _, layout := range [][2]int{{1, 1}, {1, 17}} {
				run := func(statistic int) []float64 { return windowStatistics[statistic].run(true, x, x, layout, window) }
				sma, wma, deviation := run(0), run(1), run(2)
				for step := window - 1; step < len(x); step += window + 1 + window/50 {
					if sma[step] != x[step] || wma[step] != x[step] || deviation[step] != 0 {
						t.Fatalf("on %s, Count and Dim %v, window %d: step %d has means %v and %v of %v, and deviation %v",
							path, layout, window, step, sma[step], wma[step], x[step], deviation[step])
					}
				}
			}
		}
	}
}

// Outputs that replace their values cannot be worked out again after two of those have overflowed.
func TestOverflowInOneChannelInPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	testkit.OnEveryPath(t, func(t *testing.T) {
		for range 60 {
			const length = 700
			layout, window := windowLayouts[random.IntN(len(windowLayouts))], 2+random.IntN(400)
			count, dim := layout[0], layout[1]
			x := make([]float64, count*length*dim)
			for i := range x {
				x[i] = random.Float64()
			}
			at := (random.IntN(count)*length+random.IntN(length-1))*dim + random.IntN(dim)
			x[at], x[at+dim] = math.MaxFloat64, math.MaxFloat64
			b := f64.Sequences(x, count, length, dim)
			apart := f64.SMA(nil, b, window)
			if !slices.Equal(f64.SMA(x, b, window), apart) || math.IsInf(slices.Max(apart), 0) {
				t.Fatalf("Count and Dim %v, window %d: the largest float64 at %d overflows, or gives other outputs in place", layout, window, at)
			}
		}
	})
}

// The engine reads a series where it lies or from a copy, depending on its length, its neighbours and where the outputs go.
func TestWindowsHaveTheSameBitsInEveryLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, path := range slices.DeleteFunc(kernels.Paths(), func(path string) bool { return path == "generic" }) {
		testkit.UsePath(t, path)
		for turn := range 240 {
			s, window := windowStatistics[turn%len(windowStatistics)], 1+random.IntN(2<<random.IntN(10))
			x := make([]float64, 1+random.IntN(30*min(window, 200)))
			weights := make([]float64, len(x))
			for step := range x {
				x[step], weights[step] = random.NormFloat64(), random.Float64()
			}
			alone := s.in64(nil, f64.Sequences(x, 1, len(x), 1), weights, window)
			layout := [][2]int{{1, 1}, {17, 1}, {3, 2}, {2, 6}, {2, 19}}[random.IntN(5)]
			if !slices.EqualFunc(s.run(true, x, weights, layout, window), alone, sameOrBothNaN) {
				t.Fatalf("%s on %s, window %d of %d steps: Count and Dim %v in place differ from a lone series", s.name, path, window, len(x), layout)
			}
		}
	}
}

func sameOrBothNaN(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }

// The squares of these values overflow or underflow. A neighbouring channel of quite another size must not matter.
func TestMovingDeviationsScaleWithTheirValues(t *testing.T) {
	const length, window = 900, 40
	random := rand.New(rand.NewPCG(9, 10))
	x, deviations := make([]float64, length), deviationOf(f64.SMAStdDev, 0)
	for step := range x {
		x[step] = random.NormFloat64()
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		want := deviations(nil, f64.Sequences(x, 1, length, 1), nil, window)
		for _, exponents := range [][]int{{1021}, {-900}, {700, 500}, {900, 0, -900}} {
			var data, scaledWant []float64
			for step := range x {
				for _, e := range exponents {
					data, scaledWant = append(data, math.Ldexp(x[step], e)), append(scaledWant, math.Ldexp(want[step], e))
				}
			}
			testkit.AllNear(t, deviations(nil, f64.Sequences(data, 1, length, len(exponents)), nil, window), scaledWant, 0, oracle.Modelled/1e6)
		}
	})
}

func TestWindowsOfMinusZeroKeepItsSign(t *testing.T) {
	x, weights := slices.Repeat([]float64{math.Copysign(0, -1)}, 700), make([]float64, 700)
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, s := range windowStatistics[:2] {
			for turn, window := range []int{3, 100, 300, 3, 100, 300} {
				if y := s.run(turn < 3, x, weights, windowLayouts[0], window); slices.ContainsFunc(y, func(v float64) bool { return v != 0 || !math.Signbit(v) }) {
					t.Errorf("%s, float64 %v, window %d gives %v", s.name, turn < 3, window, y)
				}
			}
		}
	})
}

func TestBadTickChangesNoBitOutsideItsWindows(t *testing.T) {
	const length, event = 1500, 600
	random := rand.New(rand.NewPCG(3, 4))
	x, weights := make([]float64, length), make([]float64, length)
	for step := range x {
		x[step], weights[step] = random.NormFloat64(), random.Float64()
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, s := range windowStatistics {
			for turn, window := range []int{3, 20, 100, 300, 3, 20, 100, 300} {
				in64, layout := turn < 4, windowLayouts[random.IntN(len(windowLayouts))]
				clean := s.run(in64, x, weights, layout, window)
				for _, bad := range []float64{1e30, math.NaN(), math.MaxFloat64, 1e-300} {
					spoilt := slices.Clone(x)
					spoilt[event] = bad
					y := s.run(in64, spoilt, weights, layout, window)
					if !slices.Equal(y[1:event], clean[1:event]) || !slices.Equal(y[event+window:], clean[event+window:]) {
						t.Errorf("%s, float64 %v, Count and Dim %v, window %d: %v leaves a trace", s.name, in64, layout, window, bad)
					}
				}
			}
		}
	})
}

func TestWindowsWithSecondArgumentsAreSMA(t *testing.T) {
	x := make([]float32, 900)
	for i := range x {
		x[i] = float32(math.Sin(float64(i)))
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, window := range []int{4, 30, 500} {
			b := kernels.Vector(x)
			want := kernels.SMA(nil, b, window)
			testkit.AllNear(t, kernels.SMAStdDev(nil, make([]float32, len(x)), b, window, 0), want, 0, 0)
			testkit.AllNear(t, kernels.SMAStdDev(nil, nil, b, window, 0), want, 0, 0)
			testkit.AllNear(t, kernels.WeightedSMA(nil, b, nil, window), want, 0, 0)
		}
	})
}

func TestWindowsRefuseBadArgumentsBeforeWriting(t *testing.T) {
	x, dst, other := []float32{1, 2, 3}, make([]float32, 3), make([]float32, 3)
	b := kernels.Vector(x)
	for want, call := range map[string]func(){
		"kernels.SMAStdDev: window is 0":         func() { kernels.SMAStdDev(dst, other, b, 0, 1) },
		"kernels.SMAStdDev: correction is -1":    func() { kernels.SMAStdDev(dst, other, b, 2, -1) },
		"kernels.SMAStdDev: len(stdDev) is 2":    func() { kernels.SMAStdDev(dst, other[:2], b, 2, 1) },
		"kernels.SMAStdDev: stdDev overlaps dst": func() { kernels.SMAStdDev(dst, dst, b, 2, 1) },
		"stdDev overlaps Data":                   func() { kernels.SMAStdDev(dst, x, b, 2, 1) },
		"kernels.WeightedSMA: len(weights) is 2": func() { kernels.WeightedSMA(dst, b, x[:2], 2) },
		"dst overlaps weights":                   func() { kernels.WeightedSMA(dst, b, dst, 2) },
		"generic.WeightedSMA: window is 0":       func() { generic.WeightedSMA(dst, b, nil, 0) },
		"kernels.MovingMax: window is -1":        func() { kernels.MovingMax(dst, b, -1) },
		"f64.MovingMin: window is 0":             func() { f64.MovingMin(nil, f64.Vector([]float64{1}), 0) },
	} {
		testkit.Panics(t, want, call)
		testkit.AllNear(t, slices.Concat(x, dst, other), []float32{1, 2, 3, 0, 0, 0, 0, 0, 0}, 0, 0)
	}
}
