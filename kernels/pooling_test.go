package kernels_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// poolCall names a pooling function, and holds its coefficients.
type poolCall struct {
	Func string
	P    float64 // the power or the temperature
}

// poolAPI holds the pooling functions of one package, so that a test serves both.
type poolAPI[F generic.Float] struct {
	plain           map[string]func([]F, generic.Batch[F]) []F
	withCoefficient map[string]func([]F, generic.Batch[F], float64) []F
	withSide        map[string]func([]F, generic.Batch[F], []F, float64) []F
	withWeightsOut  map[string]func(dst, weights []F, b generic.Batch[F]) []F
	weightedMean    func([]F, generic.Batch[F], []F) []F
	geM             func([]F, generic.Batch[F], float64, float64) []F
	inverseVariance func(dst, variance []F, b generic.Batch[F], variances []F) []F
	meanOf          func([]F, [][]F, []F) []F
	gatherMean      func(dst, table []F, dim int, ids []int, weights []F) []F
	normalize       func(dst, x []F, dim int) []F
}

var kernelsPooling = poolAPI[float32]{
	map[string]func([]float32, kernels.Batch) []float32{
		"Sum": kernels.Sum, "Mean": kernels.Mean, "PositionMean": kernels.PositionMean,
		"Max": kernels.Max, "Min": kernels.Min, "First": kernels.First, "Last": kernels.Last,
	},
	map[string]func([]float32, kernels.Batch, float64) []float32{
		"PowerMean": kernels.PowerMean, "LehmerMean": kernels.LehmerMean,
		"Softmax": kernels.Softmax, "SoftmaxMean": kernels.SoftmaxMean, "SoftArgmax": kernels.SoftArgmax,
	},
	map[string]func([]float32, kernels.Batch, []float32, float64) []float32{
		"WeightedPowerMean": kernels.WeightedPowerMean, "SoftmaxPool": kernels.SoftmaxPool,
	},
	map[string]func(dst, weights []float32, b kernels.Batch) []float32{
		"InverseVariancePool": kernels.InverseVariancePool, "MinErrorPool": kernels.MinErrorPool,
	},
	kernels.WeightedMean, kernels.GeM, kernels.InverseVarianceMean,
	kernels.MeanOf[[]float32], kernels.GatherMean[int], kernels.Normalize,
}

var genericPooling = poolAPI[float64]{
	map[string]func([]float64, generic.Batch[float64]) []float64{
		"Sum": generic.Sum[float64], "Mean": generic.Mean[float64], "PositionMean": generic.PositionMean[float64],
		"Max": generic.Max[float64], "Min": generic.Min[float64], "First": generic.First[float64], "Last": generic.Last[float64],
	},
	map[string]func([]float64, generic.Batch[float64], float64) []float64{
		"PowerMean": generic.PowerMean[float64], "LehmerMean": generic.LehmerMean[float64],
		"Softmax": generic.Softmax[float64], "SoftmaxMean": generic.SoftmaxMean[float64], "SoftArgmax": generic.SoftArgmax[float64],
	},
	map[string]func([]float64, generic.Batch[float64], []float64, float64) []float64{
		"WeightedPowerMean": generic.WeightedPowerMean[float64], "SoftmaxPool": generic.SoftmaxPool[float64],
	},
	map[string]func(dst, weights []float64, b generic.Batch[float64]) []float64{
		"InverseVariancePool": generic.InverseVariancePool[float64], "MinErrorPool": generic.MinErrorPool[float64],
	},
	generic.WeightedMean[float64], generic.GeM[float64], generic.InverseVarianceMean[float64],
	generic.MeanOf[float64, []float64], generic.GatherMean[float64, int], generic.Normalize[float64],
}

// batchPoolers lists the functions that take a batch.
var batchPoolers = []string{
	"Sum", "Mean", "PositionMean", "WeightedMean", "Max", "Min", "First", "Last",
	"PowerMean", "WeightedPowerMean", "GeM", "LehmerMean", "Softmax", "SoftmaxMean", "SoftArgmax", "SoftmaxPool",
	"InverseVarianceMean", "InverseVariancePool", "MinErrorPool",
}

