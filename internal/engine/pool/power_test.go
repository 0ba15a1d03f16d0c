package pool_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/kernels"
)

// At some scale the sums of a short item are too faint for a long one.
func TestFaintPowersOfASpanIgnoreTheOtherSpans(t *testing.T) {
	const length, few, many = 4, 8, 512
	weights := slices.Repeat([]float32{0x1p-10}, many*length)
	means := map[string]func(b kernels.Batch) []float32{
		"LehmerMean 2.5": func(b kernels.Batch) []float32 { return kernels.LehmerMean(nil, b, 2.5) },
		"LehmerMean 3":   func(b kernels.Batch) []float32 { return kernels.LehmerMean(nil, b, 3) },
		"PowerMean":      func(b kernels.Batch) []float32 { return kernels.PowerMean(nil, b, 3) },
		"WeightedPowerMean": func(b kernels.Batch) []float32 {
			return kernels.WeightedPowerMean(nil, b, weights[:b.Len], 3)
		},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, dim := range []int{1, 3, 16} {
		x := make([]float32, many*length*dim)
		for exponent := -40; exponent < -10; exponent++ {
			for i := range x {
				x[i] = float32(math.Ldexp(1+random.Float64(), exponent))
			}
			spans := func(count int) kernels.Batch {
				return kernels.Sequences(x[:count*length*dim], count, length, dim).Split(kernels.Every(length))
			}
			for name, mean := range means {
				among := mean(spans(many))
				if !slices.Equal(mean(spans(few)), among[:few*dim]) || !slices.Equal(mean(spans(1)), among[:dim]) {
					t.Errorf("%s of %d channels near 2^%d depends on the number of spans", name, dim, exponent)
				}
			}
		}
	}
}
