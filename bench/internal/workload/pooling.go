package workload

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// The shapes that most pooling kernels run on.
var (
	tokens    = Sequences(4, 128, 384) // a small transformer's output
	longRows  = Rows(128, 1024)
	shortRows = Rows(2048, 49) // the 7×7 planes that end a ResNet
)

// The signatures that several kernels share.
type (
	ofBatch[F Float]      = func(dst []F, b generic.Batch[F]) []F
	ofWeights[F Float]    = func(dst []F, b generic.Batch[F], weights []F) []F
	ofNumber[F Float]     = func(dst []F, b generic.Batch[F], number float64) []F
	ofWeightsAnd[F Float] = func(dst []F, b generic.Batch[F], weights []F, number float64) []F
)

func poolingKernels[F Float]() []*Kernel {
	softmax := withNumber("Softmax", tempered, kernels.Softmax, f64.Softmax, plainSoftmax[F])
	softmax.traits, softmax.Traffic.Written = tempered, 1
	first, last := simple("First", kernels.First, f64.First, plainFirst[F]), simple("Last", kernels.Last, f64.Last, plainLast[F])
	for _, k := range []*Kernel{first, last} {
		k.Shapes, k.Traffic = []Shape{tokens}, Traffic{} // they read one position
		k.traits |= byRows
	}
	gem := either[func([]F, generic.Batch[F], float64, float64) []F](kernels.GeM, f64.GeM)
	byVariances := either[func([]F, []F, generic.Batch[F], []F) []F](kernels.InverseVarianceMean, f64.InverseVarianceMean)
	meanOf := either[func([]F, [][]F, []F) []F](kernels.MeanOf[[]float32], f64.MeanOf[[]float64])
	gatherMean := either[func([]F, []F, int, []int32, []F) []F](kernels.GatherMean[int32], f64.GatherMean[int32])
	return []*Kernel{
		summing(simple("Sum", kernels.Sum, f64.Sum, func(it *Item[F]) { plainSum(it) })),
		summing(simple("Mean", kernels.Mean, f64.Mean, plainMean[F]), furtherMeans...),
		simple("Max", kernels.Max, f64.Max, plainMax[F]),
		simple("Min", kernels.Min, f64.Min, plainMin[F]),
		first, last,
		summing(withWeights("WeightedMean", kernels.WeightedMean, f64.WeightedMean, func(it *Item[F]) { plainWeightedMean(it, it.Weights) })),
		summing(withWeights("WeightedSum", kernels.WeightedSum, f64.WeightedSum, func(it *Item[F]) { plainWeightedSum(it, it.Weights) })),
		simple("PositionMean", kernels.PositionMean, f64.PositionMean, plainPositionMean[F]),

		withNumber("PowerMean", powered, kernels.PowerMean, f64.PowerMean, plainPowerMean[F](0)),
		withWeightsAnd("WeightedPowerMean", powered, kernels.WeightedPowerMean, f64.WeightedPowerMean, plainPowerMean[F](0)),
		pooling("GeM", powered, plainPowerMean[F](Eps), func(d *Data[F]) func() { return func() { gem(d.Out, d.Batch, d.P, Eps) } }),
		withNumber("LehmerMean", powered, kernels.LehmerMean, f64.LehmerMean, plainLehmerMean[F]),

		summing(withWeightsAnd("SoftmaxPool", tempered, kernels.SoftmaxPool, f64.SoftmaxPool, plainSoftmaxPool[F])),
		withNumber("SoftmaxMean", tempered, kernels.SoftmaxMean, f64.SoftmaxMean, PerItem(plainSoftmaxMean[F])),
		withNumber("SoftArgmax", tempered, kernels.SoftArgmax, f64.SoftArgmax, PerItem(plainSoftArgmax[F])),
		softmax,
		withNumber("LogSumExp", tempered, kernels.LogSumExp, f64.LogSumExp, PerItem(plainLogSumExp[F])),

		newKernel("InverseVarianceMean", pooled|withVariances, Traffic{Read: 2}, plainInverseVarianceMean[F],
			func(d *Data[F]) func() { return func() { byVariances(d.Out, nil, d.Batch, d.Variances) } }, tokens, longRows),

		newKernel("MeanOf", pooled|takesSlices|takesOneItem, Traffic{Read: 1}, PerItem(plainMean[F]), func(d *Data[F]) func() {
			vectors := Split(d.X, d.Dim)
			return EachItem(d, func(it *Item[F]) { meanOf(it.Out, vectors[it.Index*it.Len:][:it.Len], nil) })
		}, part, Sequences(1, 5, 32768)),
		newKernel("GatherMean", pooled|takesSlices|takesOneItem|withTable, Traffic{Read: 1}, plainGatherMean[F], func(d *Data[F]) func() {
			return EachItem(d, func(it *Item[F]) { gatherMean(it.Out, d.Table, d.Dim, d.IDs[it.Index*it.Len:][:it.Len], nil) })
		}, Sequences(1, 128, 64)),
	}
}

