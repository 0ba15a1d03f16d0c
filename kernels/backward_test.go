package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestGeMBackwardTraps(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			x, dx      []float32
			p, eps, dp float64
		}{
			{[]float32{0, 1, 3}, []float32{0, 0.07519481, 0.6767533}, 3, 1e-6, 0.2209640},
			{[]float32{0, 1, 3}, []float32{0, 0.07519481, 0.6767533}, 3, 0, 0.2209640},
			{[]float32{100, 200}, []float32{1.842376e-6, 0.9659355}, 20, 1e-6, 0.3347612},
			{[]float32{0, 0}, []float32{0.5, 0.5}, 3, 0, 0},
			{[]float32{-1, 0}, []float32{0, 0}, 3, 1e-6, 0},
			{[]float32{1, 2, 2}, []float32{0, 0.5, 0.5}, 1e300, 1e-6, 0},
		} {
			// Repeating the values keeps the mean, and reaches each way to fill the lanes.
			for _, repeats := range []int{1, 20, 300} {
				for _, dim := range []int{1, 3, 70} {
					var x, want []float32
					for i := range repeats * len(c.x) {
						x, want = append(x, tensorOf(dim, c.x[i%len(c.x)])...), append(want, tensorOf(dim, c.dx[i%len(c.x)]/float32(repeats))...)
					}
					dp := kernels.GeMBackward(x, kernels.Sequences(x, 1, len(x)/dim, dim), c.p, c.eps, tensorOf(dim, 1))
					testkit.AllNear(t, x, want, 0, 2e-6)
					testkit.AllNear(t, []float64{dp / float64(dim)}, []float64{c.dp}, 1e-20, 1e-6)
				}
			}
		}
	})
}

// A steep slope brings a subnormal dy back into the normal range, with all its digits.
func TestGeMBackwardOfASubnormalDy(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 3, 70} {
			const dy = 0x1p-147
			x := slices.Concat(tensorOf(dim, 0x1p-60), tensorOf(2*dim, 1))
			kernels.GeMBackward(x, kernels.Sequences(x, 1, 3, dim), 0.5, 0, tensorOf(dim, dy))
			testkit.AllNear(t, x[:dim], tensorOf(dim, dy*0x1p30*2/9), 0, 2e-6)
		}
	})
}

func TestNaNScoreSpoilsTheGradientsBesideAnInfinity(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, repeats := range []int{1, 20, 2000} {
			for _, dim := range []int{1, 3} {
				n, scores := 4*repeats, slices.Repeat([]float32{1, inf, -inf, nan}, repeats)
				dx, dscores := tensorOf(n*dim, 1), tensorOf(n, 1)
				kernels.SoftmaxPoolBackward(dx, dscores, kernels.Sequences(dx, 1, n, dim), scores, 1, tensorOf(dim, 1))
				testkit.AllNear(t, dx, slices.Repeat(slices.Concat(tensorOf(2*dim, nan), tensorOf(dim, 0), tensorOf(dim, nan)), repeats), 0, 0)
				testkit.AllNear(t, dscores, slices.Repeat([]float32{nan, nan, 0, nan}, repeats), 0, 0)
			}
		}
	})
}

func TestClipNormAtAnySize(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, size := range []float64{1e30, 1, 0x1p-80, 0x1p-140, 0x1p125} {
			for _, n := range []int{1, 100, 40000} {
				grads, root := [][]float32{tensorOf(n, float32(3*size)), nil, tensorOf(n, float32(4*size))}, math.Sqrt(float64(n))
				limit := min(size, 1e-3) * root
				testkit.AllNear(t, []float64{kernels.ClipNorm(grads, limit)}, []float64{5 * size * root}, 0, 2e-6)
				testkit.AllNear(t, slices.Concat(grads...), slices.Concat(tensorOf(n, float32(0.6*limit/root)), tensorOf(n, float32(0.8*limit/root))), 0x1p-149, 2e-6)
			}
		}
	})
}

func TestClipNormThatIsNotFiniteChangesNothing(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			grads := [][]float32{randomTensor(1, 50000), append(randomTensor(2, 99), float32(bad))}
			before := slices.Concat(grads...)
			testkit.AllNear(t, []float64{kernels.ClipNorm(grads, 1)}, []float64{math.Abs(bad)}, 0, 0)
			requireSameBits(t, slices.Concat(grads...), before)
		}
	})
}

