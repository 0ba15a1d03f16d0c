package kernels_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func vectorOf(x ...float32) kernels.Batch { return kernels.Vector(x) }

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error %v, want %q", err, want)
	}
}

// mergeAnyhow adds runs of one item's positions to accumulators of their own, and merges those in a random tree.
func mergeAnyhow[A interface {
	Add(kernels.Batch, []float32)
	Merge(A) error
}](t *testing.T, random *rand.Rand, b kernels.Batch, side []float32, fresh func() A) A {
	var shards []A
	for lo, hi := 0, 0; lo < b.Len; lo = hi {
		hi = min(b.Len, lo+random.IntN(1<<random.IntN(8)))
		shards = append(shards, fresh())
		shards[len(shards)-1].Add(b.Split(kernels.Ranges([]int{lo}, []int{hi})), side)
	}
	for len(shards) > 1 {
		i := random.IntN(len(shards))
		other := shards[i]
		shards = slices.Delete(shards, i, i+1)
		requireNoError(t, shards[random.IntN(len(shards))].Merge(other))
	}
	return shards[0]
}

func TestAnyMergeTreeAgreesWithOneCall(t *testing.T) {
	const length, dim = 700, 19
	x, weights := randomTensor(1, length*dim), randomTensor(2, length)
	for i := range x {
		x[i] += 1000
	}
	for i, w := range weights {
		weights[i] = float32(math.Exp(8 * float64(w)))
	}
	b, scores := kernels.Sequences(x, 1, length, dim), randomTensor(3, length)
	testkit.OnEveryPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for _, w := range [][]float32{nil, weights} {
			variance := make([]float32, dim)
			a := mergeAnyhow(t, random, b, w, func() *kernels.MeanAccumulator { return new(kernels.MeanAccumulator) })
			testkit.AllNear(t, a.Mean(nil), kernels.MeanVariance(nil, variance, b, w, 1), 0, 2e-6)
			testkit.AllNear(t, a.Variance(nil, 1), variance, 0, 1e-5)
			for _, p := range []float64{math.Inf(-1), -1e30, -1, -1e-9, 0, 1e-300, 1, 2.5, 3, 5000, math.Inf(1)} {
				a := mergeAnyhow(t, random, b, w, func() *kernels.PowerAccumulator { return kernels.NewPowerAccumulator(p) })
				testkit.AllNear(t, a.Mean(nil), kernels.WeightedPowerMean(nil, b, w, p), 0, 2e-6)
			}
		}
		for _, temperature := range []float64{0, 1e-3, 1, 1e30} {
			a := mergeAnyhow(t, random, b, scores, func() *kernels.SoftmaxAccumulator { return kernels.NewSoftmaxAccumulator(temperature) })
			testkit.AllNear(t, a.Mean(nil), kernels.SoftmaxPool(nil, b, scores, temperature), 0, 2e-6)
			testkit.AllNear(t, a.LogSumExp(nil), kernels.LogSumExp(nil, kernels.Vector(scores), temperature), 0, 2e-6)
		}
	})
}

func TestAMillionPartsDoNotDrift(t *testing.T) {
	const parts, run = 1_000_000, 100
	// The second half lies one ulp above the first, so a mean that drifts would also show in the variance.
	low := float32(0.1)
	high := math.Nextafter32(low, 1)
	halfUlp := (float64(high) - float64(low)) / 2
	var mean kernels.MeanAccumulator
	power, softmax := kernels.NewPowerAccumulator(2.5), kernels.NewSoftmaxAccumulator(1)
	x := []float32{low}
	add := func(mean *kernels.MeanAccumulator, power *kernels.PowerAccumulator, softmax *kernels.SoftmaxAccumulator) {
		mean.Add(kernels.Vector(x), nil)
		power.Add(kernels.Vector(x), nil)
		softmax.Add(kernels.Vector(x), x)
	}
	for i := 0; i < parts; i += run { // one part of each run is added, and the others are merged, which is quicker
		if i == parts/2 {
			x[0] = high
		}
		add(&mean, power, softmax)
		m, p, s := new(kernels.MeanAccumulator), kernels.NewPowerAccumulator(2.5), kernels.NewSoftmaxAccumulator(1)
		add(m, p, s)
		for range run - 1 {
			if err := errors.Join(mean.Merge(m), power.Merge(p), softmax.Merge(s)); err != nil {
				t.Fatal(err)
			}
		}
	}
	testkit.AllNear(t, slices.Concat(mean.Mean(nil), power.Mean(nil), softmax.Mean(nil)), []float64{0.1, 0.1, 0.1}, 0, 2e-7)
	testkit.AllNear(t, mean.Variance(nil, 0), []float64{halfUlp * halfUlp}, 0, 2e-7)
	testkit.AllNear(t, softmax.LogSumExp(nil), []float64{0.1 + math.Log(parts)}, 0, 2e-7)
	testkit.AllNear(t, []float64{mean.Weight(0)}, []float64{parts}, 0, 0)
}

