package kernels_test

import (
	"math"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestInverseVarianceMeanOfRareVariances(t *testing.T) {
	inf, nan, minusZero := float32(math.Inf(1)), float32(math.NaN()), float32(math.Copysign(0, -1))
	for name, c := range map[string]struct {
		x, variances   []float32
		mean, variance float64
	}{
		"zeros share the weight":      {[]float32{1, nan, 4, inf}, []float32{0, 1e-40, minusZero, 1}, 2.5, 0},
		"+Inf has none":               {[]float32{nan, 2}, []float32{inf, 4}, 2, 4},
		"only +Inf":                   {[]float32{1, 2}, []float32{inf, inf}, 0, math.Inf(1)},
		"a negative one beside a 0":   {[]float32{1, 2}, []float32{0, -1}, math.NaN(), math.NaN()},
		"products that underflow":     {[]float32{1e-30, 3e-30}, []float32{1e30, 1e30}, 2e-30, 5e29},
		"a faint weight on a huge x":  {[]float32{0, 1e38}, []float32{1e-30, 1e30}, 1e-22, 1e-30},
		"the faintest weight on +Inf": {[]float32{1, inf}, []float32{0x1p-149, math.MaxFloat32}, math.Inf(1), 0x1p-149},
	} {
		t.Run(name, func(t *testing.T) {
			inEveryLayout(t, c.x, c.variances, func(t *testing.T, b kernels.Batch, ofPositions []float32) {
				var ofValues []float32
				for _, v := range ofPositions {
					ofValues = append(ofValues, tensorOf(b.Dim, v)...)
				}
				for _, variances := range [][]float32{ofPositions, ofValues} {
					variance := make([]float32, b.Count*b.Dim)
					requireAll(t, kernels.InverseVarianceMean(nil, variance, b, variances), c.mean, 2e-6*c.mean)
					requireAll(t, variance, c.variance, 2e-6*c.variance)
				}
			})
		})
	}
}

// TestDerivedWeightsCrossGroups has more items and positions than are weighed at a time, and a rare weight in each item.
func TestDerivedWeightsCrossGroups(t *testing.T) {
	const count, length, dim = 3000, 7, 2
	x, side := randomTensor(1, count*length*dim), tensorOf(count*length, 1)
	var want []float64
	for item := range count {
		exact := item*length + item%length
		x[exact*dim], x[exact*dim+1], side[exact] = float32(item), float32(item), 0
		want = append(want, float64(item), float64(item))
	}
	scores := make([]float32, len(side))
	for i, v := range side {
		scores[i] = -v
	}
	dense := kernels.Sequences(x, count, length, dim)
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, b := range []kernels.Batch{dense, dense.Split(kernels.Every(length))} {
			testkit.AllNear(t, kernels.InverseVarianceMean(nil, nil, b, side), want, 0, 0)
			testkit.AllNear(t, kernels.InverseVariancePool(nil, nil, b), want, 0, 0)
			testkit.AllNear(t, kernels.SoftmaxPool(nil, b, scores, 0), want, 0, 0)
		}
	})
}
