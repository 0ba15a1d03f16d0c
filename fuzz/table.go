package main

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

// kernel is a row of the table that drives every test in this folder.
type kernel struct {
	name   string
	family family
	bound  float64        // on the error in units of an expectation's scale
	draw   func(*problem) // the arguments besides x and the mask
	expect func(*problem) expectations

	reshape     func(*recipe) // narrows a recipe to the shapes that the kernel takes, if it must
	covers      []string      // further exported names that the row exercises
	totals      int           // how many of the last outputs are sums over the batch
	evenItems   bool          // masked positions at an item's end move its state on, so a view must not cut them off
	kernelsOnly bool          // package generic has no such function
	ofF64       any           // its function in kernels/f64, if it has one

	precision draw.Precision

	run32 func(*call[float32])
	run64 func(*call[float64])
}

type family int

const (
	pooling family = iota // takes a Batch, and gives one vector for each item
	mapping               // takes a Batch, and gives something for each position
	fitting               // takes a Batch, and gives one result for all of it
	loose                 // takes bare slices
)

type row[F generic.Float] struct {
	kernel
	run func(*call[F])
}

// table has a kernel for each row in float32, and another if the row is also in float64.
var table = func() (all []*kernel) {
	wide := rows[float64]()
	for i, r := range rows[float32]() {
		r.run32, r.run64 = r.run, wide[i].run
		single, double := r.kernel, r.kernel
		double.precision, double.bound = draw.Float64, r.bound*oracle.Float64Share
		if all = append(all, &single); r.ofF64 != nil {
			all = append(all, &double)
		}
	}
	return all
}()

// String is the name, which for float64 comes after that of the package.
func (k *kernel) String() string { return draw.Either(k.precision, "", "f64.") + k.name }

// The bounds that the documentation states.
const (
	exact    = 0
	averaged = oracle.Averaged
	stepped  = oracle.Stepped
	modelled = oracle.Modelled
)

