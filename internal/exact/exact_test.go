package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestSumAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	value := func(spread int) float64 {
		return math.Ldexp(float64(random.Int32N(1<<21)-1<<20), random.IntN(spread)-1074*spread/2077)
	}
	for trial := range 2000 {
		var s Sum
		want, spread := new(big.Float).SetPrec(5000), []int{2, 100, 2077}[trial%3]
		for range 1 + trial%7 {
			x, cancelled := value(spread), value(2077)
			s.Add(cancelled)
			s.Add(x)
			s.Add(-cancelled)
			want.Add(want, big.NewFloat(x))
		}
		frac, exp := s.Frexp()
		if wantFrac, _ := want.SetMantExp(want, -exp).Float64(); !(math.Abs(frac-wantFrac) <= 0x1p-52*math.Abs(wantFrac)) {
			t.Fatalf("trial %d: got %v × 2^%d, want %v", trial, frac, exp, wantFrac)
		}
	}
}

func TestSumOfInfinities(t *testing.T) {
	var s Sum
	s.Add(math.Inf(-1))
	if got := math.Ldexp(s.Frexp()); !math.IsInf(got, -1) {
		t.Errorf("got %v, want -Inf", got)
	}
	s.Add(math.Inf(1))
	if got := math.Ldexp(s.Frexp()); !math.IsNaN(got) {
		t.Errorf("got %v, want NaN", got)
	}
}
