package kernels_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// onEveryShadow runs test on every path with each kind of Shadow.
func onEveryShadow(t *testing.T, test func(t *testing.T, cfg kernels.ShadowConfig)) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, debias := range []bool{false, true} {
			for _, compensated := range []bool{false, true} {
				t.Run(fmt.Sprintf("Debias=%t,Compensated=%t", debias, compensated), func(t *testing.T) {
					test(t, kernels.ShadowConfig{Decay: 0.7, Warmup: kernels.WarmupTensorFlow, Debias: debias, Compensated: compensated})
				})
			}
		}
	})
}

// tiedModel lists its first tensor twice, and has an empty one.
func tiedModel() [][]float32 {
	tied := randomTensor(100, 1024+everyLoopPart)
	return [][]float32{tied, randomTensor(101, 3), nil, tied}
}

// trainShadow gives the model new values before each of the updates from first to last.
func trainShadow(s *kernels.Shadow, model [][]float32, first, last int) {
	for step := first; step <= last; step++ {
		for _, p := range model {
			copy(p, randomTensor(uint64(step), len(p)))
		}
		s.Update()
	}
}

func TestShadowFollowsItsFormula(t *testing.T) {
	onEveryShadow(t, func(t *testing.T, cfg kernels.ShadowConfig) {
		model := tiedModel()
		s := kernels.NewShadow(model, cfg)
		sum, product := widened(model[0]), 0.0
		if cfg.Debias {
			clear(sum)
			product = 1
		}
		for step := 1; step <= 30; step++ {
			trainShadow(s, model, step, step)
			decay := min(cfg.Decay, cfg.Warmup(step))
			product *= decay
			want := make([]float64, len(sum))
			for i, x := range model[0] {
				sum[i] = decay*sum[i] + (1-decay)*float64(x)
				want[i] = sum[i] / (1 - product)
			}
			testkit.AllNear(t, s.Average(nil, 0), want, 1e-6, 0)
			requireSameBits(t, s.Average(nil, 3), s.Average(nil, 0))
		}
	})
}

func TestShadowDebiasKeepsAConstant(t *testing.T) {
	warmups := []func(int) float64{
		nil, kernels.WarmupTensorFlow, kernels.WarmupTimm(1, 2.0/3),
		func(step int) float64 { return float64(step % 3) },
	}
	onEveryShadow(t, func(t *testing.T, cfg kernels.ShadowConfig) {
		for _, cfg.Warmup = range warmups {
			for _, cfg.Decay = range []float64{0.9999, 1} {
				param := tensorOf(everyLoopPart, 5)
				s := kernels.NewShadow([][]float32{param}, cfg)
				for range 50 {
					s.Update()
					requireSameBits(t, s.Average(nil, 0), param)
				}
			}
		}
	})
}

func TestShadowCountsTiedTensorsOnce(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		param := tensorOf(severalBlocks, 0)
		s := kernels.NewShadow([][]float32{param, param, param}, kernels.ShadowConfig{Decay: 0.9})
		copy(param, tensorOf(severalBlocks, 1))
		s.Update()
		requireSameBits(t, s.Average(nil, 2), tensorOf(severalBlocks, 0.1))
	})
}

func TestShadowCompensatesUnasked(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		param := []float32{1}
		s := kernels.NewShadow([][]float32{param}, kernels.ShadowConfig{Decay: 0.9999})
		param[0] += 0x1p-11
		for range 20_000 {
			s.Update()
		}
		requireSameBits(t, s.Average(nil, 0), []float32{1.00042221})
	})
}

func TestShadowSwap(t *testing.T) {
	onEveryShadow(t, func(t *testing.T, cfg kernels.ShadowConfig) {
		for _, updates := range []int{0, 3} {
			model := tiedModel()
			s := kernels.NewShadow(model, cfg)
			trainShadow(s, model, 1, updates)
			model[0][0] = 42
			live, average, state := slices.Clone(model[0]), s.Average(nil, 0), s.State()
			if readsAsLive := average[0] == 42; readsAsLive != (cfg.Debias && updates == 0) {
				t.Errorf("after %d updates the average is %v", updates, average[0])
			}

			s.Swap()
			requireSameBits(t, model[0], average)
			requireSameBits(t, s.Average(nil, 0), average)
			testkit.Panics(t, "kernels.Shadow.Update: the averages are swapped in", s.Update)
			testkit.Panics(t, "kernels.Shadow.State: the averages are swapped in", func() { s.State() })
			if !s.Swapped() || s.Restore(state) == nil {
				t.Error("a swapped Shadow must say so, and refuse Restore")
			}

			s.Swap()
			requireSameBits(t, model[0], live)
			if s.Swapped() || !reflect.DeepEqual(s.State(), state) {
				t.Error("a second Swap did not undo the first")
			}
		}
	})
}