// call runs a function on a batch. side holds the weights, scores or variances, and second is the second output.
func (api *poolAPI[F]) call(c poolCall, dst, second []F, b generic.Batch[F], side []F) []F {
	switch {
	case api.plain[c.Func] != nil:
		return api.plain[c.Func](dst, b)
	case api.withCoefficient[c.Func] != nil:
		return api.withCoefficient[c.Func](dst, b, c.P)
	case api.withSide[c.Func] != nil:
		return api.withSide[c.Func](dst, b, side, c.P)
	case c.Func == "WeightedMean":
		return api.weightedMean(dst, b, side)
	case c.Func == "GeM":
		return api.geM(dst, b, c.P, 1e-6)
	case c.Func == "InverseVarianceMean":
		return api.inverseVariance(dst, second, b, side)
	}
	return api.withWeightsOut[c.Func](dst, second, b)
}

// onBothPackages runs a test on every path of package kernels, and on package generic with float64.
func onBothPackages(t *testing.T, narrow func(*testing.T, *poolAPI[float32]), wide func(*testing.T, *poolAPI[float64])) {
	testkit.OnEveryPath(t, func(t *testing.T) { narrow(t, &kernelsPooling) })
	t.Run("float64", func(t *testing.T) { wide(t, &genericPooling) })
}

func floatsOf[F, From generic.Float](x []From) []F {
	if x == nil {
		return nil
	}
	out := make([]F, len(x))
	for i, v := range x {
		out[i] = F(v)
	}
	return out
}

// column is the values of one channel, with a function's right answer on them.
type column struct {
	why     string
	call    poolCall
	x, side []float64
	keep    string // a 1 or a 0 for each position; empty keeps all
	want    float64
}

// placement says how a column is built into a batch.
type placement struct{ before, repeat, after, dim int }

// placements reach the unrolled bodies, the tails and the later blocks of the loops, along positions and across channels.
var placements = []placement{
	{0, 1, 0, 1}, {0, 7, 0, 1}, {0, 67, 0, 1}, {0, 2500, 0, 1}, {3, 1, 0, 1}, {0, 1, 37, 1}, {4200, 1, 70, 1}, {70, 33, 5, 1},
	{0, 1, 0, 2}, {0, 150, 0, 3}, {2, 1, 3, 5}, {0, 19, 0, 16}, {300, 1, 1, 17}, {1, 9, 0, 70}, {0, 1, 0, 300},
}

// place builds three items whose every channel is the column, between masked NaNs.
func place[F generic.Float](c column, at placement) (b generic.Batch[F], side []F) {
	pad := func(values []float64, with float64) []float64 {
		filler := []float64{with}
		return slices.Repeat(slices.Concat(slices.Repeat(filler, at.before), slices.Repeat(values, at.repeat), slices.Repeat(filler, at.after)), 3)
	}
	b = generic.Batch[F]{Count: 3, Len: at.before + at.repeat*len(c.x) + at.after, Dim: at.dim}
	for _, x := range pad(c.x, math.NaN()) {
		for range at.dim {
			b.Data = append(b.Data, F(x))
		}
	}
	if c.keep != "" || at.before+at.after > 0 {
		keep := slices.Repeat([]float64{1}, len(c.x))
		for i, flag := range c.keep {
			keep[i] = float64(flag - '0')
		}
		b.Mask = generic.MaskOf(pad(keep, 0))
	}
	if c.side != nil {
		side = floatsOf[F](pad(c.side, math.NaN()))
	}
	return b, side
}

