package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestMasksThatWouldBeMisreadPanic(t *testing.T) {
	x, inf := []float32{1, 2, 100}, float32(math.Inf(1))
	b := kernels.Vector(x)
	for message, makeBatch := range map[string]func() kernels.Batch{
		"Mask[2] is -Inf, but a float flag must not be negative or NaN": func() kernels.Batch { return b.Masked(kernels.MaskOf([]float32{0, 0, -inf})) },
		"Mask[1] is -10000": func() kernels.Batch {
			return b.Split(kernels.Every(2)).Masked(kernels.MaskOf([]float64{0, -1e4, 0}))
		},
		"Mask[0] is NaN": func() kernels.Batch { return b.Masked(kernels.MaskOf([]float32{inf - inf, 1, 1})) },
		"len(Mask) is 0, want Count×Len = 3; to keep everything, pass nil": func() kernels.Batch { return b.Masked(kernels.MaskOf([]bool{})) },
		"len(Mask) is 0, want Count = 1; to keep":                          func() kernels.Batch { return b.Masked(kernels.Lengths([]int{})) },
		"len(Mask) is 0, want Len = 3":                                     func() kernels.Batch { return b.Split(kernels.Every(2)).Masked(kernels.NotNaN(x[:0])) },
		"len(Mask) is 2, want Count×Len = 3; a mask has one flag":          func() kernels.Batch { return b.Masked(kernels.Bitmap([]byte{7}, 1, 2)) },
		"too few bytes for 3 bits from offset 6 on":                        func() kernels.Batch { return b.Masked(kernels.Bitmap([]byte{7}, 6, 3)) },
		"the batch already has a mask": func() kernels.Batch {
			return b.Masked(kernels.Lengths([]int{2})).Masked(kernels.NotNaN(x))
		},
	} {
		testkit.Panics(t, message, func() { kernels.Mean(make([]float32, makeBatch().Count), makeBatch()) })
		testkit.Panics(t, message, func() { generic.CumulativeMean(nil, makeBatch()) })
		testkit.Panics(t, message, func() { makeBatch().Kept(0) })
	}
}

func TestSmoothingInPlaceUnderNotNaN(t *testing.T) {
	x := []float32{2, float32(math.NaN()), 4}
	testkit.Panics(t, "NotNaN(slices.Clone(x))", func() { kernels.SMA(x, kernels.Vector(x).Masked(kernels.NotNaN(x)), 2) })
	kernels.SMA(x, kernels.Vector(x).Masked(kernels.NotNaN(slices.Clone(x))), 2)
	testkit.AllNear(t, x, []float64{2, 2, 3}, 0, 0)
}

func TestNilMasksKeepEverything(t *testing.T) {
	for _, m := range []kernels.Mask{kernels.MaskOf[bool](nil), kernels.Lengths[int](nil), kernels.NotNaN[float32](nil), kernels.Bitmap(nil, 5, 2)} {
		testkit.AllNear(t, kernels.Mean(nil, kernels.Vector([]float32{1, 99}).Masked(m)), []float64{50}, 0, 0)
	}
}

func TestChannelsRefusesWhatIsNotThere(t *testing.T) {
	b := kernels.Sequences(make([]float32, 12), 1, 3, 4)
	testkit.Panics(t, "the channels are [2, 5), want 0 ≤ from ≤ to ≤ Dim = 4", func() { b.Channels(2, 5) })
	testkit.Panics(t, "the channels are [0, 3), want 0 ≤ from ≤ to ≤ Dim = 2", func() { b.Channels(1, 3).Channels(0, 3) })
	b.Data = b.Data[:10]
	testkit.Panics(t, "len(values) is 10", func() { kernels.Mean(nil, b.Channels(0, 3)) })
}
