package weights

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/isa"
)

func simdPaths() []isa.Path {
	return slices.DeleteFunc(isa.Supported(), func(p isa.Path) bool { return !p.SIMD() })
}

func TestSoftmaxTellsSkippedFromFaint(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	for _, c := range []struct {
		scores      []float32
		temperature float64
		want        string // the weights, and their total
	}{
		{[]float32{5, -1e9, -inf, 5}, 1, "[1 -0 0 1] 2"},
		{[]float32{0x1p-149, 0, 0x1p-149}, 0, "[1 0 1] 2"},
		{[]float32{0x1p-149, 0}, math.Copysign(0, -1), "[1 0] 1"},
		{[]float32{0x1p-149, 0}, 5e-324, "[1 -0] 1"},
		{[]float32{3e38, -3e38, -inf}, math.Inf(1), "[1 1 0] 2"},
		{[]float32{0x1p127, -0x1p127}, 0x1p127 * math.Log2E, "[1 0.25] 1.25"},
		{[]float32{inf, 3e38, inf}, math.Inf(1), "[1 0 1] 2"},
		{[]float32{-inf, -inf}, 1, "[0 0] 0"},
		{[]float32{nan}, 0, "[NaN] NaN"},
	} {
		for _, path := range simdPaths() {
			dst := make([]float32, len(c.scores))
			total := Softmax(path, dst, c.scores, Top(path, c.scores, NoTop), c.temperature)
			if got := fmt.Sprint(dst, total); got != c.want {
				t.Errorf("%v: %v at %v gives %s, want %s", path, c.scores, c.temperature, got, c.want)
			}
		}
	}
}

func TestSoftmaxOfMoreThanOneCall(t *testing.T) {
	scores := make([]float32, 2*callScores+5)
	for i := range scores {
		scores[i] = float32(i) / 1024
	}
	for _, path := range simdPaths() {
		dst, top, wantTotal := make([]float32, len(scores)), Top(path, scores, NoTop), 0.0
		total := Softmax(path, dst, scores, top, 3)
		for i, got := range dst {
			want := math.Exp(float64(scores[i]-scores[len(scores)-1]) / 3)
			if wantTotal += want; !(math.Abs(float64(got)-want) <= 3e-7*want) {
				t.Fatalf("%v: weight %d is %v, want %v", path, i, got, want)
			}
		}
		if !(math.Abs(total-wantTotal) <= 2e-7*wantTotal) {
			t.Errorf("%v: the total is %v, want %v", path, total, wantTotal)
		}
	}
}

func TestCancels(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for sums, want := range map[[2]float64]bool{{0, 0}: false, {-1, 3}: false, {0, 2}: true, {1e-9, 2}: true, {inf, inf}: true, {1, inf}: true, {nan, 1}: true} {
		if Cancels(sums[0], sums[1]) != want {
			t.Errorf("Cancels%v is not %v", sums, want)
		}
	}
}