func hardColumns() []column {
	type v = []float64
	nan, inf := math.NaN(), math.Inf(1)
	columns := []column{
		{"masked NaN", poolCall{"Mean", 0}, v{2, 8, 5, nan}, nil, "1110", 5},
		{"sum overflows", poolCall{"Mean", 0}, v{3e38, 3e38}, nil, "", 3e38},
		{"infinity", poolCall{"Mean", 0}, v{1, -inf}, nil, "", -inf},
		{"opposite infinities", poolCall{"Mean", 0}, v{inf, -inf}, nil, "", nan},
		{"sum overflows", poolCall{"PositionMean", 0}, v{3e38, 3e38}, nil, "", 3e38},
		{"left padding", poolCall{"PositionMean", 0}, v{99, 2, 8, 5}, nil, "0111", 5.5},
		{"left padding", poolCall{"First", 0}, v{99, 2, 8, 5}, nil, "0111", 2},
		{"right padding", poolCall{"Last", 0}, v{2, 8, 5, 99}, nil, "1110", 5},
		{"all negative", poolCall{"Max", 0}, v{-3, -2, 99}, nil, "110", -2},
		{"all positive", poolCall{"Min", 0}, v{3, 2, -99}, nil, "110", 2},
		{"all -Inf", poolCall{"Max", 0}, v{-inf, -inf}, nil, "", -inf},

		{"zero weight", poolCall{"WeightedMean", 0}, v{nan, 4, inf}, v{0, 1, 0}, "", 4},
		{"weights add to 0", poolCall{"WeightedMean", 0}, v{1, 2}, v{3, -3}, "", 0},
		{"negative weights", poolCall{"WeightedMean", 0}, v{1, 5}, v{-3, -1}, "", 2},
		{"weights cancel", poolCall{"WeightedMean", 0}, v{0, 0, 3, 0, 0}, v{1e30, 1, 1e-30, -1e30, -1}, "", 3},
		{"products overflow", poolCall{"WeightedMean", 0}, v{1e30, 5e30}, v{3e38, 1e38}, "", 2e30},
		{"rounds past the largest", poolCall{"WeightedMean", 0}, slices.Repeat(v{math.MaxFloat32}, 4), slices.Repeat(v{0.1718316}, 4), "", math.MaxFloat32},
		{"products underflow", poolCall{"WeightedMean", 0}, v{1e-30, 5e-30}, v{3e-30, 1e-30}, "", 2e-30},
		{"weights far apart", poolCall{"WeightedMean", 0}, v{0, 1e38}, v{1e30, 1e-30}, "", 1e-22},
		{"infinite weight", poolCall{"WeightedMean", 0}, v{1, 2}, v{inf, 1}, "", nan},

		{"zero weight", poolCall{"WeightedPowerMean", 0}, v{0, 4}, v{0, 1}, "", 4},
		{"zero weight", poolCall{"WeightedPowerMean", -1}, v{0, 4}, v{0, 1}, "", 4},
		{"zero weight", poolCall{"WeightedPowerMean", inf}, v{9, 4}, v{0, 1}, "", 4},
		{"negative weight", poolCall{"WeightedPowerMean", 2}, v{1, 4}, v{-1, 2}, "", nan},
		{"weights far apart", poolCall{"WeightedPowerMean", 2}, v{1e30, 1}, v{1e-30, 1e30}, "", math.Sqrt2},
		{"power overflows", poolCall{"PowerMean", 20}, v{100, 200}, nil, "", 193.187275},
		{"power overflows", poolCall{"PowerMean", 500}, v{2, 8}, nil, "", 7.98891733},
		{"power underflows", poolCall{"PowerMean", 8}, v{1e-6, 2e-6}, nil, "", 1.83490207e-6},
		{"power underflows", poolCall{"GeM", 8}, v{0, 0, -1}, nil, "", 1e-6},
		{"p near 0", poolCall{"PowerMean", 3e-6}, v{2, 8}, nil, "", 4.00000288},
		{"p near 0", poolCall{"PowerMean", 1e-3}, v{2, 8}, nil, "", 4.00096102},
		{"p near 0", poolCall{"PowerMean", -5e-324}, v{2, 8}, nil, "", 4},
		{"whole range", poolCall{"PowerMean", 0}, v{1e-37, 1e37}, nil, "", 1},
		{"odd root", poolCall{"PowerMean", 3}, v{-2, 0}, nil, "", -math.Cbrt(4)},
		{"odd root", poolCall{"PowerMean", 101}, v{-2, -2}, nil, "", -2},
		{"even root", poolCall{"PowerMean", 2}, v{-1, 7}, nil, "", 5},
		{"negative value", poolCall{"PowerMean", 2.5}, v{-1, 7}, nil, "", nan},
		{"negative before zero", poolCall{"PowerMean", -1}, v{0, -1}, nil, "", nan},
		{"zero", poolCall{"PowerMean", 0}, v{0, 7}, nil, "", 0},
		{"zero", poolCall{"PowerMean", -2.5}, v{0, 7}, nil, "", 0},
		{"zero", poolCall{"PowerMean", 0.5}, v{0, 16}, nil, "", 4},
		{"infinity", poolCall{"PowerMean", 2.5}, v{inf, 7}, nil, "", inf},
		{"infinity", poolCall{"PowerMean", -1}, v{inf, 7}, nil, "", 14},
		{"limit", poolCall{"PowerMean", inf}, v{-9, -7}, nil, "", -7},
		{"limit", poolCall{"PowerMean", -inf}, v{-9, 7}, nil, "", -9},
		{"huge p", poolCall{"PowerMean", 1e300}, v{2, 8}, nil, "", 8},

		{"power overflows", poolCall{"LehmerMean", 20}, v{100, 200}, nil, "", 199.999809},
		{"power overflows", poolCall{"LehmerMean", -20}, v{1e-30, 1}, nil, "", 1e-30},
		{"whole range", poolCall{"LehmerMean", 0.5}, v{1e-37, 1e37}, nil, "", 1},
		{"negative value", poolCall{"LehmerMean", 2}, v{-1, 3}, nil, "", nan},
		{"negative value", poolCall{"LehmerMean", 1}, v{-1, 3}, nil, "", 1},
		{"all zeros", poolCall{"LehmerMean", 2}, v{0, 0}, nil, "", 0},
		{"zero", poolCall{"LehmerMean", 0.5}, v{0, 3}, nil, "", 0},
		{"zero", poolCall{"LehmerMean", 1.5}, v{0, 3}, nil, "", 3},

		{"exp must reach 0", poolCall{"SoftmaxMean", 1}, v{1, 1, 1, -3.4e38}, nil, "", 1},
		{"-Inf is skipped", poolCall{"SoftmaxMean", inf}, v{1, -inf, 3}, nil, "", 2},
		{"all -Inf", poolCall{"SoftmaxMean", 1}, v{-inf, -inf}, nil, "", 0},
		{"+Inf", poolCall{"SoftmaxMean", 1}, v{1, inf}, nil, "", inf},
		{"cold", poolCall{"SoftmaxMean", 0}, v{1, 3, 2}, nil, "", 3},
		{"sum overflows", poolCall{"SoftmaxMean", 1}, v{3e38, 3e38}, nil, "", 3e38},
		{"masked top score", poolCall{"SoftmaxPool", 1}, v{0, 1, 5}, v{0, 1, 200}, "110", 0.7310586},
		{"finite stand-in", poolCall{"SoftmaxPool", 1}, v{0, 1}, v{-200000, -199999}, "", 0.7310586},
		{"-Inf is skipped", poolCall{"SoftmaxPool", 1}, v{nan, 4}, v{-inf, 0}, "", 4},
		{"+Inf shared", poolCall{"SoftmaxPool", inf}, v{2, nan, 4}, v{inf, 0, inf}, "", 3},
		{"cold ties", poolCall{"SoftmaxPool", 0}, v{2, nan, 4}, v{1, 0, 1}, "", 3},
		{"tiny weight on NaN", poolCall{"SoftmaxPool", 1}, v{2, nan}, v{0, -1e4}, "", nan},
		{"NaN score", poolCall{"SoftmaxPool", 1}, v{2, 3}, v{0, nan}, "", nan},
		{"gap overflows", poolCall{"SoftmaxPool", 6e38}, v{0, 1}, v{-3e38, 3e38}, "", 0.7310586},

		{"zero variance", poolCall{"InverseVarianceMean", 0}, v{10, 20}, v{0, 4}, "", 10},
		{"zero variances", poolCall{"InverseVarianceMean", 0}, v{10, nan, 20}, v{0, 4, math.Copysign(0, -1)}, "", 15},
		{"tiny variances", poolCall{"InverseVarianceMean", 0}, v{10, 20}, v{2e-38, 8e-38}, "", 12},
		{"huge variances", poolCall{"InverseVarianceMean", 0}, v{1e-30, 2e-30}, v{8e37, 3.2e38}, "", 1.2e-30},
		{"variances far apart", poolCall{"InverseVarianceMean", 0}, v{0, 1e38}, v{1e-30, 1e30}, "", 1e-22},
		{"sum overflows", poolCall{"InverseVarianceMean", 0}, v{3e38, 3e38}, v{1, 1}, "", 3e38},
		{"infinite variance", poolCall{"InverseVarianceMean", 0}, v{nan, 20}, v{inf, 4}, "", 20},
		{"all infinite", poolCall{"InverseVarianceMean", 0}, v{10, 20}, v{inf, inf}, "", 0},
		{"negative variance", poolCall{"InverseVarianceMean", 0}, v{10, 20}, v{-1, 0}, "", nan},
	}
	oneNaN := slices.Repeat(v{1}, 40)
	oneNaN[21] = nan
	for _, name := range batchPoolers {
		columns = append(columns, column{"nothing kept", poolCall{name, 2.5}, v{3, 5}, v{1, 1}, "00", 0})
		if name != "First" && name != "Last" && name != "Softmax" {
			columns = append(columns, column{"one NaN", poolCall{name, 2.5}, oneNaN, slices.Repeat(v{1}, 40), "", nan})
		}
	}
	return columns
}

