package main

import (
	"strings"

	"github.com/wavg/wavg/bench/internal/workload"
)

func caseOf(name string, shape workload.Shape) workload.Case {
	return caseLike(name, workload.Case{Shape: shape})
}

func caseLike(name string, c workload.Case) workload.Case {
	k, err := workload.Find(name)
	if err != nil {
		panic(err)
	}
	return k.With(c)
}

func powerMeanOf(shape workload.Shape, p float64) workload.Case {
	c := caseOf("PowerMean", shape)
	c.P = p
	return c
}

func masked(c workload.Case, m workload.Masking) workload.Case {
	c.Mask = m
	return c
}

func storedAs(c workload.Case, t workload.Stored) workload.Case {
	c.Type = t
	return c
}

// headlineRows are the jobs that people run most, and the kernels that the library is known by.
func headlineRows() []workload.Case {
	long, short, batch := workload.LongRows, workload.ShortRows, workload.Sequences(32, 128, 384)
	learnedGeM := caseOf("GeMBackward", short)
	learnedGeM.P = 2.9
	words, shortBags := caseLike("Mean", workload.WordBags), caseLike("Mean", workload.ShortBags)
	return []workload.Case{
		masked(caseOf("Mean", workload.Sentence), workload.Ones),
		masked(caseOf("Mean", workload.Sequences(1, 16, 384)), workload.Ones),
		masked(caseOf("Mean", workload.Sequences(32, 32, 384)), workload.Padded),
		masked(caseOf("Mean", workload.Sequences(32, 32, 384)), workload.Packed),
		masked(caseOf("Mean", batch), workload.Padded),
		storedAs(caseOf("Mean", batch), workload.Float16),
		storedAs(caseOf("Mean", batch), workload.BFloat16),
		words, storedAs(words, workload.Float16), storedAs(words, workload.BFloat16), storedAs(words, workload.Int8),
		shortBags, storedAs(shortBags, workload.Float16), storedAs(shortBags, workload.Int8),

		caseOf("SoftmaxPool", workload.Tokens),
		caseOf("SoftmaxMean", long),
		caseOf("SoftmaxMean", short),
		powerMeanOf(long, 2.5),
		powerMeanOf(short, 2.5),
		powerMeanOf(short, 3),
		caseOf("Attention.Pool", workload.Sequences(8, 128, 384)),
		caseOf("MeanStdDev", workload.Utterances),
		caseOf("LogSumExp", long),

		caseOf("EMAUpdate", workload.Flat(1<<16)),
		caseOf("EMAUpdate", workload.Flat(1<<20)),
		caseOf("EMAUpdateBatch", workload.Rows(2000, 256)),
		caseOf("AdamStep", workload.Flat(1<<20)),
		caseOf("AdamStepBatch", workload.Model),
		caseOf("SoftmaxPoolBackward", workload.Attended),
		caseOf("Attention.Backward", workload.Attended),
		learnedGeM,

		caseOf("EMA", workload.OneSeries),
		caseOf("SMA", workload.OneSeries),
		caseOf("WMA", workload.OneSeries),
		caseOf("TimedEMA", workload.OneSeries),
		caseOf("HoltWinters.Fit", workload.Monthly),
	}
}

// memoryRows are too large for any cache.
func memoryRows() (rows []workload.Case) {
	for _, c := range []workload.Case{caseLike("Sum", workload.ItemBags), caseOf("Mean", workload.Sequences(2048, 128, 384))} {
		rows = append(rows, c, storedAs(c, workload.Float16), storedAs(c, workload.Int8))
	}
	return append(rows, masked(caseOf("Mean", workload.Sequences(256, 128, 256)), workload.Padded), caseOf("EMAUpdate", workload.Flat(1<<25)))
}

// otherRows are the remaining kernels, in cache.
func otherRows() (rows []workload.Case) {
	add := func(names string, shapes ...workload.Shape) {
		for name := range strings.FieldsSeq(names) {
			for _, shape := range shapes {
				rows = append(rows, caseOf(name, shape))
			}
		}
	}
	for _, shape := range []workload.Shape{workload.Sentence, workload.Sequences(1, 32, 768), workload.Sequences(32, 128, 384)} {
		rows = append(rows, caseOf("Mean", shape), masked(caseOf("SoftmaxPool", shape), workload.Ones))
	}
	add("Sum Mean Max Min WeightedMean PositionMean InverseVarianceMean", workload.Tokens, workload.LongRows)
	for _, p := range []float64{-1, 0, 0.5, 3} {
		rows = append(rows, powerMeanOf(workload.LongRows, p))
	}
	add("WeightedPowerMean GeM LehmerMean SoftArgmax Softmax", workload.LongRows)
	add("First Last Attention.Scores InverseVariancePool MinErrorPool", workload.Tokens)
	crowded := caseOf("MinErrorPool", workload.Tokens)
	crowded.Centred = true // no singular value stands out
	rows = append(rows, crowded)
	add("MeanOf Normalize", workload.Sequences(1, 128, 384))
	add("GatherMean", workload.Sequences(1, 128, 64))
	shortBags := caseLike("Sum", workload.ShortBags)
	rows = append(rows, shortBags, storedAs(shortBags, workload.Float16), storedAs(shortBags, workload.Int8))
	rows = append(rows, storedAs(caseOf("Widen", workload.Sequences(1, 256, 256)), workload.Float16))
	add("ToFloat16 ToBFloat16", workload.Sequences(1, 256, 256))
	add("EMAUpdateCompensated Debias MeanUpdate", workload.Flat(1<<16))
	add("ClipNorm", workload.Model)
	add("WeightedMeanBackward GeMBackward", workload.Attended)
	add("WeightedMeanBackward SoftmaxPoolBackward", workload.ShortRows)
	add("NormalizeBackward", workload.Sequences(1, 128, 384))
	add("Shadow.Update", workload.Rows(2000, 256))
	add("CumulativeMean", workload.OneSeries)
	add("Holt.Smooth HoltWinters.Smooth", workload.ManySeries)
	return rows
}
