package f64_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

func vector(x ...float64) f64.Batch { return f64.Vector(x) }

func variance(b f64.Batch, weights []float64, correction float64) []float64 {
	spread := make([]float64, b.Count*b.Dim)
	f64.MeanVariance(nil, spread, b, weights, correction)
	return spread
}

func stdDev(b f64.Batch, weights []float64, correction float64) []float64 {
	spread := make([]float64, b.Count*b.Dim)
	f64.MeanStdDev(nil, spread, b, weights, correction)
	return spread
}

func TestPoolingAtTheEndsOfTheRange(t *testing.T) {
	type v = []float64
	const top = math.MaxFloat64
	inf, nan := math.Inf(1), math.NaN()
	testkit.OnEveryPath(t, func(t *testing.T) {
		combined := v{0}
		f64.InverseVarianceMean(nil, combined, vector(1), v{top})
		for _, c := range []struct {
			name string
			got  v
			want float64
		}{
			{"a sum that overflows on the way", f64.Sum(nil, vector(top, top, -top, -top, top)), top},
			{"a mean of the largest", f64.WeightedMean(nil, vector(top, top, top), v{0.1, 0.3, 0.2}), top},
			{"weights whose total overflows", f64.WeightedMean(nil, vector(1, 5), v{1.5e308, 0.5e308}), 2},
			{"products that underflow", f64.WeightedMean(nil, vector(1e-200, 3e-200), v{1e-200, 1e-200}), 2e-200},
			{"weights that cancel", f64.WeightedMean(nil, vector(0, 3, 0), v{1e20, 0.1, -1e20}), 3},
			{"weights that cancel to 0", f64.WeightedMean(nil, vector(1, nan, 3, 4), v{1e20, 0.1, -1e20, -0.1}), 0},
			{"a NaN without weight", f64.WeightedMean(nil, vector(1, nan, 3), v{1, 0, 1}), 2},
			{"an infinity with a faint weight", f64.SoftmaxPool(nil, vector(1, inf), v{0, -1e9}, 1), inf},
			{"an infinity that is beaten", f64.SoftmaxPool(nil, vector(1, inf), v{0, -1e9}, 0), 1},
			{"a gap that overflows", f64.SoftmaxMean(nil, vector(top, -top, top, top), inf), top / 2},
			{"the least temperature", f64.SoftArgmax(nil, vector(0, 5e-324), 5e-324), math.E / (1 + math.E)},
			{"a logarithm times the greatest temperature", f64.LogSumExp(nil, vector(-top, -top, -top, -top), top), top * (math.Ln2*2 - 1)},
			{"a deviation whose square overflows", stdDev(vector(-top, top), nil, 0), top},
			{"a deviation whose square underflows", stdDev(vector(1e-300, 3e-300), nil, 0), 1e-300},
			{"a deviation that only its correction makes large", stdDev(vector(0, 1e220), v{1, 1e-250}, 1), 1e220 / math.Sqrt2},
			{"a weight that dominates", variance(vector(1, 3), v{1, 1e-200}, 1), 2},
			{"a faint weight on a huge deviation", variance(vector(0, 1e300), v{1e200, 1e-300}, 0), 1e100},
			{"a faint weight under a correction", variance(vector(1, 3), v{1e300, 1e-300}, 1), 2},
			{"a faint weight in the mean beside a variance", f64.MeanVariance(nil, nil, vector(0, 1e300), v{1e200, 1e-300}, 0), 1e-200},
			{"a faint precision", f64.InverseVarianceMean(nil, nil, vector(0, 1e300), v{1e-200, 1e300}), 1e-200},
			{"a faint precision in two channels", f64.InverseVarianceMean(nil, nil, f64.Sequences(v{0, 0, 1e300, 0}, 1, 2, 2), v{1e-200, 1e300}), 1e-200},
			{"a pivot with a faint weight", f64.WeightedPowerMean(nil, vector(1, 1e300), v{1e200, 1e-300}, 2), 1e50},
			{"powers that underflow beside it", f64.WeightedPowerMean(nil, vector(3, 1e150), v{1e300, 1e-300}, 2.5), 3},
			{"a zero whose share is as small as p", f64.WeightedPowerMean(nil, vector(5, 0), v{1, 2e-300}, 1e-300), 5 * math.Exp(-2)},
			{"an infinity whose share is", f64.WeightedPowerMean(nil, vector(5, inf), v{1, 2e-300}, -1e-300), 5 * math.Exp(2)},
			{"a faint infinity in a geometric mean", f64.WeightedPowerMean(nil, vector(2, inf), v{1e300, 1e-300}, 0), inf},
			{"an infinity that outweighs the rest of one", f64.WeightedPowerMean(nil, vector(2, inf), v{1e-300, 1e300}, 0), inf},
			{"the greatest variance", combined, top},
			{"a geometric mean over the whole range", f64.PowerMean(nil, vector(0x1p-1074, 0x1p1020), 0), 0x1p-27},
			{"an infinity in a geometric mean", f64.WeightedPowerMean(nil, vector(2, inf), v{1, 1e-290}, 0), inf},
			{"a harmonic mean past the range", f64.PowerMean(nil, vector(1.7e308, inf), -1), inf},
			{"a Lehmer mean with two pivots", f64.LehmerMean(nil, vector(1e-300, 1e300), 0.5), 1},
		} {
			if !testkit.Near(c.got[0], c.want, 2e-12*math.Abs(c.want)) {
				t.Errorf("%s: got %v, want %v", c.name, c.got[0], c.want)
			}
		}
	})
}