func TestPoolingHardColumns(t *testing.T) {
	onBothPackages(t, testHardColumns, testHardColumns)
}

func testHardColumns[F generic.Float](t *testing.T, api *poolAPI[F]) {
	for _, c := range hardColumns() {
		t.Run(fmt.Sprint(c.call.Func, "/", c.why), func(t *testing.T) {
			for _, at := range placements {
				if testing.Short() && (at.before+at.repeat)*at.dim > 1000 {
					continue
				}
				if c.call.Func == "InverseVariancePool" && at.dim == 1 || c.call.Func == "PositionMean" && c.want == 5.5 && at.repeat > 1 {
					continue
				}
				expect := func(got []F) {
					for i, g := range got {
						if !testkit.Near(float64(g), c.want, 2e-6*math.Abs(c.want)) {
							t.Fatalf("%v in %+v: value %d is %v, want %v", c.call, at, i, g, c.want)
						}
					}
				}
				b, side := place[F](c, at)
				expect(api.call(c.call, nil, nil, b, side))
				switch c.call.Func {
				case "InverseVarianceMean":
					variances, _ := place[F](column{x: c.side}, at)
					expect(api.call(c.call, nil, nil, b, variances.Data))
				case "Mean", "WeightedMean":
					var ids []int
					var vectors [][]F
					var weights []F
					for i := at.before; i < b.Len-at.after; i++ {
						if c.keep == "" || c.keep[(i-at.before)%len(c.x)] == '1' {
							ids, vectors = append(ids, i), append(vectors, b.Data[i*b.Dim:][:b.Dim])
							if c.call.Func == "WeightedMean" {
								weights = append(weights, side[i])
							}
						}
					}
					expect(api.gatherMean(nil, b.Data, b.Dim, ids, weights))
					expect(api.meanOf(nil, vectors, weights))
				}
			}
		})
	}
}