func TestPowerAccumulatorKeepsTheRulesAcrossParts(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	cases := []struct {
		name  string
		p     float64
		parts [][]float32
		want  float64
	}{
		{"an empty part is no zero", math.Inf(1), [][]float32{{}, {-2}, {}}, -2},
		{"nor in a minimum", math.Inf(-1), [][]float32{{2}, {}}, 2},
		{"a part's own mean underflows", 1e-3, [][]float32{{0, 0, 1}, tensorOf(2997, 1)}, math.Pow(2998.0/3000, 1000)},
		{"a part's own mean overflows", -1e-3, [][]float32{{inf, inf, 1}, tensorOf(2997, 1)}, math.Pow(2998.0/3000, -1000)},
		{"a part cancels", 3, [][]float32{{5, -5}, {-3}}, -math.Cbrt(9)},
		{"powers overflow", 40, [][]float32{{3e38}, {1e-38}}, 3e38 * math.Pow(0.5, 1.0/40)},
		{"geometric", 0, [][]float32{{0x1p-140}, {0x1p120, 0x1p23}}, 2},
		{"a zero beats an infinity", 0, [][]float32{{inf}, {0}, {3}}, 0},
		{"an infinity", 0, [][]float32{{2}, {inf}}, math.Inf(1)},
		{"an infinity beside a huge value", -7, [][]float32{{1.3e38, inf}}, 1.3e38 * math.Pow(2, 1.0/7)},
		{"opposite infinities", 3, [][]float32{{inf, 1}, {-inf}}, math.NaN()},
		{"a negative value beats a zero", -1, [][]float32{{0}, {-1}}, math.NaN()},
		{"a NaN beats a maximum", math.Inf(1), [][]float32{{nan}, {inf}}, math.NaN()},
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				added, merged := kernels.NewPowerAccumulator(c.p), kernels.NewPowerAccumulator(c.p)
				for i, x := range c.parts {
					added.Add(kernels.Vector(x), nil)
					shard := kernels.NewPowerAccumulator(c.p)
					shard.Add(kernels.Vector(c.parts[len(c.parts)-1-i]), nil)
					requireNoError(t, merged.Merge(shard))
				}
				testkit.AllNear(t, append(added.Mean(nil), merged.Mean(nil)...), []float64{c.want, c.want}, 0, 2e-6)
			})
		}
	})
}

func TestSoftmaxAccumulatorSkipsOnlyWhatIsBeaten(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			temperature          float64
			x, score, laterScore float32
			want                 float32
		}{{0, nan, 1, 2, 7}, {1, nan, 1, inf, 7}, {1, nan, -inf, 0, 7}, {1, nan, -1e30, 0, nan}, {1, inf, -1e30, 0, inf}, {0, 1, nan, inf, nan}, {1, 1, inf, inf, 4}} {
			a := kernels.NewSoftmaxAccumulator(c.temperature)
			a.Add(vectorOf(c.x), []float32{c.score})
			a.Add(vectorOf(7), []float32{c.laterScore})
			testkit.AllNear(t, a.Mean(nil), []float32{c.want}, 0, 0)
		}
	})
}

func TestEmptyAccumulators(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		var a kernels.MeanAccumulator
		a.Add(kernels.Stack(nil), nil)
		a.Add(kernels.Batch{Count: math.MaxInt}, nil)
		requireNoError(t, a.Merge(new(kernels.MeanAccumulator)))
		requireSameBits(t, a.Mean(nil), nil)
		requireSameBits(t, a.Variance(tensorOf(3, 9), 1), tensorOf(3, 0))
		requireSameBits(t, kernels.NewSoftmaxAccumulator(1).LogSumExp(tensorOf(2, 9)), tensorOf(2, float32(math.Inf(-1))))

		a.Add(kernels.Sequences(nil, 2, 0, 1), nil)
		requireSameBits(t, a.Mean(nil), tensorOf(2, 0))
		a.Add(kernels.Rows([]float32{1, 3, 5, 7}, 2).Masked(kernels.Lengths([]int{2, 0})), nil)
		a.Add(kernels.Stack(nil), nil)
		requireSameBits(t, append(a.Mean(nil), a.Variance(nil, 1)...), []float32{2, 0, 2, 0})
		testkit.AllNear(t, []float64{a.Weight(0), a.Weight(1)}, []float64{2, 0}, 0, 0)

		var counter kernels.MeanAccumulator
		counter.Add(kernels.Batch{Count: 1, Len: math.MaxInt}, nil)
		testkit.AllNear(t, []float64{counter.Weight(0)}, []float64{math.MaxInt}, 0, 0)
	})
}

func TestMergeSharesNoMemory(t *testing.T) {
	var a, b kernels.MeanAccumulator
	a.Add(vectorOf(1, 3), nil)
	requireNoError(t, b.Merge(&a))
	requireNoError(t, b.Merge(&b))
	b.Add(vectorOf(7), nil)
	testkit.AllNear(t, slices.Concat(a.Mean(nil), b.Mean(nil), b.Variance(nil, 1)), []float32{2, 3, 6}, 0, 1e-7)
}

