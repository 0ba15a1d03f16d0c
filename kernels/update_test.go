package kernels_test

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

const (
	everyLoopPart = 128 + 16 + 3          // reaches the unrolled body, a lone vector and the tail
	severalBlocks = 1<<16 + everyLoopPart // reaches a later call of the assembly
)

func TestEMAUpdateEdges(t *testing.T) {
	inf, nan, minusZero := float32(math.Inf(1)), float32(math.NaN()), float32(math.Copysign(0, -1))
	cases := []struct {
		name         string
		avg, x       float32
		decay        float64
		want         float32
		approximates bool
	}{
		{"ordinary", 2, 10, 0.75, 4, false},
		{"low decay", 2, 10, 0.25, 8, false},
		{"decay 0 copies", 1e8, 1, 0, 1, false},
		{"decay 0 forgets NaN", nan, 1e-40, 0, 1e-40, false},
		{"decay 1 ignores NaN", 1e-40, nan, 1, 1e-40, false},
		{"frozen", 3, 3, 0.9, 3, false},
		{"frozen at low decay", 3, 3, 0.1, 3, false},
		{"frozen -Inf", -inf, -inf, 0.9, -inf, false},
		{"frozen subnormal", 1e-40, 1e-40, 0.9, 1e-40, false},
		{"frozen -0", minusZero, minusZero, 0.9, minusZero, false},
		{"difference overflows", 3e38, -3e38, 0.75, 1.5e38, true},
		{"difference overflows at low decay", 3e38, -3e38, 0.25, -1.5e38, true},
		{"toward the largest", 1.1e38, math.MaxFloat32, 1e-9, math.MaxFloat32, true},
		{"infinite avg", inf, 1, 0.9, inf, false},
		{"infinite avg at a tiny decay", inf, 1, 1e-60, inf, false},
		{"infinite x", 1, -inf, 0.9, -inf, false},
		{"opposite infinities", inf, -inf, 0.9, nan, false},
		{"NaN", 1, nan, 0.9, nan, false},
		{"decays out of range", 1.2e-38, 0, 0.9, 0, false},
	}
	updates := map[string]func(avg, x []float32, decay float64){
		"plain": kernels.EMAUpdate,
		"batch": func(avg, x []float32, decay float64) {
			kernels.EMAUpdateBatch([][]float32{nil, avg}, [][]float32{{}, x}, decay)
		},
		"compensated": func(avg, x []float32, decay float64) {
			kernels.EMAUpdateCompensated(avg, make([]float32, len(avg)), x, decay)
		},
	}
	start, target := randomTensor(1, severalBlocks), randomTensor(2, severalBlocks)
	places := []int{0, 17, 63, 100, 130, everyLoopPart - 1, severalBlocks - 100, severalBlocks - 1}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for name, update := range updates {
			for _, c := range cases {
				t.Run(name+"/"+c.name, func(t *testing.T) {
					for _, n := range []int{1, everyLoopPart, severalBlocks} {
						// The edge case sits among ordinary values, which must not notice it.
						avg, x, want := slices.Clone(start[:n]), slices.Clone(target[:n]), slices.Clone(start[:n])
						update(want, x, c.decay)
						last, _ := slices.BinarySearch(places, n)
						for _, i := range places[:last] {
							avg[i], x[i], want[i] = c.avg, c.x, c.want
						}
						update(avg, x, c.decay)
						if c.approximates {
							testkit.AllNear(t, avg, want, 0, 3e-7)
						} else {
							requireSameBits(t, avg, want)
						}
					}
				})
			}
		}
	})
}

func TestEMAUpdateBound(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, decay := range []float64{1e-9, 0.1, 0.5, 0.51, 0.9, 0.99999} {
			for n := range everyLoopPart {
				start, x := randomTensor(3, n), randomTensor(4, n)
				avg := slices.Clone(start)
				kernels.EMAUpdate(avg, x, decay)
				for i := range avg {
					a, b := float64(start[i]), float64(x[i])
					if want := decay*a + (1-decay)*b; !testkit.Near(float64(avg[i]), want, 3e-7*max(math.Abs(a), math.Abs(b))) {
						t.Fatalf("decay %v: value %d of %d is %v, want %v", decay, i, n, avg[i], want)
					}
				}
			}
		}
	})
}