func TestSoftmaxHardColumns(t *testing.T) {
	onBothPackages(t, testSoftmaxColumns, testSoftmaxColumns)
}

func testSoftmaxColumns[F generic.Float](t *testing.T, api *poolAPI[F]) {
	type v = []float64
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		why         string
		temperature float64
		x           v
		keep        string
		want        v
	}{
		{"masked top score", 1, v{0, 1, 200}, "110", v{0.2689414, 0.7310586, 0}},
		{"a block of -Inf", 1, append(slices.Repeat(v{-inf}, 4096), 0, math.Log(3)), "", append(make(v, 4096), 0.25, 0.75)},
		{"finite stand-in", 1, v{-200000, -199999}, "", v{0.2689414, 0.7310586}},
		{"+Inf", 1, v{0, inf}, "", v{0, 1}},
		{"exp below its range", 1, v{0, -89, -100}, "", v{1, 0, 0}},
		{"cold ties", 0, v{2, 1, 2}, "", v{0.5, 0, 0.5}},
		{"hot", inf, v{-3e38, -inf, 3e38}, "", v{0.5, 0, 0.5}},
		{"NaN", 1, v{1, nan, -inf, 1}, "1110", v{nan, nan, 0, 0}},
	} {
		t.Run(c.why, func(t *testing.T) {
			for _, at := range placements {
				if len(c.x)*at.repeat*at.dim > 30000 {
					continue
				}
				b, _ := place[F](column{x: c.x, keep: c.keep}, at)
				want, peak := make(v, len(b.Data)), 0.0
				for i := range want {
					if position := i/b.Dim%b.Len - at.before; position >= 0 && position < len(c.x)*at.repeat {
						want[i] = c.want[position%len(c.x)] / float64(at.repeat)
					}
				}
				for i := range b.Len {
					peak += float64(i) * want[i*b.Dim]
				}
				testkit.AllNear(t, api.withCoefficient["SoftArgmax"](nil, b, c.temperature), slices.Repeat(v{peak}, 3*b.Dim), 2e-6*float64(b.Len), 0)
				testkit.AllNear(t, api.withCoefficient["Softmax"](b.Data, b, c.temperature), want, 1e-37, 2e-6)
			}
		})
	}
}

