package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// trapDims reach one channel, a few, a tail, an unrolled body, and a second window of channels.
var trapDims = []int{1, 3, 16, 21, 70, 530}

// inChannels gives each value a position of its own, in all of dim channels.
func inChannels[E any](values []E, dim int) (x []E) {
	for _, v := range values {
		x = append(x, slices.Repeat([]E{v}, dim)...)
	}
	return x
}

func TestNarrowingRoundsToNearestEven(t *testing.T) {
	check := func(t *testing.T, narrow func([]uint16, []float32) []uint16, x []float32, want ...uint16) {
		for _, n := range []int{1, 7, 45, 9000} {
			if got := narrow(nil, slices.Repeat(x, n)); !slices.Equal(got, slices.Repeat(want, n)) {
				t.Errorf("%d times %v ends in %x, want %x throughout", n, x, got[len(got)-len(x):], want)
			}
		}
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		check(t, kernels.ToFloat16, []float32{1 + 0x1p-11, 1 + 0x3p-11, 65519, 65520, 0x1p-25, 0x1.8p-25, -65520}, 0x3c00, 0x3c02, 0x7bff, 0x7c00, 0, 1, 0xfc00)
		check(t, kernels.ToBFloat16, []float32{1 + 0x1p-8, 1 + 0x3p-8, 3.4e38}, 0x3f80, 0x3f82, 0x7f80)
		for _, bits := range []uint32{0x7f800001, 0xff800001, 0x7fffffff, 0xffffffff} {
			x := tensorOf(77, math.Float32frombits(bits))
			requireSameBits(t, kernels.Widen(nil, kernels.Float16(kernels.ToFloat16[uint16](nil, x))), x)
			requireSameBits(t, kernels.Widen(nil, kernels.BFloat16(kernels.ToBFloat16[uint16](nil, x))), x)
		}
	})
}

func TestEvery16BitPatternIsReadExactly(t *testing.T) {
	patterns := make([]uint16, 1<<16)
	for i := range patterns {
		patterns[i] = uint16(i)
	}
	for _, c := range []struct {
		format oracle.Format
		view   func([]uint16) kernels.Values
		narrow func([]uint16, []float32) []uint16
	}{{oracle.Float16, kernels.Float16[uint16], kernels.ToFloat16[uint16]}, {oracle.BFloat16, kernels.BFloat16[uint16], kernels.ToBFloat16[uint16]}} {
		want, values := make([]float32, len(patterns)), c.view(patterns)
		for i, bits := range patterns {
			want[i] = float32(c.format.Value(bits))
		}
		testkit.OnEveryPath(t, func(t *testing.T) {
			requireSameBits(t, kernels.Widen(nil, values), want)
			requireSameBits(t, kernels.Widen(nil, c.view(c.narrow(nil, want))), want)
			for _, dim := range []int{1, 64} {
				b := values.Sequences(len(patterns)/dim, 1, dim)
				requireSameBits(t, kernels.Max(nil, b), want)
				testkit.AllNear(t, kernels.Sum(nil, b), want, 0, 0)
			}
		})
	}
}

func TestSumsAreNotKeptInTheStoredType(t *testing.T) {
	const n = 4096
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range trapDims[:5] {
			for want, values := range map[float32]kernels.Values{
				60000: kernels.Float16(kernels.ToFloat16[uint16](nil, tensorOf(n*dim, 60000))),
				1:     kernels.BFloat16(kernels.ToBFloat16[uint16](nil, tensorOf(n*dim, 1))),
				-64:   kernels.Int8(slices.Repeat([]byte{0x80}, n*dim), []float32{0.5}),
			} {
				testkit.AllNear(t, kernels.Mean(nil, values.Sequences(1, n, dim)), tensorOf(dim, want), 0, 2e-6)
				testkit.AllNear(t, kernels.Mean(nil, kernels.Lookup(values, dim, make([]int32, n))), tensorOf(dim, want), 0, 2e-6)
			}
		}
	})
}

