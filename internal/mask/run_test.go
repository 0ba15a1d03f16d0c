package mask

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRunsOfAnyLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var flags []int32
		var ends []int
		for run := range 7 {
			for range 1 + rng.IntN(1<<rng.IntN(13)) {
				flags = append(flags, int32(run%2*(1+rng.IntN(100)/99)))
			}
			ends = append(ends, len(flags))
		}
		it := ItemOf(Of(flags), 0, len(flags))
		for from, want := 0, append(ends, len(flags)); len(want) > 0; from, want = want[1], want[2:] {
			if lo, hi := it.NextKept(from); lo != want[0] || hi != want[1] {
				t.Fatalf("Run(%d) is [%d, %d), want [%d, %d)", from, lo, hi, want[0], want[1])
			}
		}
	}
}

func TestFirstAndLastPassOverAnyPadding(t *testing.T) {
	const length = 40
	negativeZero := float32(math.Copysign(0, -1))
	for first := range length {
		for last := first; last < length; last++ {
			flags := slices.Repeat([]float32{negativeZero}, length)
			flags[first], flags[last] = 1, 1
			if it := ItemOf(Of(flags), 0, length); it.First() != first || it.Last() != last {
				t.Fatalf("got %d and %d, want %d and %d", it.First(), it.Last(), first, last)
			}
		}
	}
	if it := ItemOf(Of(make([]bool, length)), 0, length); it.First() != -1 || it.Last() != -1 {
		t.Errorf("nothing kept gives %d and %d, want -1", it.First(), it.Last())
	}
}