func TestShadowResumesBitForBit(t *testing.T) {
	onEveryShadow(t, func(t *testing.T, cfg kernels.ShadowConfig) {
		for _, pause := range []int{0, 1, 5} {
			model := tiedModel()
			whole := kernels.NewShadow(model, cfg)
			trainShadow(whole, model, 1, pause)
			state := whole.State()
			trainShadow(whole, model, pause+1, 9)

			var file bytes.Buffer
			var read kernels.ShadowState
			if err := gob.NewEncoder(&file).Encode(state); err != nil {
				t.Fatal(err)
			}
			if err := gob.NewDecoder(&file).Decode(&read); err != nil {
				t.Fatal(err)
			}
			resumed := kernels.NewShadow(model, cfg)
			if err := resumed.Restore(read); err != nil {
				t.Fatal(err)
			}
			clear(read.Averages[0])
			trainShadow(resumed, model, pause+1, 9)
			if !reflect.DeepEqual(resumed.State(), whole.State()) {
				t.Errorf("the run that paused after %d updates differs", pause)
			}
		}
	})
}

// The file is never rewritten: it stands for the checkpoints that users already have.
func TestShadowRestoresVersion1(t *testing.T) {
	file, err := os.ReadFile("testdata/shadow-v1.gob")
	if err != nil {
		t.Fatal(err)
	}
	var state kernels.ShadowState
	if err := gob.NewDecoder(bytes.NewReader(file)).Decode(&state); err != nil {
		t.Fatal(err)
	}
	tied := []float32{8, 9}
	s := kernels.NewShadow([][]float32{tied, {10}, tied}, kernels.ShadowConfig{
		Decay: 1, Debias: true, Compensated: true,
		Warmup: func(step int) float64 { return 1.5 / float64(step) },
	})
	if err := s.Restore(state); err != nil {
		t.Fatal(err)
	}
	if got, want := s.State().Residuals, [][]float32{{0x1p-26, 0}, {-0x1p-25}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the residuals are %v, want %v", got, want)
	}
	// The file has the averages 1, 2 and 3 after two steps of weight 3/4, so the third moves them 4/7 of the way.
	s.Update()
	testkit.AllNear(t, slices.Concat(s.Average(nil, 2), s.Average(nil, 1)), []float32{5, 6, 7}, 0, 2e-7)
}

// The file is what saveShadow wrote of a Shadow at decay 0.9999 that had no residuals, with the averages 1 and 2 at step 3.
func TestShadowRestoresAStateWithoutResiduals(t *testing.T) {
	file, err := os.ReadFile("testdata/shadow-plain-v1.gob")
	requireNoError(t, err)
	testkit.OnEveryPath(t, func(t *testing.T) {
		param := []float32{5, 7}
		s := kernels.NewShadow([][]float32{param}, kernels.ShadowConfig{Decay: 0.9999})
		copy(param, []float32{1.0002, 2})
		s.Update() // leaves residuals, which Restore must drop
		requireNoError(t, loadShadow(bytes.NewReader(file), s))
		state := s.State()
		requireSameBits(t, slices.Concat(state.Averages[0], state.Residuals[0], []float32{float32(state.Step)}), []float32{1, 2, 0, 0, 3})
		for range 10_000 {
			s.Update()
		}
		testkit.AllNear(t, s.Average(nil, 0), []float64{1.0002 - 0.0002/math.E, 2}, 2e-7, 0)
	})
}