func TestEMAUpdateBatchEqualsSeparateCalls(t *testing.T) {
	type tensor []float32
	defer kernels.SetThreads(kernels.SetThreads(3))
	defer func(least int64) { parallel.LeastWork = least }(parallel.LeastWork)
	for _, parallel.LeastWork = range []int64{parallel.LeastWork, 1} {
		testkit.OnEveryPath(t, func(t *testing.T) {
			var avg, x, want []tensor
			for i := range 200 {
				n := i * 37 % everyLoopPart
				if i%90 == 5 {
					n = 5000
				}
				avg, x = append(avg, randomTensor(uint64(i), n)), append(x, randomTensor(uint64(i+1), n))
				want = append(want, slices.Clone(avg[i]))
			}
			for _, decay := range []float64{0.9, 0.2} {
				kernels.EMAUpdateBatch(avg, x, decay)
				for i := range avg {
					kernels.EMAUpdate(want[i], x[i], decay)
					requireSameBits(t, avg[i], want[i])
				}
			}
		})
	}
}

func TestEMAUpdateDoesNotDrift(t *testing.T) {
	const decay, n = 0.9999, 64 + 16 + 3
	noisy := randomTensor(5, 1009+n)
	for i := range noisy {
		noisy[i] = 1 + noisy[i]/10
	}
	want, wide := widened(tensorOf(n, 1)), widened(noisy)
	for step := range 100_000 {
		for i, x := range wide[step%1009:][:n] {
			want[i] = decay*want[i] + (1-decay)*x
		}
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		avg := tensorOf(n, 1)
		for step := range 100_000 {
			kernels.EMAUpdate(avg, noisy[step%1009:][:n], decay)
		}
		testkit.AllNear(t, avg, want, 1e-5, 0)
	})
}

func TestEMAUpdateCompensatedDoesNotStall(t *testing.T) {
	want := 1 + 0x1p-11*(1-math.Pow(0.9999, 20_000))
	testkit.OnEveryPath(t, func(t *testing.T) {
		avg, residual, x := tensorOf(everyLoopPart, 1), tensorOf(everyLoopPart, 0), tensorOf(everyLoopPart, 1+0x1p-11)
		for range 20_000 {
			kernels.EMAUpdateCompensated(avg, residual, x, 0.9999)
		}
		requireSameBits(t, avg, tensorOf(everyLoopPart, 1.00042221))
		for i := range avg {
			if got := float64(avg[i]) + float64(residual[i]); !testkit.Near(got, want, 1e-10) {
				t.Fatalf("avg + residual at %d is %v, want %v", i, got, want)
			}
		}
	})
}

func TestAveragesDecayToZero(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		zeros := tensorOf(everyLoopPart, 0)
		plain, avg, residual := tensorOf(everyLoopPart, 1), tensorOf(everyLoopPart, 1), tensorOf(everyLoopPart, 0)
		for range 3000 {
			kernels.EMAUpdate(plain, zeros, 0.9)
			kernels.EMAUpdateCompensated(avg, residual, zeros, 0.9)
		}
		requireSameBits(t, slices.Concat(plain, avg, residual), tensorOf(3*everyLoopPart, 0))
	})
}

func TestMeanUpdate(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		mean, want := tensorOf(everyLoopPart, float32(math.NaN())), make([]float64, everyLoopPart)
		for count := 1; count <= 20; count++ {
			x := randomTensor(uint64(count), everyLoopPart)
			kernels.MeanUpdate(mean, x, count)
			for i := range x {
				want[i] += float64(x[i]) / 20
			}
		}
		testkit.AllNear(t, mean, want, 3e-7, 0)
	})
}

func TestDebias(t *testing.T) {
	avg := randomTensor(6, severalBlocks)
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, decay := range []float64{0, 0.9, 1 - 1e-13} {
			for _, step := range []int{1, 77, math.MaxInt32} {
				want, correction := widened(avg), -math.Expm1(float64(step)*math.Log(decay))
				for i := range want {
					want[i] /= correction
				}
				testkit.AllNear(t, kernels.Debias(nil, avg, decay, step), want, 0, 3e-7)
				inPlace := slices.Clone(avg)
				testkit.AllNear(t, kernels.Debias(inPlace, inPlace, decay, step), want, 0, 3e-7)
			}
		}
	})
}

func TestFloat64UpdatesKeepTheirRangeAndPrecision(t *testing.T) {
	avg := []float64{1, 1e-300, 1.6e308, 0x1p-1022}
	generic.EMAUpdate(avg, []float64{1 + 0x1p-48, 0, -1.6e308, 0}, 0.75)
	testkit.AllNear(t, avg, []float64{1 + 0x1p-50, 0.75e-300, 0.8e308, 0}, 0, 3e-16)

	avg, residual := []float64{1}, []float64{0}
	for range 20_000 {
		generic.EMAUpdateCompensated(avg, residual, []float64{1 + 0x1p-42}, 0.9999)
	}
	testkit.AllNear(t, avg, []float64{1 + 0x1p-42*(1-math.Pow(0.9999, 20_000))}, 0, 0)
}

