package workload

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// The shapes that most pooling kernels run on.
var (
	Tokens    = Sequences(4, 128, 384) // a small transformer's output
	LongRows  = Rows(128, 1024)
	ShortRows = Rows(2048, 49) // the 7×7 planes that end a ResNet
)

// From one short sentence to a batch that no cache holds.
var (
	Sentence  = Sequences(1, 8, 256)
	SumShapes = []Shape{Sentence, Sequences(1, 16, 384), Sequences(1, 32, 768), Sequences(32, 32, 384), Sequences(32, 128, 384), Sequences(256, 128, 256)}
)

// The bags of static embeddings and of recommenders.
var (
	WordBags  = Case{Shape: Sequences(2048, 32, 256), TableRows: 30_000}
	ItemBags  = Case{Shape: Sequences(2048, 32, 64), TableRows: 1_000_000}
	ShortBags = Case{Shape: Sequences(32768, 2, 32), TableRows: 10_000}
)

// summing is a kernel of the weighted sum, which also runs on one short sentence, with a mask and without.
func summing(k *Kernel, further ...Case) *Kernel {
	k.traits |= byRows
	k.Further = append([]Case{{Shape: Sentence}, {Shape: Sentence, Mask: Ones}, {Shape: Sequences(32, 32, 384), Mask: Padded}}, further...)
	return k
}

// furtherMeans adds to those the other sizes, the stored types, a packed batch and bags.
func furtherMeans() (cases []Case) {
	for _, shape := range SumShapes[1:] {
		cases = append(cases, Case{Shape: shape})
	}
	for _, stored := range []Stored{Float16, BFloat16, Int8} {
		cases = append(cases, Case{Shape: Sequences(32, 128, 384), Type: stored})
	}
	return append(cases, Case{Shape: Sequences(32, 32, 384), Mask: Packed}, WordBags, ShortBags)
}

type (
	wide      = Data[float64]
	wideBatch = generic.Batch[float64]
)

