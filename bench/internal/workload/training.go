package workload

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// Adam is the setting of AdamStep.
var Adam = kernels.AdamConfig{LearningRate: 1e-3, Beta1: 0.9, Beta2: 0.999, Eps: 1e-8, WeightDecay: 0.01}

// model is the tensors of a small model, with 7.5 million parameters.
var model = Rows(200, 37_500)

// unclipped is a limit that no norm reaches, as in most steps of training.
const unclipped = 1e300

// updateKernels are the updates that both precisions have.
func updateKernels[F Float]() []*Kernel {
	ema := either[func(avg, x []F, decay float64)](kernels.EMAUpdate, f64.EMAUpdate)
	mean := either[func(mean, x []F, count int)](kernels.MeanUpdate, f64.MeanUpdate)
	traffic := Traffic{Read: 1, Updated: 1}
	return []*Kernel{
		newKernel("EMAUpdate", takesSlices, traffic,
			func(d *Data[F]) func() { return func() { moveToward(d.Out, d.X, 1-Decay) } },
			func(d *Data[F]) func() { return func() { ema(d.Out, d.X, Decay) } },
			Flat(1<<16), Flat(1<<20), Flat(1<<25)),
		newKernel("MeanUpdate", takesSlices, traffic,
			func(d *Data[F]) func() { return func() { moveToward(d.Out, d.X, 1.0/Step) } },
			func(d *Data[F]) func() { return func() { mean(d.Out, d.X, Step) } },
			Flat(1<<16), Flat(1<<20)),
	}
}

func trainingKernels() []*Kernel {
	var (
		vectors   = []Shape{Flat(1 << 16), Flat(1 << 20)}
		tensors   = []Shape{Rows(2000, 256)}
		update    = Traffic{Read: 1, Updated: 1}
		adamStep  = func(d *wide) { generic.AdamStep(d.Out, d.X, d.State[0], d.State[1], Step, Adam) }
		emaUpdate = func(d *wide) { generic.EMAUpdate(d.Out, d.X, Decay) }
	)
	all := []*Kernel{
		{
			Name: "EMAUpdateBatch", Shapes: tensors, Traffic: update,
			Call: func(d *Input) func() {
				avg, x := Split(d.Out, d.Len*d.Dim), Split(d.X, d.Len*d.Dim)
				return func() { kernels.EMAUpdateBatch(avg, x, Decay) }
			},
			Plain: PerItem(plainEMAUpdate), reference: emaUpdate,
		},
		{
			Name: "EMAUpdateCompensated", Shapes: vectors, Traffic: Traffic{Read: 1, Updated: 2},
			Call:  func(d *Input) func() { return func() { kernels.EMAUpdateCompensated(d.Out, d.State[0], d.X, Decay) } },
			Plain: plainEMAUpdateCompensated(1 - Decay), reference: emaUpdate,
		},
		{
			Name: "Debias", Shapes: vectors, Traffic: Traffic{Read: 1, Written: 1},
			Call:      func(d *Input) func() { return func() { kernels.Debias(d.Out, d.X, Decay, Step) } },
			Plain:     plainDebias,
			reference: func(d *wide) { generic.Debias(d.Out, d.X, Decay, Step) },
		},
		{
			Name: "AdamStep", Shapes: vectors, Traffic: Traffic{Read: 1, Updated: 3},
			Call: func(d *Input) func() {
				return func() { kernels.AdamStep(d.Out, d.X, d.State[0], d.State[1], Step, Adam) }
			},
			Plain: plainAdamStep, reference: adamStep,
		},
		{
			Name: "AdamStepBatch", Shapes: append(tensors, model), Traffic: Traffic{Read: 1, Updated: 3},
			Call: func(d *Input) func() {
				size := d.Len * d.Dim
				params, grads, m, v := Split(d.Out, size), Split(d.X, size), Split(d.State[0], size), Split(d.State[1], size)
				return func() { kernels.AdamStepBatch(params, grads, m, v, Step, Adam) }
			},
			Plain: plainAdamStep, reference: adamStep,
		},
		{
			Name: "ClipNorm", Shapes: append(tensors, Flat(1<<16), model), Traffic: Traffic{Read: 1}, traits: measuring,
			Call: func(d *Input) func() {
				grads := Split(d.X, d.Len*d.Dim)
				return func() { d.Out[0] = float32(kernels.ClipNorm(grads, unclipped)) }
			},
			Plain:     plainClipNorm,
			reference: func(d *wide) { d.Out[0] = generic.ClipNorm([][]float64{d.X}, unclipped) },
		},
		{Name: "Shadow.Update", Shapes: tensors, Traffic: update, Call: shadowUpdate(Decay), Plain: PerItem(plainEMAUpdate), reference: emaUpdate},
		{
			Name: "Shadow.Update.Compensated", Shapes: append(tensors, model), Traffic: Traffic{Read: 1, Updated: 2},
			Call: shadowUpdate(SlowDecay), Plain: plainEMAUpdateCompensated(1 - SlowDecay),
			reference: func(d *wide) { generic.EMAUpdate(d.Out, d.X, SlowDecay) },
		},
		{
			Name: "Shadow.Swap", Shapes: tensors, Traffic: Traffic{Updated: 2}, Call: shadowSwap, Plain: plainSwap,
			reference: func(d *wide) { copy(d.Out, d.X) },
		},
	}
	for _, k := range all {
		k.traits |= takesSlices
	}
	return all
}