func TestShadowKeepsResidualsAtALowerDecay(t *testing.T) {
	model := tiedModel()
	slow, quick := kernels.NewShadow(model, kernels.ShadowConfig{Decay: 0.9999}), kernels.NewShadow(model, kernels.ShadowConfig{Decay: 0.9})
	trainShadow(slow, model, 1, 2)
	requireNoError(t, quick.Restore(slow.State()))
	if !reflect.DeepEqual(quick.State(), slow.State()) {
		t.Error("the state is not whole")
	}
}

func TestShadowRefusesMisfits(t *testing.T) {
	cfg := kernels.ShadowConfig{Decay: 0.9, Compensated: true}
	model := tiedModel()
	s, other := kernels.NewShadow(model, cfg), kernels.NewShadow(model, cfg)
	trainShadow(other, model, 1, 2)
	before := s.State()
	for want, spoil := range map[string]func(*kernels.ShadowState){
		"state.Version is 0":           func(s *kernels.ShadowState) { *s = kernels.ShadowState{} },
		"state.Version is 2":           func(s *kernels.ShadowState) { s.Version++ },
		"state.Step is -1":             func(s *kernels.ShadowState) { s.Step = -1 },
		"want 0 at Step 0":             func(s *kernels.ShadowState) { s.Step = 0 },
		"state.Weight is NaN":          func(s *kernels.ShadowState) { s.Weight = math.NaN() },
		"state.Weight is 2":            func(s *kernels.ShadowState) { s.Weight = 2 },
		"state.Debias is true":         func(s *kernels.ShadowState) { s.Debias = true },
		"state.Compensated is false":   func(s *kernels.ShadowState) { s.Compensated = false },
		"len(state.Index) is 3":        func(s *kernels.ShadowState) { s.Index = s.Index[:3] },
		"tied differently":             func(s *kernels.ShadowState) { s.Index[3] = 1 },
		"len(state.Averages) is 1":     func(s *kernels.ShadowState) { s.Averages = s.Averages[:1] },
		"len(state.Averages[1]) is 0":  func(s *kernels.ShadowState) { s.Averages[1] = nil },
		"len(state.Residuals) is 0":    func(s *kernels.ShadowState) { s.Residuals = nil },
		"len(state.Residuals[2]) is 1": func(s *kernels.ShadowState) { s.Residuals[2] = []float32{1} },
	} {
		state := other.State()
		spoil(&state)
		if err := s.Restore(state); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
		if !reflect.DeepEqual(s.State(), before) {
			t.Fatalf("%s: the Shadow changed", want)
		}
	}
}

func TestShadowPanics(t *testing.T) {
	x := randomTensor(1, 8)
	s := kernels.NewShadow([][]float32{x}, kernels.ShadowConfig{Decay: 0.9, Warmup: func(int) float64 { return math.NaN() }})
	before := s.State()
	for want, call := range map[string]func(){
		"NewShadow: Decay is 2":                   func() { kernels.NewShadow([][]float32{x}, kernels.ShadowConfig{Decay: 2}) },
		"NewShadow: params[2] overlaps params[0]": func() { kernels.NewShadow([][]float32{x[3:5], x[6:], x[:4]}, kernels.ShadowConfig{Decay: 0.9}) },
		"NewShadow: params[0] overlaps params[1]": func() { kernels.NewShadow([][]float32{x, x[:4]}, kernels.ShadowConfig{Decay: 0.9}) },
		"Shadow.Update: Warmup(1) is NaN":         s.Update,
		"Shadow.Average: i is 1":                  func() { s.Average(nil, 1) },
		"Shadow.Average: len(dst) is 2":           func() { s.Average(make([]float32, 2), 0) },
	} {
		testkit.Panics(t, "kernels."+want, call)
	}
	if !reflect.DeepEqual(s.State(), before) {
		t.Error("the Shadow changed")
	}
}

func TestShadowHoldsOneCopyOrTwo(t *testing.T) {
	param := make([]float32, 1<<20)
	for i, compensated := range []bool{false, true} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		kernels.NewShadow([][]float32{param, param}, kernels.ShadowConfig{Decay: 0.999, Compensated: compensated})
		runtime.ReadMemStats(&after)
		if copies := float64(after.TotalAlloc-before.TotalAlloc) / (4 << 20); !testkit.Near(copies, float64(i+1), 0.05) {
			t.Errorf("Compensated %t: %.2f copies, want %d", compensated, copies, i+1)
		}
	}
}
