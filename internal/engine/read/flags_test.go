package read

import (
	"math"
	"testing"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
)

func TestFlagsFindARun(t *testing.T) {
	eachSIMDPath(t, func(t *testing.T, path isa.Path) {
		testFlags(t, path, false, true)
		testFlags[int16](t, path, 0, 256)
		testFlags(t, path, float32(math.Copysign(0, -1)), 1)
		testFlags[int64](t, path, 0, math.MinInt64)
		testFlags(t, path, math.Copysign(0, -1), 5e-324)
	})
}

// testFlags puts a run in an item between kept neighbours, at lengths that reach the window, the loop and its second call.
func testFlags[M mask.Element](t *testing.T, path isa.Path, drop, keep M) {
	for _, length := range []int{1, 7, 57, shortFlags, shortFlags + 1, shortBytes, shortBytes + 1, 5000, 300_000} {
		for _, edges := range [][2]int{{0, 0}, {0, length}, {0, 1}, {length - 1, length}, {length / 3, length - length/7}, {length - length/9, length}} {
			lo := 3 + edges[1]%11
			hi, first, end := lo+length, lo+edges[0], lo+edges[1]
			s := make([]M, hi+length%2)
			for i := range s {
				if s[i] = drop; i < lo || first <= i && i < end || i >= hi {
					s[i] = keep
				}
			}
			m := mask.Of(s)
			var f Flags
			f.Start(path, &m, length%2 == 1)
			wantFirst, wantEnd := first, end
			if first == end {
				wantFirst, wantEnd = hi, lo
			}
			if gotFirst, gotEnd := f.First(lo, hi), f.End(lo, hi); gotFirst != wantFirst || gotEnd != wantEnd {
				t.Fatalf("%T from %d to %d: the run is %d to %d, want %d to %d", s, lo, hi, gotFirst, gotEnd, wantFirst, wantEnd)
			}
			if from, to, solid := Trim(path, &m, lo, hi); !solid || to-from != end-first || from < to && from != first {
				t.Fatalf("%T: the run from %d to %d is trimmed to %d to %d, solid %t", s, first, end, from, to, solid)
			}
			for hole := end - 1; hole >= first; hole -= 1 + (end-hole)/2 {
				if s[hole] = drop; AreOnes(path, &m, first, end) {
					t.Fatalf("%T from %d to %d: a hole at %d is overlooked", s, first, end, hole)
				}
				s[hole] = keep
			}
		}
	}
}