func TestTrainingIgnoresThreadsAndAlignment(t *testing.T) {
	if race.Enabled {
		t.Skip("too slow under the race detector")
	}
	const n = 3_100_000
	x, start := slices.Repeat(randomTensor(7, n/100), 100), slices.Repeat(randomTensor(8, n/125), 125)
	cut := func(s []float32) [][]float32 { return [][]float32{s[:5], s[5:5], s[5 : n-999], s[n-999:]} }
	run := func(threads, offset int) []float32 {
		defer kernels.SetThreads(kernels.SetThreads(threads))
		state := make([]float32, offset+4*n)[offset:]
		avg, residual, m, v := state[:n], state[n:2*n], state[2*n:3*n], state[3*n:]
		copy(avg, start)
		shadow := kernels.NewShadow(cut(avg), kernels.ShadowConfig{Decay: 0.9, Compensated: true})
		kernels.EMAUpdate(avg, x, 0.9)
		kernels.EMAUpdateBatch(cut(avg), cut(x), 0.9)
		kernels.EMAUpdateCompensated(avg, residual, x, 0.9)
		kernels.Debias(avg, avg, 0.9, 3)
		kernels.AdamStep(avg, x, m, v, 1, kernels.DefaultAdam())
		shadow.Update()
		shadow.Swap()
		return state
	}
	if !slices.Equal(run(1, 0), run(3, 5)) {
		t.Error("the results differ")
	}
}

// Tensors mapped from a file may start at any byte.
func TestTrainingAtEveryByteOfACacheLine(t *testing.T) {
	const n = 1500
	x, memory := randomTensor(9, n), make([]byte, 4*n+64)
	train := func(avg []float32) []float32 {
		copy(avg, randomTensor(10, n))
		shadow := kernels.NewShadow([][]float32{avg}, kernels.ShadowConfig{Decay: 0.9})
		kernels.EMAUpdate(avg, x, 0.9)
		kernels.EMAUpdateCompensated(avg, make([]float32, n), x, 0.9)
		kernels.Debias(avg, avg, 0.9, 3)
		kernels.AdamStep(avg, x, make([]float32, n), make([]float32, n), 1, kernels.DefaultAdam())
		shadow.Update()
		shadow.Swap()
		return avg
	}
	want := train(make([]float32, n))
	for offset := range 64 {
		requireSameBits(t, train(unsafe.Slice((*float32)(unsafe.Pointer(&memory[offset])), n)), want)
	}
}

