package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// inEveryLayout passes a series and its weights to check as each channel of each item of batches of several shapes.
func inEveryLayout(t *testing.T, x, weights []float32, check func(t *testing.T, b kernels.Batch, weights []float32)) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, shape := range [][2]int{{1, 1}, {19, 1}, {1, 3}, {13, 2}, {1, 83}} {
			count, dim := shape[0], shape[1]
			if count*len(x)*dim > 280_000 {
				continue
			}
			var item, all []float32
			for _, v := range x {
				item = append(item, tensorOf(dim, v)...)
			}
			if weights != nil {
				all = slices.Repeat(weights, count)
			}
			check(t, kernels.Sequences(slices.Repeat(item, count), count, len(x), dim), all)
		}
	})
}

func requireAll(t *testing.T, got []float32, want, bound float64) {
	t.Helper()
	testkit.AllNear(t, got, slices.Repeat([]float64{want}, len(got)), bound, 0)
}

func TestVarianceOfKnownCases(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	for name, c := range map[string]struct {
		x, weights                 []float32
		correction, mean, variance float64
	}{
		"a large mean":          {[]float32{1000001, 1000002, 1000004}, nil, 1, 1000002.3333, 7.0 / 3},
		"weights":               {[]float32{1, 2, 6}, []float32{1, 1, 2}, 1, 3.75, 8.3},
		"one weight dominates":  {[]float32{1, 3}, []float32{1e30, 1e-30}, 1, 1, 2},
		"nothing":               {[]float32{nan}, []float32{0}, 1, 0, 0},
		"one value":             {[]float32{5}, nil, 0, 5, 0},
		"no divisor":            {[]float32{5, nan}, []float32{0.3, 0}, 1, 5, math.NaN()},
		"a divisor of just 0":   {[]float32{1, 2, 3}, []float32{0.1, 0.1, 0.1}, 3, 2, math.NaN()},
		"a negative divisor":    {[]float32{1, 2}, nil, 2.5, 1.5, math.NaN()},
		"a negative weight":     {[]float32{1, 2, 3}, []float32{1, -1e-30, 1}, 0, math.NaN(), math.NaN()},
		"an infinite weight":    {[]float32{1, 2}, []float32{inf, 1}, 0, math.NaN(), math.NaN()},
		"an infinite value":     {[]float32{-inf, 2}, nil, 0, math.Inf(-1), math.NaN()},
		"too large for float32": {[]float32{-3e38, 3e38}, nil, 0, 0, math.Inf(1)},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryLayout(t, c.x, c.weights, func(t *testing.T, b kernels.Batch, weights []float32) {
				var a kernels.MeanAccumulator
				a.Add(b, weights)
				variance := make([]float32, b.Count*b.Dim)
				requireAll(t, append(kernels.MeanVariance(nil, variance, b, weights, c.correction), a.Mean(nil)...), c.mean, 2e-6*c.mean)
				requireAll(t, append(variance, a.Variance(nil, c.correction)...), c.variance, 1e-5*c.variance)
			})
		})
	}
}