func TestSumsDoNotDrift(t *testing.T) { onBothPackages(t, testSumsDoNotDrift, testSumsDoNotDrift) }

func testSumsDoNotDrift[F generic.Float](t *testing.T, api *poolAPI[F]) {
	small := column{x: append([]float64{1}, slices.Repeat([]float64{5.9e-8}, 4095)...)}
	for _, dim := range []int{1, 3, 33} {
		b, _ := place[F](small, placement{0, 1, 0, dim})
		testkit.AllNear(t, api.plain["Sum"](nil, b), slices.Repeat([]F{1.00024161}, 3*dim), 0, 2e-6)
	}
	const n = 1_000_000
	tenths := slices.Repeat([]F{0.1}, 2*n)
	for _, name := range []string{"Mean", "WeightedMean", "PositionMean"} {
		testkit.AllNear(t, api.call(poolCall{Func: name}, nil, nil, generic.Sequences(tenths, 1, n, 2), tenths[:n]), tenths[:2], 0, 2e-6)
	}
	testkit.AllNear(t, api.gatherMean(nil, tenths, 2, make([]int, n), tenths[:n]), tenths[:2], 0, 2e-6)
	testkit.AllNear(t, api.normalize(nil, tenths[:n], n)[n-1:], []F{1e-3}, 0, 2e-6)
}

func TestMeanOfHalfAGibibyte(t *testing.T) {
	if testing.Short() {
		t.Skip("needs 512 MiB")
	}
	tenths := slices.Repeat([]float32{0.1}, 1<<27)
	testkit.OnEveryPath(t, func(t *testing.T) {
		testkit.AllNear(t, kernels.Mean(nil, kernels.Vector(tenths)), tenths[:1], 0, 2e-6)
	})
}

func TestExtremesOrderZeros(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		negative := math.Copysign(0, -1)
		for _, x := range [][]float64{{0, negative}, {negative, 0}} {
			for _, at := range placements {
				b, _ := place[float32](column{x: x}, at)
				greatest, least := kernels.Max(nil, b), kernels.Min(nil, b)
				for i := range least {
					if math.Float32bits(greatest[i]) != 0 || math.Float32bits(least[i]) != 1<<31 {
						t.Fatalf("%v in %+v: Max is %v and Min is %v, want 0 and -0", x, at, greatest[i], least[i])
					}
				}
			}
		}
	})
}