func TestTrainingPanics(t *testing.T) {
	buffer := randomTensor(9, 16)
	before := slices.Clone(buffer)
	a, b, c, d, shifted := buffer[:4], buffer[4:8], buffer[8:12], buffer[12:], buffer[1:5]
	adam := func(change func(*kernels.AdamConfig)) func() {
		cfg := kernels.DefaultAdam()
		change(&cfg)
		return func() { kernels.AdamStep(a, b, c, d, 1, cfg) }
	}
	for want, call := range map[string]func(){
		"EMAUpdate: len(x) is 3, want len(avg) = 4":            func() { kernels.EMAUpdate(a, b[:3], 0.5) },
		"EMAUpdate: decay is NaN":                              func() { kernels.EMAUpdate(a, b, math.NaN()) },
		"EMAUpdate: decay is 1.5":                              func() { kernels.EMAUpdate(nil, nil, 1.5) },
		"EMAUpdate: avg overlaps x":                            func() { kernels.EMAUpdate(a, shifted, 0.5) },
		"EMAUpdateBatch: len(x) is 1, want len(avg) = 2":       func() { kernels.EMAUpdateBatch([][]float32{a, b}, [][]float32{c}, 0.5) },
		"EMAUpdateBatch: len(x[1]) is 1, want len(avg[1]) = 4": func() { kernels.EMAUpdateBatch([][]float32{a, b}, [][]float32{c, d[:1]}, 0.5) },
		"EMAUpdateBatch: avg[1] overlaps x[1]":                 func() { kernels.EMAUpdateBatch([][]float32{c, a}, [][]float32{d, shifted}, 0.5) },
		"EMAUpdateBatch: decay is -1":                          func() { kernels.EMAUpdateBatch([][]float32{a}, [][]float32{b}, -1) },
		"EMAUpdateCompensated: len(residual) is 0":             func() { kernels.EMAUpdateCompensated(a, nil, b, 0.5) },
		"EMAUpdateCompensated: residual overlaps avg":          func() { kernels.EMAUpdateCompensated(a, a, b, 0.5) },
		"EMAUpdateCompensated: residual overlaps x":            func() { kernels.EMAUpdateCompensated(a, b, b, 0.5) },
		"MeanUpdate: count is 0":                               func() { kernels.MeanUpdate(a, b, 0) },
		"MeanUpdate: len(x) is 0, want len(mean) = 4":          func() { kernels.MeanUpdate(a, nil, 1) },
		"Debias: decay is 1":                                   func() { kernels.Debias(a, b, 1, 1) },
		"Debias: step is 0":                                    func() { kernels.Debias(a, b, 0.5, 0) },
		"Debias: len(dst) is 2":                                func() { kernels.Debias(a[:2], b, 0.5, 1) },
		"Debias: dst overlaps avg":                             func() { kernels.Debias(a, shifted, 0.5, 1) },
		"AdamStep: step is 0":                                  func() { kernels.AdamStep(a, b, c, d, 0, kernels.DefaultAdam()) },
		"AdamStep: len(v) is 3":                                func() { kernels.AdamStep(a, b, c, d[:3], 1, kernels.DefaultAdam()) },
		"AdamStep: v overlaps m":                               func() { kernels.AdamStep(a, b, c, c, 1, kernels.DefaultAdam()) },
		"AdamStep: param overlaps grad":                        func() { kernels.AdamStep(a, shifted, c, d, 1, kernels.DefaultAdam()) },
		"AdamStep: LearningRate is -1":                         adam(func(c *kernels.AdamConfig) { c.LearningRate = -1 }),
		"AdamStep: Beta1 is 1":                                 adam(func(c *kernels.AdamConfig) { c.Beta1 = 1 }),
		"AdamStep: Beta2 is NaN":                               adam(func(c *kernels.AdamConfig) { c.Beta2 = math.NaN() }),
		"AdamStep: Eps is +Inf":                                adam(func(c *kernels.AdamConfig) { c.Eps = math.Inf(1) }),
		"AdamStep: WeightDecay is -1":                          adam(func(c *kernels.AdamConfig) { c.WeightDecay = -1 }),
		"DecayFromSpan: span is 0.5":                           func() { kernels.DecayFromSpan(0.5) },
		"DecayFromHalfLife: halfLife is -1":                    func() { kernels.DecayFromHalfLife(-1) },
		"DecayFromWindow: window is NaN":                       func() { kernels.DecayFromWindow(math.NaN()) },
		"WarmupTensorFlow: step is 0":                          func() { kernels.WarmupTensorFlow(0) },
		"WarmupTimm: gamma is 0":                               func() { kernels.WarmupTimm(0, 1) },
		"WarmupTimm: power is -1":                              func() { kernels.WarmupTimm(1, -1) },
	} {
		testkit.Panics(t, "kernels."+want, call)
		requireSameBits(t, buffer, before)
	}
}

func TestTrainingDoesNotAllocate(t *testing.T) {
	countAllocations(t)
	a, b, c, d := randomTensor(1, 1500), randomTensor(2, 1500), tensorOf(1500, 0), tensorOf(1500, 0)
	avg, x := [][]float32{a}, [][]float32{b}
	plain := kernels.NewShadow(x, kernels.ShadowConfig{Decay: 0.9, Debias: true, Warmup: kernels.WarmupTimm(1, 0.75)})
	compensated := kernels.NewShadow(x, kernels.ShadowConfig{Decay: 0.9, Compensated: true})
	testkit.OnEveryPath(t, func(t *testing.T) {
		for name, call := range map[string]func(){
			"EMAUpdate":            func() { kernels.EMAUpdate(a, b, 0.9) },
			"EMAUpdateBatch":       func() { kernels.EMAUpdateBatch(avg, x, 0.9) },
			"EMAUpdateCompensated": func() { kernels.EMAUpdateCompensated(a, c, b, 0.9) },
			"MeanUpdate":           func() { kernels.MeanUpdate(a, b, 3) },
			"Debias":               func() { kernels.Debias(a, b, 0.9, 3) },
			"AdamStep":             func() { kernels.AdamStep(a, b, c, d, 3, kernels.DefaultAdam()) },
			"Shadow.Update":        func() { plain.Update(); compensated.Update() },
			"Shadow.Swap":          func() { plain.Swap(); plain.Swap() },
			"Shadow.Average":       func() { plain.Average(a, 0) },
		} {
			if n := testing.AllocsPerRun(10, call); n != 0 {
				t.Errorf("%s allocates %v times", name, n)
			}
		}
	})
}
