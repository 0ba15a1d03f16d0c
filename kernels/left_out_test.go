package kernels_test

import (
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestWhatIsLeftOutIsNotTakenForAValue(t *testing.T) {
	dst, one := tensorOf(1, untouched), []float32{1}
	b, model := kernels.Vector(one), [][]float32{dst}
	tensor := func() []float32 { return []float32{1} }
	tensors := func() [][]float32 { return [][]float32{tensor()} }
	for want, calls := range map[string][]func(){
		"NewShadow: Decay is 0": {
			func() { kernels.NewShadow(model, kernels.ShadowConfig{}) },
			func() { kernels.NewShadow(model, kernels.ShadowConfig{Warmup: kernels.WarmupTensorFlow}) },
		},
		"make it with NewShadow": {
			new(kernels.Shadow).Update, new(kernels.Shadow).Swap,
			func() { new(kernels.Shadow).State() }, func() { new(kernels.Shadow).Average(dst, 0) },
		},
		"start from DefaultAdam": {
			func() { kernels.AdamStep(dst, one, tensor(), tensor(), 1, kernels.AdamConfig{LearningRate: 1e-3}) },
			func() { generic.AdamStep(dst, one, tensor(), tensor(), 1, kernels.AdamConfig{LearningRate: 1, Eps: 1}) },
			func() {
				kernels.AdamStepBatch(model, tensors(), tensors(), tensors(), 1, kernels.AdamConfig{Beta2: 0.9})
			},
			func() { generic.AdamStepBatch(model, tensors(), tensors(), tensors(), 1, kernels.AdamConfig{}) },
		},
		"HalfLife is 0": {
			func() { new(kernels.TimedEMAStream).Smooth(dst, b, nil) },
			func() { new(generic.TimedEMAStream[float32]).Smooth(dst, b, nil) },
		},
		"make it with NewPowerAccumulator": {
			func() { new(kernels.PowerAccumulator).Add(b, nil) }, func() { new(generic.PowerAccumulator[float32]).Add(b, nil) },
		},
		"make it with NewSoftmaxAccumulator": {
			func() { new(kernels.SoftmaxAccumulator).Add(b, one) }, func() { new(generic.SoftmaxAccumulator[float32]).Add(b, one) },
		},
		"make it with NewAttention": {
			func() { new(kernels.Attention).Scores(dst, b) }, func() { new(generic.Attention[float32]).Scores(dst, b) },
			func() { new(kernels.Attention).Pool(dst, nil, b) }, func() { new(generic.Attention[float32]).Pool(dst, nil, b) },
			func() { new(kernels.Attention).Set(nil, nil, nil) }, func() { new(generic.Attention[float32]).Set(nil, nil, nil) },
			func() { new(kernels.Attention).Backward(kernels.AttentionGradients{X: dst}, b, one) },
			func() { new(generic.Attention[float32]).Backward(kernels.AttentionGradients{X: dst}, b, one) },
			func() { (*kernels.Attention)(nil).Pool(dst, nil, b) },
		},
		"Int8: len(scales) is 0": {func() { kernels.Int8([]int8{1}, []float32{}) }},
	} {
		for _, call := range calls {
			testkit.Panics(t, want, call)
		}
	}
	requireSameBits(t, dst, tensorOf(1, untouched))
}

func TestAZeroThatIsMeantStillWorks(t *testing.T) {
	cfg, param := kernels.DefaultAdam(), []float32{1}
	cfg.Beta1 = 0
	kernels.AdamStep(param, []float32{2}, []float32{0}, []float32{0}, 1, cfg)
	geometric, hard := kernels.NewPowerAccumulator(0), kernels.NewSoftmaxAccumulator(0)
	geometric.Add(vectorOf(2, 8), nil)
	hard.Add(vectorOf(2, 8), []float32{1, 0})
	testkit.AllNear(t, []float32{param[0], geometric.Mean(nil)[0], hard.Mean(nil)[0]}, []float32{0.999, 4, 2}, 0, 2e-6)
}

func TestMergeRefusesNilAndZeroValues(t *testing.T) {
	for _, err := range []error{
		new(kernels.MeanAccumulator).Merge(nil), kernels.NewPowerAccumulator(1).Merge(nil), kernels.NewSoftmaxAccumulator(1).Merge(nil),
		new(generic.MeanAccumulator[float64]).Merge(nil), generic.NewPowerAccumulator[float64](1).Merge(nil), generic.NewSoftmaxAccumulator[float64](1).Merge(nil),
	} {
		requireError(t, err, "Merge: the other is nil")
	}
	requireError(t, new(kernels.PowerAccumulator).Merge(kernels.NewPowerAccumulator(0)), "make both with NewPowerAccumulator")
	requireError(t, kernels.NewSoftmaxAccumulator(0).Merge(new(kernels.SoftmaxAccumulator)), "make both with NewSoftmaxAccumulator")
	requireError(t, new(kernels.Shadow).Restore(kernels.ShadowState{Version: 1}), "make it with NewShadow")
}
