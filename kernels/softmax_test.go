package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestSoftmaxOfRarePeaks(t *testing.T) {
	const huge, tiny = math.MaxFloat32, math.SmallestNonzeroFloat32
	inf, nan, odds := float32(math.Inf(1)), math.NaN(), 1/(1+math.E)
	for name, c := range map[string]struct {
		x                 []float32
		temperature, mean float64
		weights           []float64
	}{
		"+Inf shares the weight":      {[]float32{inf, 1, -inf, inf}, 1, math.Inf(1), []float64{0.5, 0, 0, 0.5}},
		"-Inf is 0 beside a NaN":      {[]float32{-1e30, -inf, float32(nan)}, 1, nan, []float64{nan, 0, nan}},
		"only -Inf":                   {[]float32{-inf, -inf}, 1, 0, []float64{0, 0}},
		"a sum that overflows":        {[]float32{huge, 0, huge}, 1, huge, []float64{0.5, 0, 0.5}},
		"a gap that overflows":        {[]float32{-huge, huge}, 2 * huge, huge * (1 - 2*odds), []float64{odds, 1 - odds}},
		"a peak far above T":          {[]float32{8e6, 8e6 + 1}, 1, 8e6 + 1 - odds, []float64{odds, 1 - odds}},
		"the least gap below 0":       {[]float32{-tiny, 0}, 0, 0, []float64{0, 1}},
		"subnormals at their own T":   {[]float32{tiny, 2 * tiny}, tiny, 2 * tiny, []float64{odds, 1 - odds}},
		"neighbours at T = 0":         {[]float32{1e7 + 1, 1e7}, 0, 1e7 + 1, []float64{1, 0}},
		"-Inf is skipped at T = +Inf": {[]float32{-1e38, -inf, 3e38}, math.Inf(1), 1e38, []float64{0.5, 0, 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			position := 0.0
			for i, w := range c.weights {
				position += float64(i) * w
			}
			inEveryLayout(t, c.x, nil, func(t *testing.T, b kernels.Batch, _ []float32) {
				requireAll(t, kernels.SoftmaxMean(nil, b, c.temperature), c.mean, 2e-6*math.Abs(c.mean))
				requireAll(t, kernels.SoftArgmax(nil, b, c.temperature), position, 2e-6)
				var want []float64
				for _, w := range c.weights {
					want = append(want, slices.Repeat([]float64{w}, b.Dim)...)
				}
				testkit.AllNear(t, kernels.Softmax(b.Data, b, c.temperature), slices.Repeat(want, b.Count), 2e-6, 0)
			})
		})
	}
}

func TestFaintWeightCarriesInfinity(t *testing.T) {
	inf := float32(math.Inf(1))
	for name, c := range map[string]struct {
		scores            []float32
		temperature, want float64
	}{
		"far below the top":    {[]float32{0, -1e4}, 1, math.Inf(1)},
		"far below a huge top": {[]float32{1e38, 0}, 1, math.Inf(1)},
		"scored -Inf":          {[]float32{0, -inf}, 1, 3},
		"beaten at T = 0":      {[]float32{1, 0}, 0, 3},
		"beaten by +Inf":       {[]float32{inf, 0}, 1, 3},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryLayout(t, []float32{3, inf}, c.scores, func(t *testing.T, b kernels.Batch, scores []float32) {
				requireAll(t, kernels.SoftmaxPool(nil, b, scores, c.temperature), c.want, 0)
			})
		})
	}
}