func TestAccumulatorsRefuseWhatDoesNotFit(t *testing.T) {
	var a, wider kernels.MeanAccumulator
	a.Add(vectorOf(1, 3), nil)
	wider.Add(kernels.Sequences([]float32{1, 3}, 1, 1, 2), nil)
	requireError(t, a.Merge(&wider), "kernels.MeanAccumulator.Merge: the other's Count×Dim is 1×2, want 1×1")
	requireError(t, kernels.NewPowerAccumulator(2).Merge(kernels.NewPowerAccumulator(3)), "the other's p is 3, want 2")
	requireError(t, kernels.NewSoftmaxAccumulator(1).Merge(kernels.NewSoftmaxAccumulator(0)), "the other's temperature is 0, want 1")

	testkit.Panics(t, "Count×Dim is 2×1, want 1×1", func() { a.Add(kernels.Rows([]float32{1, 2}, 1), nil) })
	testkit.Panics(t, "len(weights) is 1, want Count×Len = 2", func() { a.Add(vectorOf(1, 2), []float32{1}) })
	testkit.Panics(t, "len(dst) is 2, want Count×Dim = 1", func() { a.Mean(make([]float32, 2)) })
	testkit.Panics(t, "correction is -1", func() { a.Variance(nil, -1) })
	testkit.Panics(t, "item is 1, want less than Count = 1", func() { a.Weight(1) })
	testkit.Panics(t, "p is NaN", func() { kernels.NewPowerAccumulator(math.NaN()) })
	testkit.Panics(t, "temperature is -1", func() { kernels.NewSoftmaxAccumulator(-1) })
	testkit.Panics(t, "len(scores) is 0", func() { kernels.NewSoftmaxAccumulator(1).Add(vectorOf(1), nil) })
	if math.MaxInt > math.MaxInt32 {
		testkit.Panics(t, "past the limit", func() { new(kernels.MeanAccumulator).Add(kernels.Batch{Count: math.MaxInt, Dim: 1}, nil) })
	}
	requireSameBits(t, append(a.Mean(nil), a.Variance(nil, 0)...), []float32{2, 1})
}

func TestSpreadAndAccumulatorsAllocateNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector empties pools at random")
	}
	x, side, dst, spread := tensorOf(2*40*20, 3), tensorOf(2*40, 1), make([]float32, 2*20), make([]float32, 2*20)
	testkit.OnEveryPath(t, func(t *testing.T) {
		mean, power, softmax := new(kernels.MeanAccumulator), kernels.NewPowerAccumulator(3), kernels.NewSoftmaxAccumulator(1)
		allocations := testing.AllocsPerRun(10, func() {
			b := kernels.Sequences(x, 2, 40, 20)
			kernels.MeanStdDev(dst, spread, b, side, 1)
			kernels.LogSumExp(dst, b, 1)
			mean.Add(b, side)
			power.Add(b, side)
			softmax.Add(b, side)
			requireNoError(t, mean.Merge(mean))
			mean.Variance(dst, 1)
			power.Mean(dst)
			softmax.Mean(dst)
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func TestACopyOfAnAccumulatorSharesItsState(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		var mean kernels.MeanAccumulator
		power := kernels.NewPowerAccumulator(1)
		mean.Add(vectorOf(1), nil)
		power.Add(vectorOf(1), nil)
		meanCopy, powerCopy := mean, *power
		mean.Add(vectorOf(2, 3), nil)
		power.Add(vectorOf(2, 3), nil)
		meanCopy.Add(vectorOf(10), nil)
		powerCopy.Add(vectorOf(10), nil)
		testkit.AllNear(t, slices.Concat(mean.Mean(nil), meanCopy.Mean(nil), power.Mean(nil), powerCopy.Mean(nil)), tensorOf(4, 4), 0, 2e-6)
	})
}

func TestWeightsThatLeaveFloat64GiveNaN(t *testing.T) {
	for _, c := range []struct{ weight, mean, plain, corrected float64 }{
		{1e-140, 2, 1, 2}, {1e140, 2, 1, 2}, {3e-162, 2, 1, math.NaN()}, {1e200, 2, 1, math.NaN()}, {1e308, math.NaN(), math.NaN(), math.NaN()},
	} {
		var mean generic.MeanAccumulator[float64]
		power := generic.NewPowerAccumulator[float64](1)
		b, weights := generic.Vector([]float64{1, 3}), []float64{c.weight, c.weight}
		mean.Add(b, weights)
		power.Add(b, weights)
		got := slices.Concat(mean.Mean(nil), power.Mean(nil), mean.Variance(nil, 0), mean.Variance(nil, 1))
		testkit.AllNear(t, got, []float64{c.mean, c.mean, c.plain, c.corrected}, 0, 1e-14)
	}
}