// shadowUpdate moves an average that starts at Out toward X. Only its first call reads the average back.
func shadowUpdate(decay float64) Binder[float32] {
	return func(d *Input) func() {
		params := slices.Clone(d.Out)
		shadow := kernels.NewShadow(Split(params, d.Len*d.Dim), kernels.ShadowConfig{Decay: decay})
		copy(params, d.X)
		unread := Split(d.Out, d.Len*d.Dim)
		return func() {
			shadow.Update()
			for i, out := range unread {
				shadow.Average(out, i)
			}
			unread = nil
		}
	}
}

// shadowSwap exchanges Out with an average that equals X.
func shadowSwap(d *Input) func() {
	copy(d.Out, d.X)
	defer d.Reset()
	return kernels.NewShadow(Split(d.Out, d.Len*d.Dim), kernels.ShadowConfig{Decay: Decay}).Swap
}

func plainSwap(d *Input) func() {
	average := slices.Clone(d.X)
	return EachItem(d, func(it *Item[float32]) {
		params, average := it.Out, average[it.Index*len(it.Out):][:len(it.Out)]
		for i := range params {
			params[i], average[i] = average[i], params[i]
		}
	})
}

func moveToward[F Float](avg, x []F, rate F) {
	avg = avg[:len(x)]
	for i, v := range x {
		avg[i] += rate * (v - avg[i])
	}
}

func plainEMAUpdate(it *Item[float32]) { moveToward(it.Out, it.X, 1-Decay) }

func plainEMAUpdateCompensated(rate float32) Binder[float32] {
	return func(d *Input) func() {
		return func() {
			avg, residual := d.Out[:len(d.X)], d.State[0][:len(d.X)]
			for i, v := range d.X {
				old := avg[i]
				step := residual[i] + rate*(v-old-residual[i])
				avg[i] = old + step
				residual[i] = step - (avg[i] - old)
			}
		}
	}
}

func plainDebias(d *Input) func() {
	return func() {
		out, correction := d.Out[:len(d.X)], float32(1/(1-math.Pow(Decay, Step)))
		for i, v := range d.X {
			out[i] = v * correction
		}
	}
}

// AdamFactors gives the numbers of one step: param = shrink·param − rate·m/(√v·unbias + Eps).
func AdamFactors() (shrink, rate, unbias float32) {
	return float32(1 - Adam.LearningRate*Adam.WeightDecay),
		float32(Adam.LearningRate / (1 - math.Pow(Adam.Beta1, Step))),
		float32(1 / math.Sqrt(1-math.Pow(Adam.Beta2, Step)))
}

func plainAdamStep(d *Input) func() {
	return func() {
		param, m, v := d.Out[:len(d.X)], d.State[0][:len(d.X)], d.State[1][:len(d.X)]
		shrink, rate, unbias := AdamFactors()
		rate1, rate2, eps := float32(1-Adam.Beta1), float32(1-Adam.Beta2), float32(Adam.Eps)
		for i, g := range d.X {
			m[i] += rate1 * (g - m[i])
			v[i] += rate2 * (g*g - v[i])
			param[i] = shrink*param[i] - rate*m[i]/(float32(math.Sqrt(float64(v[i])))*unbias+eps)
		}
	}
}

func plainClipNorm(d *Input) func() {
	return func() {
		squares := 0.0
		for _, g := range d.X {
			squares += float64(g * g)
		}
		d.Out[0] = float32(math.Sqrt(squares))
	}
}