func rows[F generic.Float]() []row[F] {
	type run = func(*call[F])
	type batch = generic.Batch[F]
	entry := func(name string, f family, bound float64, draw func(*problem), expect func(*problem) expectations, r run) row[F] {
		return row[F]{kernel{name: name, family: f, bound: bound, draw: draw, expect: expect}, r}
	}
	pool := func(k func([]float32, kernels.Batch) []float32, g func([]F, batch) []F) run {
		return func(c *call[F]) { c.returned(either(c, k, g)(c.pooled(), c.batch())) }
	}
	poolBy := func(k func([]float32, kernels.Batch, float64) []float32, g func([]F, batch, float64) []F) run {
		return func(c *call[F]) { c.returned(either(c, k, g)(c.pooled(), c.batch(), c.coefficient)) }
	}
	poolWeighted := func(k func([]float32, kernels.Batch, []float32, float64) []float32, g func([]F, batch, []F, float64) []F) run {
		return func(c *call[F]) { c.returned(either(c, k, g)(c.pooled(), c.batch(), c.input(c.side), c.coefficient)) }
	}
	poolWithWeights := func(k func(_, _ []float32, _ kernels.Batch) []float32, g func(_, _ []F, _ batch) []F) run {
		return func(c *call[F]) { c.returned(either(c, k, g)(c.pooled(), c.second(c.count*c.length), c.batch())) }
	}
	poolWithSpread := func(k func(_, _ []float32, _ kernels.Batch, _ []float32, _ float64) []float32, g func(_, _ []F, _ batch, _ []F, _ float64) []F) run {
		return func(c *call[F]) {
			c.returned(either(c, k, g)(c.pooled(), c.second(c.count*c.dim), c.batch(), c.input(c.side), c.coefficient))
		}
	}
	slide := func(k func([]float32, kernels.Batch, int) []float32, g func([]F, batch, int) []F) run {
		return func(c *call[F]) { c.returned(either(c, k, g)(c.mapped(), c.batch(), c.n)) }
	}

	return []row[F]{
		entry("Sum", pooling, averaged, nothing, eachColumn(sumOf), pool(kernels.Sum, generic.Sum)).inFloat64(f64.Sum),
		entry("Mean", pooling, averaged, nothing, eachColumn(weightedMean), pool(kernels.Mean, generic.Mean)).inFloat64(f64.Mean),
		entry("Max", pooling, exact, nothing, eachColumn(largest), pool(kernels.Max, generic.Max)).inFloat64(f64.Max),
		entry("Min", pooling, exact, nothing, eachColumn(smallest), pool(kernels.Min, generic.Min)).inFloat64(f64.Min),
		entry("First", pooling, exact, nothing, eachColumn(first), pool(kernels.First, generic.First)).inFloat64(f64.First),
		entry("Last", pooling, exact, nothing, eachColumn(last), pool(kernels.Last, generic.Last)).inFloat64(f64.Last),
		entry("WeightedMean", pooling, averaged, drawWeights, eachColumn(weightedMean), func(c *call[F]) {
			c.returned(either(c, kernels.WeightedMean, generic.WeightedMean[F])(c.pooled(), c.batch(), c.input(c.side)))
		}).inFloat64(f64.WeightedMean),
		entry("WeightedSum", pooling, averaged, drawWeights, eachColumn(sumOf), func(c *call[F]) {
			c.returned(either(c, kernels.WeightedSum, generic.WeightedSum[F])(c.pooled(), c.batch(), c.input(c.side)))
		}).inFloat64(f64.WeightedSum),
		entry("PositionMean", pooling, averaged, nothing, eachColumn(positionMean), pool(kernels.PositionMean, generic.PositionMean)).inFloat64(f64.PositionMean),

		entry("PowerMean", pooling, averaged, drawPower, eachColumn(powerMean), poolBy(kernels.PowerMean, generic.PowerMean)).inFloat64(f64.PowerMean),
		entry("WeightedPowerMean", pooling, averaged, drawWeightedPower, eachColumn(powerMean),
			poolWeighted(kernels.WeightedPowerMean, generic.WeightedPowerMean)).inFloat64(f64.WeightedPowerMean),
		entry("GeM", pooling, averaged, drawGeM, eachColumn(gem), func(c *call[F]) {
			c.returned(either(c, kernels.GeM, generic.GeM[F])(c.pooled(), c.batch(), c.coefficient, c.settings[0]))
		}).inFloat64(f64.GeM),
		entry("LehmerMean", pooling, averaged, drawPower, eachColumn(lehmerMean), poolBy(kernels.LehmerMean, generic.LehmerMean)).inFloat64(f64.LehmerMean),

		entry("SoftmaxPool", pooling, averaged, drawScores, expectSoftmaxPool, poolWeighted(kernels.SoftmaxPool, generic.SoftmaxPool)).inFloat64(f64.SoftmaxPool),
		entry("SoftmaxMean", pooling, averaged, drawTemperature, eachColumn(softmaxMean), poolBy(kernels.SoftmaxMean, generic.SoftmaxMean)).inFloat64(f64.SoftmaxMean),
		entry("SoftArgmax", pooling, averaged, drawTemperature, eachColumn(softArgmax), poolBy(kernels.SoftArgmax, generic.SoftArgmax)).inFloat64(f64.SoftArgmax),
		entry("Softmax", mapping, averaged, drawTemperature, expectSoftmax, func(c *call[F]) {
			c.returned(either(c, kernels.Softmax, generic.Softmax[F])(c.mapped(), c.batch(), c.coefficient))
		}).inFloat64(f64.Softmax),

		entry("InverseVarianceMean", pooling, averaged, drawVariances, expectInverseVarianceMean, func(c *call[F]) {
			mean := either(c, kernels.InverseVarianceMean, generic.InverseVarianceMean[F])
			c.returned(mean(c.pooled(), c.second(c.count*c.dim), c.batch(), c.input(c.side)))
		}).inFloat64(f64.InverseVarianceMean),
		entry("InverseVariancePool", pooling, averaged, nothing, expectInverseVariancePool,
			poolWithWeights(kernels.InverseVariancePool, generic.InverseVariancePool)).shaped(severalChannels),
		entry("MinErrorPool", pooling, modelled, nothing, expectMinErrorPool,
			poolWithWeights(kernels.MinErrorPool, generic.MinErrorPool)).shaped(smallGram),
		entry("AttentionScores", mapping, modelled, drawAttention, expectAttentionScores, func(c *call[F]) {
			c.returned(c.attention().Scores(c.dst(c.count*c.length), c.batch()))
		}).shaped(someChannel).covering("NewAttention", "Attention.Scores"),
		entry("AttentionPool", pooling, modelled, drawAttention, expectAttentionPool, func(c *call[F]) {
			c.returned(c.attention().Pool(c.pooled(), c.second(c.count*c.length), c.batch()))
		}).shaped(someChannel).covering("Attention.Pool"),
		entry("QueryPool", pooling, modelled, drawQueries, expectQueryPool, runQueryPool),

		entry("MeanVariance", pooling, modelled, drawSpread, expectSpread(variance), poolWithSpread(kernels.MeanVariance, generic.MeanVariance)).inFloat64(f64.MeanVariance),
		entry("MeanStdDev", pooling, modelled, drawSpread, expectSpread(stdDev), poolWithSpread(kernels.MeanStdDev, generic.MeanStdDev)).inFloat64(f64.MeanStdDev),
		entry("LogSumExp", pooling, averaged, drawFiniteTemperature, expectLogSumExp, poolBy(kernels.LogSumExp, generic.LogSumExp)).inFloat64(f64.LogSumExp),
		entry("MeanAccumulator", pooling, modelled, inParts(drawSpread), expectSpread(variance), runMeanAccumulator).
			accumulating("MeanAccumulator.Variance"),
		entry("PowerAccumulator", pooling, averaged, inParts(drawWeightedPower), eachColumn(powerMean), runPowerAccumulator).
			accumulating("NewPowerAccumulator"),
		entry("SoftmaxAccumulator", pooling, averaged, inParts(drawScores), expectSoftmaxAccumulator, runSoftmaxAccumulator).
			accumulating("NewSoftmaxAccumulator", "SoftmaxAccumulator.LogSumExp"),

		entry("MeanOf", loose, averaged, drawWeights, eachColumn(weightedMean), runMeanOf).shaped(oneItem).inFloat64(f64.MeanOf[[]float64]),
		entry("GatherMean", loose, averaged, drawGather, expectGatherMean, runGatherMean).shaped(oneItem).inFloat64(f64.GatherMean[int32]),
		entry("Normalize", loose, averaged, nothing, expectNormalize, func(c *call[F]) {
			c.returned(either(c, kernels.Normalize, generic.Normalize[F])(c.mapped(), c.values(), c.dim))
		}),
		entry("Widen", loose, exact, drawStored, expectWiden, runWiden),
		entry("ToFloat16", loose, exact, drawTies(oracle.Float16), expectNarrowed(oracle.Float16),
			runNarrowing(oracle.Float16, kernels.ToFloat16[uint16], generic.ToFloat16[uint16, F])),
		entry("ToBFloat16", loose, exact, drawTies(oracle.BFloat16), expectNarrowed(oracle.BFloat16),
			runNarrowing(oracle.BFloat16, kernels.ToBFloat16[uint16], generic.ToBFloat16[uint16, F])),
		entry("ToInt8", loose, oracle.Quantised, drawBlocks, expectToInt8, runToInt8[F]),

		entry("EMAUpdate", loose, stepped, drawUpdate, expectEMAUpdate, func(c *call[F]) {
			either(c, kernels.EMAUpdate, generic.EMAUpdate[F])(c.state(c.side), c.values(), c.coefficient)
		}).inFloat64(f64.EMAUpdate),
		entry("EMAUpdateBatch", loose, stepped, drawUpdate, expectEMAUpdate, runEMAUpdateBatch),
		entry("EMAUpdateCompensated", loose, modelled, drawCompensated, expectCompensated, func(c *call[F]) {
			update := either(c, kernels.EMAUpdateCompensated, generic.EMAUpdateCompensated[F])
			update(c.state(c.side), c.state(c.tensors[0]), c.values(), c.coefficient)
		}),
		entry("Debias", loose, stepped, drawDebias, expectDebias, func(c *call[F]) {
			c.returned(either(c, kernels.Debias, generic.Debias[F])(c.mapped(), c.values(), c.coefficient, c.n))
		}),
		entry("MeanUpdate", loose, stepped, drawMeanUpdate, expectMeanUpdate, func(c *call[F]) {
			either(c, kernels.MeanUpdate, generic.MeanUpdate[F])(c.state(c.side), c.values(), c.n)
		}).inFloat64(f64.MeanUpdate),
		entry("AdamStep", loose, modelled, drawAdam, expectAdam, runAdam),
		entry("AdamStepBatch", loose, modelled, drawAdamBatch, expectAdam, runAdamBatch),
		entry("ClipNorm", loose, averaged, drawClipNorm, expectClipNorm, runClipNorm),
		entry("Shadow", loose, modelled, drawShadow, expectShadow, runShadow).onlyInKernels().
			covering("NewShadow", "Shadow.Update", "Shadow.Swap", "Shadow.Average"),

		entry("WeightedMeanBackward", mapping, averaged, drawWeightedBackward, expectWeightedMeanBackward, runWeightedMeanBackward),
		entry("SoftmaxPoolBackward", mapping, averaged, drawSoftmaxBackward, expectSoftmaxPoolBackward, runSoftmaxPoolBackward),
		entry("GeMBackward", mapping, averaged, drawGeMBackward, expectGeMBackward, runGeMBackward).withTotals(1),
		entry("AttentionBackward", mapping, averaged, drawAttentionBackward, expectAttentionBackward, runAttentionBackward).
			shaped(someChannel).withTotals(3).covering("Attention.Backward", "Attention.Set"),
		entry("NormalizeBackward", loose, stepped, drawNormalizeBackward, expectNormalizeBackward, runNormalizeBackward),

		entry("CumulativeMean", mapping, averaged, nothing, eachSeries(cumulativeMean), func(c *call[F]) {
			c.returned(either(c, kernels.CumulativeMean, generic.CumulativeMean[F])(c.mapped(), c.batch()))
		}).inFloat64(f64.CumulativeMean),
		entry("SMA", mapping, averaged, drawWindow, eachSeries(windowed(weightedMean)), slide(kernels.SMA, generic.SMA)).inFloat64(f64.SMA),
		entry("WMA", mapping, averaged, drawWindow, eachSeries(windowed(positionMean)), slide(kernels.WMA, generic.WMA)).inFloat64(f64.WMA),
		entry("SMAStdDev", mapping, modelled, drawMovingSpread, expectMovingSpread, runSMAStdDev).inFloat64(f64.SMAStdDev),
		entry("WeightedSMA", mapping, averaged, drawWeightedWindow, eachSeries(windowed(weightedWindow)), runWeightedSMA).inFloat64(f64.WeightedSMA),
		entry("MovingMax", mapping, exact, drawWindow, eachSeries(windowed(largest)), slide(kernels.MovingMax, generic.MovingMax)).inFloat64(f64.MovingMax),
		entry("MovingMin", mapping, exact, drawWindow, eachSeries(windowed(smallest)), slide(kernels.MovingMin, generic.MovingMin)).inFloat64(f64.MovingMin),
		entry("EMA", mapping, averaged, drawEMA, eachSeries(ema), func(c *call[F]) {
			c.returned(either(c, kernels.EMA, generic.EMA[F])(c.mapped(), c.batch(), c.coefficient, starts[c.variant]))
		}).inFloat64(f64.EMA),
		entry("EMAStdDev", mapping, modelled, drawEMAStdDev, expectEMAStdDev, runEMAStdDev).inFloat64(f64.EMAStdDev),
		entry("EMAStream", mapping, averaged, drawEMAStream, eachSeries(ema), runEMAStream).covering("EMAStream.Smooth").inFloat64(f64.EMAStream{}),
		entry("TimedEMA", mapping, averaged, drawTimedEMA, expectTimedEMA, func(c *call[F]) {
			c.returned(either(c, kernels.TimedEMA, generic.TimedEMA[F])(c.mapped(), c.batch(), c.times(), c.coefficient, starts[c.variant]))
		}).inFloat64(f64.TimedEMA),
		entry("TimedEMAStream", mapping, averaged, drawTimedEMAStream, expectTimedEMA, runTimedEMAStream).
			covering("TimedEMAStream.Smooth").onEvenItems().inFloat64(f64.TimedEMAStream{}),
		entry("Holt", mapping, modelled, drawHolt, expectHolt, runHolt).
			covering("Holt.Smooth", "Holt.Predict", "Holt.Forecast").onEvenItems().inFloat64(f64.Holt{}),
		entry("HoltWinters", mapping, modelled, drawHoltWinters, expectHolt, runHoltWinters).
			covering("HoltWinters.Smooth", "HoltWinters.Predict", "HoltWinters.Forecast").onEvenItems().inFloat64(f64.HoltWinters{}),
		entry("HoltFit", fitting, modelled, drawHolt, expectFit, runHoltFit).shaped(fewSteps).
			covering("Holt.Fit").onEvenItems().inFloat64(f64.Holt{}),
		entry("HoltWintersFit", fitting, modelled, drawHoltWintersFit, expectFit, runHoltWintersFit).shaped(fewSteps).
			covering("HoltWinters.Fit").onEvenItems().inFloat64(f64.HoltWinters{}),
	}
}

func (r row[F]) shaped(reshape func(*recipe)) row[F] { r.reshape = reshape; return r }
func (r row[F]) covering(names ...string) row[F]     { r.covers = names; return r }
func (r row[F]) withTotals(n int) row[F]             { r.totals = n; return r }
func (r row[F]) onlyInKernels() row[F]               { r.kernelsOnly = true; return r }
func (r row[F]) onEvenItems() row[F]                 { r.evenItems = true; return r }

// inFloat64 gives the row its function in kernels/f64, which is held to a millionth of the bound. For methods, see eitherType.
func (r row[F]) inFloat64(function any) row[F] { r.ofF64 = function; return r }

// accumulating covers the methods that every accumulator has, and further names.
func (r row[F]) accumulating(names ...string) row[F] {
	for _, method := range []string{"Add", "Merge", "Mean", "MarshalBinary", "UnmarshalBinary"} {
		names = append(names, r.name+"."+method)
	}
	return r.covering(names...)
}

func nothing(*problem) {}

func oneItem(r *recipe)         { r.count, r.dim = 1, max(r.dim, 1) }
func someChannel(r *recipe)     { r.dim = max(r.dim, 1) }
func severalChannels(r *recipe) { r.dim = max(r.dim, 2) }
