package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTotalSurvivesCancellation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyFinite := func(lo, hi uint32) float32 {
		return math.Float32frombits(random.Uint32()&^(0xff<<23) | (lo+random.Uint32N(hi-lo))<<23)
	}
	for trial := range 60 {
		lo := random.Uint32N(254)
		hi := min(lo+1+random.Uint32N([]uint32{2, 40, 255}[trial%3]), 255)
		values := make([]float32, []int{1, 7, 50, 3 * carryEvery}[trial%4])
		for i := range values {
			values[i] = float32(math.Abs(float64(anyFinite(lo, hi)))) // one sign fills a bin fastest
		}
		for _, x := range slices.Backward(values) {
			values = append(values, -x)
		}
		want := new(big.Float).SetPrec(400)
		for range trial % 5 {
			x := anyFinite(0, hi)
			values = slices.Insert(values, random.IntN(len(values)), x)
			want.Add(want, big.NewFloat(float64(x)))
		}
		var total Total
		for part := range slices.Chunk(values, 1+random.IntN(len(values))) {
			total.Add(part)
		}
		if want, _ := want.Float64(); !(math.Abs(total.Float64()-want) <= 0x1p-48*math.Abs(want)) {
			t.Errorf("trial %d: %d values add up to %v, want %v", trial, len(values), total.Float64(), want)
		}
	}
}