func TestLimitsOfPowerMeansAreExact(t *testing.T) {
	inf := math.Inf(1)
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 3, 40} {
			pair := func(x, y float32) kernels.Batch {
				return kernels.Sequences(append(slices.Repeat([]float32{x}, dim), slices.Repeat([]float32{y}, dim)...), 1, 2, dim)
			}
			testkit.AllNear(t, kernels.PowerMean(nil, pair(3e38, float32(inf)), -1), slices.Repeat([]float64{inf}, dim), 0, 0)
			testkit.AllNear(t, kernels.LehmerMean(nil, pair(3.765625, 1), inf), slices.Repeat([]float64{3.765625}, dim), 0, 0)
			testkit.AllNear(t, kernels.LehmerMean(nil, pair(3.765625, 7), -inf), slices.Repeat([]float64{3.765625}, dim), 0, 0)
		}
		testkit.AllNear(t, f64.LehmerMean(nil, vector(3.765625, 1), inf), []float64{3.765625}, 0, 0)
	})
}

// The values are whole numbers, so their exact moments are known.
func TestLargeMeanTakesNoDigitsFromTheSpread(t *testing.T) {
	const n, large = 300_000, 1e12
	for _, first := range []float64{0, 3000} { // the second lies far out
		x, sum, squares := make([]float64, n), 0.0, 0.0
		for i := range x {
			offset := float64(i%3 - 1)
			if i == 0 {
				offset = first
			}
			x[i], sum, squares = large+offset, sum+offset, squares+offset*offset
		}
		testkit.OnEveryPath(t, func(t *testing.T) {
			testkit.AllNear(t, variance(f64.Vector(x), nil, 0), []float64{(n*squares - sum*sum) / (n * n)}, 0, 1e-13)
			testkit.AllNear(t, f64.Mean(nil, f64.Vector(x)), []float64{large + sum/n}, 0, 1e-14)
		})
	}
}

// A root magnifies the error of its sum most where p is near 0 and the values are far from the pivot.
func TestPowerMeanNearZeroOfALongItem(t *testing.T) {
	const n = 200_000
	for _, dim := range []int{1, 3} {
		x := slices.Repeat([]float64{1e-300}, n*dim)
		copy(x, slices.Repeat([]float64{1e300}, dim))
		want := slices.Repeat([]float64{1e-300 * math.Pow(10, 600.0/n)}, dim)
		testkit.OnEveryPath(t, func(t *testing.T) {
			for _, p := range []float64{0, 1e-30, -1e-30} {
				testkit.AllNear(t, f64.PowerMean(nil, f64.Sequences(x, 1, n, dim), p), want, 0, 2e-12)
			}
		})
	}
}

// pooledEveryWay has the results of each kind of pooling, on the current path.
func pooledEveryWay(b f64.Batch, weights, signed, perValue []float64) map[string][]float64 {
	return map[string][]float64{
		"Mean":                f64.Mean(nil, b),
		"WeightedMean":        f64.WeightedMean(nil, b, signed),
		"PositionMean":        f64.PositionMean(nil, b),
		"Max":                 f64.Max(nil, b),
		"Min":                 f64.Min(nil, b),
		"MeanVariance":        variance(b, weights, 1),
		"WeightedPowerMean":   f64.WeightedPowerMean(nil, b, weights, 2.5),
		"LehmerMean":          f64.LehmerMean(nil, b, 3),
		"SoftmaxPool":         f64.SoftmaxPool(nil, b, signed, 1),
		"SoftArgmax":          f64.SoftArgmax(nil, b, 1),
		"Softmax":             f64.Softmax(nil, b, 1),
		"InverseVarianceMean": f64.InverseVarianceMean(nil, nil, b, perValue),
	}
}

func TestLongItemsWithHolesAgreeOnEveryPathAndThreadCount(t *testing.T) {
	defer kernels.SetThreads(kernels.SetThreads(1))
	for _, shape := range [][2]int{{600_001, 1}, {70_001, 3}, {700, 530}} {
		length, dim := shape[0], shape[1]
		random := rand.New(rand.NewPCG(1, 2))
		draw := func(n int, least float64) []float64 {
			x := make([]float64, n)
			for i := range x {
				x[i] = least + random.Float64()
			}
			return x
		}
		keep := make([]bool, length)
		for i := range keep { // with a gap of several blocks
			keep[i] = random.IntN(10) > 0 && (i < length/4 || i > length/3)
		}
		b := f64.Sequences(draw(length*dim, 1), 1, length, dim).Masked(f64.MaskOf(keep))
		weights, signed, perValue := draw(length, 0), draw(length, -0.49), draw(length*dim, 1)
		testkit.UsePath(t, "generic")
		reference := pooledEveryWay(b, weights, signed, perValue)
		var first map[string][]float64
		for _, path := range slices.DeleteFunc(kernels.Paths(), func(path string) bool { return path == "generic" }) {
			for _, threads := range []int{1, 5} {
				t.Run(fmt.Sprint(length, "×", dim, " ", path, " ", threads), func(t *testing.T) {
					testkit.UsePath(t, path)
					kernels.SetThreads(threads)
					results := pooledEveryWay(b, weights, signed, perValue)
					if first == nil {
						first = results
					}
					for name, got := range results {
						if !slices.Equal(got, first[name]) {
							t.Errorf("%s has other bits than on the first path", name)
						}
						testkit.AllNear(t, got, reference[name], 0, 2e-12)
					}
				})
			}
		}
	}
}