func TestSpreadWhereItIsHard(t *testing.T) {
	noise := randomTensor(1, 90_001)
	lengths := []int{2, 49, 700, len(noise)} // in three channels, the last is too long to stay in cache
	if testing.Short() {
		lengths = lengths[:3]
	}
	ulp := func(i int) float32 { return 1 + float32(i%2)*0x1p-23 }
	firstIs := func(first float32, rest func(i int) float32) func(i int) float32 {
		return func(i int) float32 { return [2]float32{first, rest(i)}[min(i, 1)] }
	}
	one := func(int) float32 { return 1 }
	for name, c := range map[string]struct{ x, weight func(i int) float32 }{
		"a mean of 100 spreads":       {func(i int) float32 { return 100 + noise[i] }, nil},
		"a mean of 4,000 spreads":     {func(i int) float32 { return 4000 + noise[i] }, nil},
		"a mean of a million spreads": {func(i int) float32 { return 1e6 + noise[i] }, ulp},
		"one ulp apart":               {ulp, nil},
		"one value an ulp apart":      {firstIs(1+0x1p-23, one), nil},
		"equal values":                {func(int) float32 { return 1.7 }, func(i int) float32 { return noise[i] * noise[i] }},
		"a ramp":                      {func(i int) float32 { return 1e7 + float32(i) }, nil},
		"an outlier first":            {firstIs(1e9, ulp), nil},
		"an outlier of weight 0":      {firstIs(1e30, ulp), firstIs(0, one)},
		"a nearly weightless outlier": {firstIs(1e9, ulp), firstIs(1e-32, one)},
		"only that outlier differs":   {firstIs(3, func(int) float32 { return 1.7 }), firstIs(1e-30, ulp)},
		"weights of any magnitude":    {func(i int) float32 { return 1e4 + noise[i] }, func(i int) float32 { return float32(math.Ldexp(1.3, i*37%270-145)) }},
		"huge values":                 {func(i int) float32 { return 5e37 * noise[i] }, nil},
		"near the largest":            {func(i int) float32 { return math.MaxFloat32 / ulp(i) }, func(int) float32 { return math.MaxFloat32 }},
		"tiny values":                 {func(i int) float32 { return 1e-36 * noise[i] }, func(int) float32 { return 0x1p-149 }},
	} {
		t.Run(name, func(t *testing.T) {
			for _, length := range lengths {
				var x, weights []float32
				var wide []float64
				for i := range length {
					if x = append(x, c.x(i)); c.weight != nil {
						weights, wide = append(weights, c.weight(i)), append(wide, float64(c.weight(i)))
					}
				}
				exact := oracle.Arithmetic{Big: length <= 49}
				mean, want := exact.WeightedMean(widened(x), wide), exact.StdDev(widened(x), wide, 0).Want
				inEveryLayout(t, x, weights, func(t *testing.T, b kernels.Batch, weights []float32) {
					stdDev := make([]float32, b.Count*b.Dim)
					requireAll(t, kernels.MeanStdDev(nil, stdDev, b, weights, 0), mean.Want, 2e-6*mean.Scale)
					requireAll(t, stdDev, want, 5e-6*want)
				})
			}
		})
	}
}

func TestStdDevOfFloat64IsNotLostToItsSquare(t *testing.T) {
	for _, unit := range []float64{1e-300, 1e300} {
		stdDev := []float64{0}
		mean := generic.MeanStdDev(nil, stdDev, generic.Vector([]float64{unit, 2 * unit, 6 * unit}), []float64{unit, unit, 2 * unit}, 1)
		testkit.AllNear(t, append(mean, stdDev...), []float64{3.75 * unit, math.Sqrt(8.3) * unit}, 0, 1e-14)
	}
}

func TestLogSumExpOfKnownCases(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	for _, c := range []struct {
		x                 []float32
		temperature, want float64
	}{
		{[]float32{1000, 1001}, 1, 1001.31326},
		{[]float32{-1000, -inf, -1000}, 2, -1000 + 2*math.Ln2},
		{[]float32{3, 5, 5}, 0, 5},
		{nil, 1, math.Inf(-1)},
		{[]float32{-inf, -inf}, 0, math.Inf(-1)},
		{[]float32{inf, 1, inf}, 1, math.Inf(1)},
		{[]float32{inf, nan}, 1, math.NaN()},
	} {
		inEveryLayout(t, c.x, nil, func(t *testing.T, b kernels.Batch, _ []float32) {
			requireAll(t, kernels.LogSumExp(nil, b, c.temperature), c.want, 2e-6*math.Abs(c.want))
		})
	}
}

func TestSpreadRefusesBadArguments(t *testing.T) {
	b, out := kernels.Rows([]float32{1, 2}, 1), []float32{9, 9}
	testkit.Panics(t, "kernels.MeanVariance: correction is NaN", func() { kernels.MeanVariance(out, nil, b, nil, math.NaN()) })
	testkit.Panics(t, "len(stdDev) is 1, want Count×Dim = 2", func() { kernels.MeanStdDev(out, make([]float32, 1), b, nil, 0) })
	testkit.Panics(t, "variance overlaps dst", func() { kernels.MeanVariance(out, out, b, nil, 0) })
	testkit.Panics(t, "variance overlaps weights", func() { kernels.MeanVariance(nil, out, b, out, 0) })
	testkit.Panics(t, "kernels.LogSumExp: temperature is +Inf", func() { kernels.LogSumExp(out, b, math.Inf(1)) })
	requireSameBits(t, out, []float32{9, 9})
}