func poolingKernels() []*Kernel {
	softmax := withNumber("Softmax", kernels.Softmax, generic.Softmax, plainSoftmax, 0)
	softmax.traits, softmax.Traffic.Written = tempered, 1
	first, last := simple("First", kernels.First, generic.First, PerItem(plainFirst)), simple("Last", kernels.Last, generic.Last, PerItem(plainLast))
	for _, k := range []*Kernel{first, last} {
		k.Shapes, k.Traffic = []Shape{Tokens}, Traffic{} // they read one position
	}
	return []*Kernel{
		summing(simple("Sum", kernels.Sum, generic.Sum, PerItem(func(it *Item) { plainSum(it) }))),
		summing(simple("Mean", kernels.Mean, generic.Mean, PerItem(plainMean)), furtherMeans()...),
		simple("Max", kernels.Max, generic.Max, PerItem(plainMax)),
		simple("Min", kernels.Min, generic.Min, PerItem(plainMin)),
		first, last,
		summing(pooling("WeightedMean", weighted, PerItem(func(it *Item) { plainWeightedMean(it, it.Weights) }),
			func(d *Input) func() { return func() { kernels.WeightedMean(d.Out, d.Batch, d.Weights) } },
			func(d *wide) { generic.WeightedMean(d.Out, d.Batch, d.Weights) })),
		summing(pooling("WeightedSum", weighted, PerItem(func(it *Item) { plainWeightedSum(it, it.Weights) }),
			func(d *Input) func() { return func() { kernels.WeightedSum(d.Out, d.Batch, d.Weights) } },
			func(d *wide) { generic.WeightedSum(d.Out, d.Batch, d.Weights) })),
		simple("PositionMean", kernels.PositionMean, generic.PositionMean, PerItem(plainPositionMean)),

		withNumber("PowerMean", kernels.PowerMean, generic.PowerMean, plainPowerMean(0), powered),
		pooling("WeightedPowerMean", powered|weighted, plainPowerMean(0),
			func(d *Input) func() { return func() { kernels.WeightedPowerMean(d.Out, d.Batch, d.Weights, d.P) } },
			func(d *wide) { generic.WeightedPowerMean(d.Out, d.Batch, d.Weights, d.P) }),
		pooling("GeM", powered, plainPowerMean(Eps),
			func(d *Input) func() { return func() { kernels.GeM(d.Out, d.Batch, d.P, Eps) } },
			func(d *wide) { generic.GeM(d.Out, d.Batch, d.P, Eps) }),
		withNumber("LehmerMean", kernels.LehmerMean, generic.LehmerMean, plainLehmerMean, powered),

		summing(pooling("SoftmaxPool", weighted|tempered, plainSoftmaxPool,
			func(d *Input) func() { return func() { kernels.SoftmaxPool(d.Out, d.Batch, d.Weights, d.Temperature) } },
			func(d *wide) { generic.SoftmaxPool(d.Out, d.Batch, d.Weights, d.Temperature) })),
		withNumber("SoftmaxMean", kernels.SoftmaxMean, generic.SoftmaxMean, PerItem(plainSoftmaxMean), 0),
		withNumber("SoftArgmax", kernels.SoftArgmax, generic.SoftArgmax, PerItem(plainSoftArgmax), 0),
		softmax,

		{
			Name: "InverseVarianceMean", Shapes: []Shape{Tokens, LongRows}, Traffic: Traffic{Read: 2}, traits: pooled | withVariances,
			Plain: plainInverseVarianceMean,
			Call: func(d *Input) func() {
				return func() { kernels.InverseVarianceMean(d.Out, nil, d.Batch, d.Variances) }
			},
			reference: func(d *wide) { generic.InverseVarianceMean(d.Out, nil, d.Batch, d.Variances) },
		},
		onTokens("InverseVariancePool", pooled|needsChannels, plainInverseVariancePool,
			func(d *Input) func() { return func() { kernels.InverseVariancePool(d.Out, nil, d.Batch) } },
			func(d *wide) { generic.InverseVariancePool(d.Out, nil, d.Batch) }),
		onTokens("MinErrorPool", pooled, PowerIteration(dot, addScaled),
			func(d *Input) func() { return func() { kernels.MinErrorPool(d.Out, nil, d.Batch) } },
			func(d *wide) { generic.MinErrorPool(d.Out, nil, d.Batch) }),
		onTokens("Attention.Scores", scoring|withLayer, plainAttentionScores,
			func(d *Input) func() {
				a := kernels.NewAttention(d.W, d.Bias, d.V)
				return func() { a.Scores(d.Out, d.Batch) }
			},
			func(d *wide) { generic.NewAttention(d.W, d.Bias, d.V).Scores(d.Out, d.Batch) }),
		onTokens("Attention.Pool", pooled|withLayer, plainAttentionPool,
			func(d *Input) func() {
				a := kernels.NewAttention(d.W, d.Bias, d.V)
				return func() { a.Pool(d.Out, nil, d.Batch) }
			},
			func(d *wide) { generic.NewAttention(d.W, d.Bias, d.V).Pool(d.Out, nil, d.Batch) }),

		{
			Name: "MeanOf", Shapes: []Shape{Sequences(1, 128, 384), Sequences(1, 5, 32768)}, Traffic: Traffic{Read: 1}, traits: pooled | takesNoMask,
			Plain: PerItem(plainMean),
			Call: func(d *Input) func() {
				vectors := Split(d.X, d.Dim)
				return EachItem(d, func(it *Item) { kernels.MeanOf(it.Out, vectors[it.Index*it.Len:][:it.Len], nil) })
			},
			reference: func(d *wide) { generic.Mean(d.Out, d.Batch) },
		},
		{
			Name: "GatherMean", Shapes: []Shape{Sequences(1, 128, 64)}, Traffic: Traffic{Read: 1}, traits: pooled | takesNoMask | withTable,
			Plain: plainGatherMean,
			Call: func(d *Input) func() {
				return EachItem(d, func(it *Item) { kernels.GatherMean(it.Out, d.Table, d.Dim, d.IDs[it.Index*it.Len:][:it.Len], nil) })
			},
			reference: func(d *wide) {
				for i, out := range Split(d.Out, d.Dim) {
					generic.GatherMean(out, d.Table, d.Dim, d.IDs[i*d.Len:][:d.Len], nil)
				}
			},
		},
		{
			Name: "Normalize", Shapes: []Shape{Sequences(1, 128, 384)}, Traffic: Traffic{Read: 1, Written: 1}, traits: takesNoMask,
			Plain:     plainNormalize,
			Call:      func(d *Input) func() { return func() { kernels.Normalize(d.Out, d.X, d.Dim) } },
			reference: func(d *wide) { generic.Normalize(d.Out, d.X, d.Dim) },
		},
	}
}

func pooling(name string, traits trait, plain, call Binder, reference func(*wide)) *Kernel {
	return &Kernel{
		Name: name, Shapes: []Shape{Tokens, LongRows, ShortRows}, Traffic: Traffic{Read: 1},
		Call: call, Plain: plain, reference: reference, traits: pooled | traits,
	}
}

// onTokens is a kernel that is meant for vectors.
func onTokens(name string, traits trait, plain, call Binder, reference func(*wide)) *Kernel {
	k := pooling(name, traits, plain, call, reference)
	k.Shapes, k.traits = []Shape{Tokens}, traits
	return k
}

// simple is a kernel that takes only a batch.
func simple(name string, fast func([]float32, kernels.Batch) []float32, exact func([]float64, wideBatch) []float64, plain Binder) *Kernel {
	return pooling(name, 0, plain,
		func(d *Input) func() { return func() { fast(d.Out, d.Batch) } },
		func(d *wide) { exact(d.Out, d.Batch) })
}

// withNumber is a kernel that also takes p, if it is powered, or else a temperature.
func withNumber(name string, fast func([]float32, kernels.Batch, float64) []float32, exact func([]float64, wideBatch, float64) []float64, plain Binder, traits trait) *Kernel {
	if traits != powered {
		traits |= tempered
	}
	number := func(c Case) float64 {
		if traits == powered {
			return c.P
		}
		return c.Temperature
	}
	return pooling(name, traits, plain,
		func(d *Input) func() {
			n := number(d.Case)
			return func() { fast(d.Out, d.Batch, n) }
		},
		func(d *wide) { exact(d.Out, d.Batch, number(d.Case)) })
}
