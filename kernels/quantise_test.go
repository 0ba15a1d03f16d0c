package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// TestToInt8IsADivisionAndARounding has blocks on both sides of each length at which the work is cut, up to those that threads share.
func TestToInt8IsADivisionAndARounding(t *testing.T) {
	defer kernels.SetThreads(kernels.SetThreads(0))
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{9, 1}, {200, 1}, {200, 7}, {1, 17}, {300, 31}, {300, 32}, {150, 33}, {21, 100}, {3, 4097}, {2, 1 << 15}, {2, 1<<15 + 1}, {1 << 18, 5}, {17, 1<<16 + 1}, {1, 1<<21 + 77}} {
		blocks, length := shape[0], shape[1]
		x, want, wantScales := make([]float32, blocks*length), make([]int8, blocks*length), make([]float32, blocks)
		for i := range wantScales {
			block, size := x[i*length:][:length], float32(1+random.IntN(50))
			for j := range block {
				block[j] = size * float32(random.IntN(1000)-500) / 4
			}
			block[random.IntN(length)], wantScales[i] = -127*size, size
			for j, v := range block {
				want[i*length+j] = int8(math.RoundToEven(float64(v) / float64(size)))
			}
		}
		testkit.OnEveryPath(t, func(t *testing.T) {
			for _, threads := range []int{1, 3} {
				kernels.SetThreads(threads)
				scales := make([]float32, blocks)
				if got := kernels.ToInt8(nil, scales, x); !slices.Equal(got, want) || !slices.Equal(scales, wantScales) {
					t.Errorf("%d blocks of %d differ on %d threads", blocks, length, threads)
				}
			}
		})
	}
}

func TestToInt8AtTheEndsOfTheRange(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, length := range []int{2, 40, 40_000} {
			for _, c := range []struct {
				last, scale float32
				q           int8
			}{{0, 0, 0}, {inf, nan, 0}, {nan, nan, 0}, {0x1p-149, 0, 0}, {180 * 0x1p-149, 0x1p-149, 127}, {-127 * 0x1p-110, 0x1p-110, -127}, {math.MaxFloat32, 0x1.020406p121, 127}} {
				x, want, scales := make([]float32, 2*length), make([]int8, 2*length), make([]float32, 2)
				x[length-1], x[length], want[length-1], want[length] = c.last, 127, c.q, 127
				if got := kernels.ToInt8(slices.Repeat([]int8{9}, len(x)), scales, x); !slices.Equal(got, want) {
					t.Errorf("%d values that end in %v give %v at the end, want %v", length, c.last, got[length-2:length+1], c.q)
				}
				requireSameBits(t, scales, []float32{c.scale, 1})
			}
		}
	})
}

func TestToInt8GivesBackTheLargestValuesFinite(t *testing.T) {
	narrow, wide := make([]float32, 1), make([]float64, 1)
	single := kernels.Widen(nil, kernels.Int8(kernels.ToInt8(nil, narrow, []float32{math.MaxFloat32}), narrow))[0]
	double := generic.Widen(nil, generic.Int8(generic.ToInt8(nil, wide, []float64{math.MaxFloat64}), wide))[0]
	if !(math.Abs(float64(single/math.MaxFloat32-1)) < 2e-7 && math.Abs(double/math.MaxFloat64-1) < 3e-16) {
		t.Errorf("they come back as %v and %v", single, double)
	}
}

func TestToInt8RefusesBadArguments(t *testing.T) {
	x := make([]float32, 6)
	testkit.Panics(t, "len(scales) is 0, want a divisor of len(x) = 6", func() { kernels.ToInt8(nil, nil, x) })
	testkit.Panics(t, "len(scales) is 4, want a divisor of len(x) = 6", func() { kernels.ToInt8(nil, make([]float32, 4), x) })
	testkit.Panics(t, "len(dst) is 5, want len(x) = 6", func() { kernels.ToInt8(make([]int8, 5), make([]float32, 2), x) })
	testkit.Panics(t, "scales overlaps x", func() { kernels.ToInt8(nil, x[:2], x) })
}
