package generic_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
)

// The tests of package kernels run on this package too. These are about what only float64 can hold.

func TestPoolingKeepsTheRangeOfFloat64(t *testing.T) {
	type v = []float64
	x := func(values ...float64) generic.Batch[float64] { return generic.Vector(values) }
	pairs := func(values ...float64) generic.Batch[float64] { return generic.Sequences(values, 1, len(values)/2, 2) }
	for name, c := range map[string]struct{ got, want v }{
		"Sum":                      {generic.Sum(nil, x(1e308, 1e308, -1e308)), v{1e308}},
		"Mean":                     {generic.Mean(nil, pairs(1.5e308, 1, 1.7e308, 3)), v{1.6e308, 2}},
		"PositionMean":             {generic.PositionMean(nil, x(1.1e308, 1.7e308)), v{1.5e308}},
		"WeightedMean huge":        {generic.WeightedMean(nil, x(1e300, 5e300), v{1.5e308, 0.5e308}), v{2e300}},
		"WeightedMean tiny":        {generic.WeightedMean(nil, x(1e-300, 5e-300), v{3e-300, 1e-300}), v{2e-300}},
		"WeightedMean cancels":     {generic.WeightedMean(nil, x(0, 0, 3, 0, 0), v{1e300, 1, 1e-300, -1e300, -1}), v{3}},
		"PowerMean huge":           {generic.PowerMean(nil, x(1e307, 7e307), 2), v{5e307}},
		"PowerMean tiny":           {generic.PowerMean(nil, x(1e-307, 7e-307), 2), v{5e-307}},
		"PowerMean geometric":      {generic.PowerMean(nil, x(1e-300, 1e-300, 1e300), 0), v{1e-100}},
		"PowerMean harmonic":       {generic.PowerMean(nil, x(1e-300, 1e300), -1), v{2e-300}},
		"WeightedPowerMean":        {generic.WeightedPowerMean(nil, x(1, 7), v{1.7e308, 1.7e308}, 2), v{5}},
		"LehmerMean":               {generic.LehmerMean(nil, x(1e-300, 1e300), 0.5), v{1}},
		"LehmerMean huge":          {generic.LehmerMean(nil, x(0.5e308, 1.5e308), 2), v{1.25e308}},
		"Softmax":                  {generic.Softmax(nil, x(-1e308, 1e308), 1e308), v{1 / (1 + math.Exp(2)), 1 / (1 + math.Exp(-2))}},
		"SoftmaxMean":              {generic.SoftmaxMean(nil, x(1.5e308, 1.7e308), math.Inf(1)), v{1.6e308}},
		"SoftmaxPool":              {generic.SoftmaxPool(nil, x(1, 1e308), v{0, -1e4}, 1), v{1}},
		"InverseVarianceMean":      {generic.InverseVarianceMean(nil, nil, x(10, 20), v{5e-324, 2e-323}), v{12}},
		"InverseVariancePool huge": {generic.InverseVariancePool(nil, nil, pairs(-0.8e308, 0.8e308, -1.6e308, 1.6e308)), v{-0.96e308, 0.96e308}},
		"InverseVariancePool tiny": {generic.InverseVariancePool(nil, nil, pairs(0, 1e-300, 0, 2e-300)), v{0, 1.2e-300}},
		"MinErrorPool huge":        {generic.MinErrorPool(nil, nil, pairs(0.5e308, 0.5e308, 1.5e308, 1.5e308)), v{1.25e308, 1.25e308}},
		"MinErrorPool tiny":        {generic.MinErrorPool(nil, nil, pairs(1e-307, 1e-307, 3e-307, 3e-307)), v{2.5e-307, 2.5e-307}},
		"Normalize":                {generic.Normalize(nil, v{1.2e308, 1.6e308, 1.5e-323, 2e-323}, 2), v{0.6, 0.8, 0.6, 0.8}},
	} {
		t.Run(name, func(t *testing.T) { testkit.AllNear(t, c.got, c.want, 0, 2e-13) })
	}
}

func TestPoolingDoesNotDriftInFloat64(t *testing.T) {
	tenths := slices.Repeat([]float64{0.1}, 1<<19)
	for _, b := range []generic.Batch[float64]{generic.Vector(tenths), generic.Sequences(tenths, 1, 1<<18, 2)} {
		testkit.AllNear(t, generic.Mean(nil, b), tenths[:b.Dim], 0, 2e-15)
		testkit.AllNear(t, generic.SoftmaxMean(nil, b, 1), tenths[:b.Dim], 0, 2e-15)
	}
}
