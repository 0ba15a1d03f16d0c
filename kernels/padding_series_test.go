package kernels_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestLengthsEndsASeriesAndFlagsDoNot(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			mask                          kernels.Mask
			levels, predictions, forecast []float32
		}{
			{kernels.Lengths([]int{3}), []float32{1, 2, 3, 3, 3, 3}, []float32{0, 1, 3, 4, 4, 4}, []float32{4}},
			{kernels.MaskOf([]int{1, 1, 1, 0, 0, 0}), []float32{1, 2, 3, 4, 5, 6}, []float32{0, 1, 3, 4, 5, 6}, []float32{7}},
		} {
			b := kernels.Vector([]float32{1, 2, 3, 0, 0, 0}).Masked(c.mask)
			smoothed, predicted := kernels.Holt{Alpha: 0.5, Beta: 0.5}, kernels.Holt{Alpha: 0.5, Beta: 0.5}
			testkit.AllNear(t, smoothed.Smooth(nil, b), c.levels, 0, 0)
			testkit.AllNear(t, predicted.Predict(nil, b), c.predictions, 0, 0)
			testkit.AllNear(t, smoothed.Forecast(nil, 1), c.forecast, 0, 0)
		}
	})
}

func TestPaddedChunksEqualEachSeriesAlone(t *testing.T) {
	const byLengths, ahead = 3, 7
	testkit.OnEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, shape := range [][3]int{{3, 9, 1}, {37, 12, 1}, {40, 1, 1}, {9, 1, 3}, {4, 7, 21}} {
			for name, fresh := range smoothers() {
				together, alone := fresh(), make([]smoother, shape[0])
				for item := range alone {
					alone[item] = fresh()
				}
				for _, masking := range []int{byLengths, byLengths, byLengths, byLengths, 0} {
					b, _ := noisySeries(rng, shape, masking)
					got := together.Smooth(nil, b)
					for item, s := range alone {
						first, n := item*b.Len*b.Dim, b.Kept(item)
						want := s.Smooth(nil, kernels.Sequences(b.Data[first:][:n*b.Dim], 1, n, b.Dim))
						if !slices.EqualFunc(got[first:][:len(want)], want, func(x, y float32) bool { return testkit.Near(float64(x), float64(y), 1e-5) }) {
							t.Fatalf("%s, %v: item %d gives %v, and alone %v", name, shape, item, got[first:][:len(want)], want)
						}
					}
				}
				if f, ok := together.(forecaster); ok {
					var want []float32
					for _, s := range alone {
						want = append(want, s.(forecaster).Forecast(nil, ahead)...)
					}
					testkit.AllNear(t, f.Forecast(nil, ahead), want, 0, 0)
				}
			}
		}
	})
}