// summing is a kernel of the weighted sum. It also runs on sizes from one short sentence to a batch that no cache holds,
// and on items with few channels or positions.
func summing(k *Kernel, further ...string) *Kernel {
	k.traits |= byRows
	k.Further = append([]string{
		"1x8x256", "1x8x256 mask=ones", "1x16x384", "1x32x768", "1x128x256", "1x128x1024", "32x32x384", "32x32x384 mask=padded",
		"32x128x384", "256x128x256", "8x128x64", "8x128x100", "64x8x64",
	}, further...)
	return k
}

// furtherMeans are the stored types, a packed batch, a sixth of the channels beside a dense copy of them,
// and the bags of static embeddings and of recommenders.
var furtherMeans = []string{
	"32x128x384 type=float16", "32x128x384 type=bfloat16", "32x128x384 type=int8",
	"32x128x384 type=int8 block=32", "32x128x384 type=int8 block=128",
	"32x32x384 mask=packed", "8x128x128 stride=768", "8x128x128", "2048x32x256 table=30000", "32768x2x32 table=10000",
}

func pooling[F Float](name string, traits trait, plain, call Binder[F]) *Kernel {
	return newKernel(name, pooled|traits, Traffic{Read: 1}, plain, call, tokens, longRows, shortRows)
}

// simple is a kernel that takes only a batch.
func simple[F Float](name string, single ofBatch[float32], double ofBatch[float64], plain func(*Item[F])) *Kernel {
	pool := either[ofBatch[F]](single, double)
	return pooling(name, 0, PerItem(plain), func(d *Data[F]) func() { return func() { pool(d.Out, d.Batch) } })
}

func withWeights[F Float](name string, single ofWeights[float32], double ofWeights[float64], plain func(*Item[F])) *Kernel {
	pool := either[ofWeights[F]](single, double)
	return pooling(name, weighted, PerItem(plain), func(d *Data[F]) func() { return func() { pool(d.Out, d.Batch, d.Weights) } })
}

// number is the exponent or the temperature, whichever the kernel takes.
func (c Case) number() float64 {
	if c.Kernel.is(powered) {
		return c.P
	}
	return c.Temperature
}

func withNumber[F Float](name string, traits trait, single ofNumber[float32], double ofNumber[float64], plain Binder[F]) *Kernel {
	pool := either[ofNumber[F]](single, double)
	return pooling(name, traits, plain, func(d *Data[F]) func() {
		number := d.number()
		return func() { pool(d.Out, d.Batch, number) }
	})
}

// withWeightsAnd is a kernel that takes weights or scores, and a number.
func withWeightsAnd[F Float](name string, traits trait, single ofWeightsAnd[float32], double ofWeightsAnd[float64], plain Binder[F]) *Kernel {
	pool := either[ofWeightsAnd[F]](single, double)
	return pooling(name, weighted|traits, plain, func(d *Data[F]) func() {
		number := d.number()
		return func() { pool(d.Out, d.Batch, d.Weights, number) }
	})
}