func TestWeightedSumIsNotRebuiltFromAMean(t *testing.T) {
	nan := float32(math.NaN())
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range trapDims {
			for _, n := range []int{1, 9, 200} {
				b := kernels.Sequences(slices.Repeat(inChannels([]float32{5, nan, 3}, dim), n), 1, 3*n, dim)
				requireSameBits(t, kernels.WeightedSum(nil, b, slices.Repeat([]float32{1, 0, -1}, n)), tensorOf(dim, float32(2*n)))
				requireSameBits(t, kernels.WeightedSum(nil, b, slices.Repeat([]float32{float32(math.Inf(1)), 0, 1}, n)), tensorOf(dim, nan))
			}
		}
	})
}

func TestFaintWeightCarriesAScaleThatIsNotFinite(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, scale := range []float32{float32(math.NaN()), float32(math.Inf(1))} {
			for _, dim := range []int{1, 27, 400} {
				b := kernels.Int8(slices.Repeat([]int8{1}, 2*dim), []float32{3, scale}).Sequences(1, 2, dim)
				testkit.AllNear(t, kernels.SoftmaxPool(nil, b, []float32{0, -1000}, 1), tensorOf(dim, scale), 0, 0)
				testkit.AllNear(t, kernels.SoftmaxPool(nil, b, []float32{0, float32(math.Inf(-1))}, 1), tensorOf(dim, 3), 0, 0)
			}
		}
	})
}

func TestAnEmptyBagKeepsNothing(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range trapDims {
			for _, n := range []int{1, 7, 50} {
				table, offsets := inChannels([]float32{1, 2, 3}, dim), []int32{0}
				for i := range int32(n) {
					offsets = append(offsets, 3*i+2, 3*i+2, 3*i+3)
				}
				for _, b := range []kernels.Batch{
					kernels.Sequences(slices.Repeat(table, n), n, 3, dim),
					kernels.Lookup(kernels.Float16(kernels.ToFloat16[uint16](nil, table)), dim, slices.Repeat([]int64{0, 1, 2}, n)),
				} {
					b, dst := b.Split(kernels.Offsets(offsets)), tensorOf(3*n*dim, untouched)
					testkit.AllNear(t, kernels.Mean(dst, b), slices.Repeat(inChannels([]float32{1.5, 0, 3}, dim), n), 0, 2e-6)
					requireSameBits(t, kernels.Max(dst, b), slices.Repeat(inChannels([]float32{2, 0, 3}, dim), n))
					requireSameBits(t, kernels.First(dst, b), slices.Repeat(inChannels([]float32{1, 0, 3}, dim), n))
				}
			}
		}
	})
}

func TestPositionsCountFromTheStartOfTheirSpan(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range trapDims {
			b := kernels.Sequences(inChannels([]float32{0, 3, 0, 6, 0}, dim), 1, 5, dim).Split(kernels.Ranges([]int{2, 0, 1}, []int{5, 3, 3}))
			testkit.AllNear(t, kernels.SoftArgmax(nil, b, 0), inChannels([]float32{1, 1, 0}, dim), 1e-6, 0)
			testkit.AllNear(t, kernels.PositionMean(nil, b), inChannels([]float32{2, 1, 1}, dim), 0, 2e-6)
		}
	})
}

func TestStackPoolsOverOneOfItsVectors(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 21, 5000} {
			for _, pool := range []func([]float32, kernels.Batch) []float32{kernels.Mean, kernels.Max, kernels.Last, kernels.PositionMean} {
				x := ripple[float32](dim)
				stack := slices.Repeat([]kernels.Values{kernels.BFloat16(kernels.ToBFloat16[uint16](nil, tensorOf(dim, 2))), kernels.Float32(x)}, 150)
				want := pool(nil, kernels.Stack(stack))
				requireSameBits(t, pool(x, kernels.Stack(stack)), want)
			}
		}
	})
}

// TestPowerMeanKeepsItsSignBesideSubnormals allows a thousandth of the smallest normal number, which the stated bound would forgive whole.
func TestPowerMeanKeepsItsSignBesideSubnormals(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, at := range placements {
			b, _ := place[float32](column{x: []float64{1.1e-38, -1.2e-38, 1.1e-38}}, at)
			testkit.AllNear(t, kernels.PowerMean(nil, b, 9), tensorOf(b.Count*b.Dim, -8.087e-39), 1e-41, 0)
		}
	})
}