func TestTinyWeightHidesNoNaN(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, n := range []int{1, 100, 5000} {
			for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1))} {
				for _, update := range []func(avg []float32){
					func(avg []float32) { kernels.MeanUpdate(avg, tensorOf(n, bad), math.MaxInt) },
					func(avg []float32) { kernels.EMAUpdate(avg, tensorOf(n, bad), 1-0x1p-53) },
					func(avg []float32) { kernels.EMAUpdateCompensated(avg, tensorOf(n, 0), tensorOf(n, bad), 1-0x1p-53) },
					func(avg []float32) {
						copy(avg, tensorOf(n, bad))
						kernels.EMAUpdate(avg, tensorOf(n, 1), math.SmallestNonzeroFloat64)
					},
				} {
					avg := tensorOf(n, 1)
					update(avg)
					testkit.AllNear(t, avg, tensorOf(n, bad), 0, 0)
				}
			}
		}
		dscores := make([]float32, 2)
		kernels.SoftmaxPoolBackward(nil, dscores, kernels.Vector([]float32{1, float32(math.NaN())}), []float32{0, -1e30}, 1, []float32{1})
		testkit.AllNear(t, dscores, []float64{math.NaN(), math.NaN()}, 0, 0)
	})
}

// attentionGradients takes those that wanted marks, in the order X, W, Bias, V, and leaves the others nil.
func attentionGradients(a *kernels.Attention, b kernels.Batch, dy []float32, hidden int, wanted uint) (all [4][]float32) {
	for i, n := range []int{len(b.Data), hidden * b.Dim, hidden, hidden} {
		if wanted>>i&1 == 1 {
			all[i] = tensorOf(n, float32(math.NaN()))
		}
	}
	a.Backward(kernels.AttentionGradients{X: all[0], W: all[1], Bias: all[2], V: all[3]}, b, dy)
	return all
}

// The shapes have an item longer than a chunk, several groups of items, and rows longer than one call of a loop takes.
func TestAttentionBackwardInBlocks(t *testing.T) {
	for _, shape := range [][4]int{{1, 4500, 3, 5}, {45, 100, 4, 5}, {2, 3, 2100, 18}, {2, 9, 6, 2100}} {
		count, length, dim, hidden := shape[0], shape[1], shape[2], shape[3]
		x, dy, w, bias, v := randomTensor(1, count*length*dim), randomTensor(2, count*dim), randomTensor(3, hidden*dim), randomTensor(4, hidden), randomTensor(5, hidden)
		kernels.ClipNorm([][]float32{w}, math.Sqrt(float64(hidden)))
		kernels.ClipNorm([][]float32{v}, 1)
		want := generic.AttentionGradients[float64]{X: widened(x), W: widened(w), Bias: widened(v), V: widened(v)}
		generic.NewAttention(widened(w), widened(bias), widened(v)).Backward(want, generic.Sequences(widened(x), count, length, dim), widened(dy))
		a, b := kernels.NewAttention(w, bias, v), kernels.Sequences(x, count, length, dim)
		testkit.OnEveryPath(t, func(t *testing.T) {
			got := attentionGradients(a, b, dy, hidden, 0b1111)
			for i, want := range [][]float64{want.X, want.W, want.Bias, want.V} {
				testkit.AllNear(t, got[i], want, 1e-5*max(slices.Max(want), -slices.Min(want)), 0)
				withEagerThreads(func() { requireSameBits(t, attentionGradients(a, b, dy, hidden, 1<<i)[i], got[i]) })
			}
		})
	}
}

func TestMinErrorPoolOfWideRows(t *testing.T) {
	const dim = 1<<14 + 21
	for _, length := range []int{2, 25} {
		x := randomTensor(1, length*dim)
		for i := range x {
			x[i] += float32(i / dim % 3)
		}
		want := generic.MinErrorPool(nil, nil, generic.Sequences(widened(x), 1, length, dim))
		testkit.AllNear(t, kernels.MinErrorPool(nil, nil, kernels.Sequences(x, 1, length, dim)), want, 1e-5, 0)
	}
}

func TestTrainingOnNothingReturnsAtOnce(t *testing.T) {
	const huge = math.MaxInt >> 8
	none := []float32{}
	testkit.OnEveryPath(t, func(t *testing.T) {
		b, a := kernels.Batch{Count: huge}, kernels.NewAttention([]float32{1, 2}, nil, []float32{3})
		kernels.WeightedMeanBackward(none, none, b, none, none)
		kernels.SoftmaxPoolBackward(none, none, b, none, 1, none)
		kernels.MinErrorPool(none, none, b)
		a.Scores(none, b)
		a.Pool(none, none, b)
		dw := []float32{7, 7}
		a.Backward(kernels.AttentionGradients{X: none, W: dw}, b, none)
		requireSameBits(t, dw, []float32{0, 0})
		if dp, norm := kernels.GeMBackward(none, b, 3, 0, none), kernels.ClipNorm([][]float32{none}, 0); dp != 0 || norm != 0 {
			t.Errorf("dp is %v and the norm %v, want zeros", dp, norm)
		}
	})
}

func TestStepOfTrainingDoesNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("sync.Pool drops buffers under the race detector")
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 20} {
			x, dy, side, w, v := randomTensor(1, 18*dim), randomTensor(2, 2*dim), randomTensor(3, 18), randomTensor(4, 5*dim), randomTensor(5, 5)
			dx, dside, y, a := slices.Clone(x), slices.Clone(side), slices.Clone(dy), kernels.NewAttention(w, nil, v)
			grads := kernels.AttentionGradients{X: dx, W: slices.Clone(w), V: slices.Clone(v)}
			params, byParams, m, squares := [][]float32{v}, [][]float32{grads.V}, [][]float32{tensorOf(5, 0)}, [][]float32{tensorOf(5, 0)}
			half := kernels.Float16(kernels.ToFloat16[uint16](nil, x)).Sequences(1, 18, dim).Split(kernels.Offsets([]int{0, 7, 18}))
			for _, b := range []kernels.Batch{kernels.Sequences(x, 2, 9, dim), half} {
				step := func() {
					kernels.WeightedMeanBackward(dx, dside, b, side, dy)
					kernels.SoftmaxPoolBackward(dx, dside, b, side, 1, dy)
					kernels.GeMBackward(dx, b, 3, 1e-6, dy)
					kernels.NormalizeBackward(dx, x, dim, x)
					kernels.MinErrorPool(y, dside, b)
					a.Pool(y, dside, b)
					a.Backward(grads, b, dy)
					kernels.ClipNorm(byParams, 0.1)
					kernels.AdamStepBatch(params, byParams, m, squares, 1, kernels.DefaultAdam())
					a.Set(w, nil, v)
				}
				testing.AllocsPerRun(10, step) // the kernels share their buffers, which must each grow to the largest use
				if n := testing.AllocsPerRun(10, step); n != 0 {
					t.Errorf("Dim %d: %v allocations", dim, n)
				}
			}
		}
	})
}

func TestTrainingPanicsBeforeItWrites(t *testing.T) {
	x, dy, scores := randomTensor(1, 6), randomTensor(2, 2), randomTensor(3, 3)
	b, out := kernels.Sequences(x, 1, 3, 2), tensorOf(9, 7)
	dx, d, a := out[:6], out[6:], kernels.NewAttention(x, nil, scores)
	overlapping, longDy := b.Split(kernels.Ranges([]int{0, 1}, []int{2, 3})), randomTensor(4, 4)
	adam := func(m ...[]float32) {
		kernels.AdamStepBatch([][]float32{dx, d}, [][]float32{x, scores}, m, [][]float32{tensorOf(6, 0), tensorOf(3, 0)}, 1, kernels.DefaultAdam())
	}
	for want, call := range map[string]func(){
		"len(dy) is 3, want Count×Dim = 2":             func() { kernels.WeightedMeanBackward(dx, d, b, nil, scores) },
		"len(dweights) is 2, want Count×Len = 3":       func() { kernels.WeightedMeanBackward(dx, d[:2], b, nil, dy) },
		"dweights overlaps dx":                         func() { kernels.WeightedMeanBackward(dx, dx[:3], b, nil, dy) },
		"dscores overlaps scores":                      func() { kernels.SoftmaxPoolBackward(dx, d, b, d, 1, dy) },
		"temperature is 0, want it finite and above 0": func() { kernels.SoftmaxPoolBackward(dx, d, b, scores, 0, dy) },
		"needs spans in order":                         func() { kernels.SoftmaxPoolBackward(nil, d, overlapping, scores, 1, longDy) },
		"p is 0, want it finite and not 0":             func() { kernels.GeMBackward(dx, b, 0, 0, dy) },
		"p is +Inf":                                    func() { kernels.GeMBackward(dx, b, math.Inf(1), 0, dy) },
		"dx overlaps dy":                               func() { kernels.GeMBackward(dx, b, 3, 0, dx[:2]) },
		"len(dy) is 2, want len(x) = 6":                func() { kernels.NormalizeBackward(dx, x, 2, dy) },
		"len(grads.W) is 3, want len(w) = 6":           func() { a.Backward(kernels.AttentionGradients{X: dx, W: d}, b, dy) },
		"grads.V overlaps grads.Bias":                  func() { a.Backward(kernels.AttentionGradients{Bias: d, V: d}, b, dy) },
		"Set: len(w) is 3":                             func() { a.Set(scores, nil, scores) },
		"limit is NaN":                                 func() { kernels.ClipNorm([][]float32{out}, math.NaN()) },
		"len(m) is 1, want len(params) = 2":            func() { adam(tensorOf(6, 0)) },
		"len(m[1]) is 2, want len(params[1]) = 3":      func() { adam(tensorOf(6, 0), dy) },
		"m[1] overlaps grads[1]":                       func() { adam(tensorOf(6, 0), scores) },
	} {
		testkit.Panics(t, want, call)
		requireSameBits(t, out, tensorOf(9, 7))
	}
}
