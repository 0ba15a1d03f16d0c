package main

import (
	"fmt"
	"slices"

	"github.com/markcheno/go-talib"
	simd32 "github.com/tphakala/simd/f32"
	simd64 "github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/stat"

	"github.com/wavg/wavg/bench/internal/workload"
)

// rival is one way to do a kernel's job with the Go peers. Its buffers are allocated before it is timed.
// Only the rivals of Sum and Mean read a mask, a table, a stride or a stored type.
type rival[F float] struct {
	name string // its first word is the library
	bind workload.Binder[F]
}

// rivals lists them by kernel.
type rivals[F float] map[string][]rival[F]

var (
	singleRivals = sharedRivals(singlePeers()).with(singleOnly(singlePeers()))
	doubleRivals = sharedRivals(doublePeers()).with(doubleOnly())
)

func (r rivals[F]) with(more rivals[F]) rivals[F] {
	for kernel, others := range more {
		r[kernel] = slices.Concat(r[kernel], others)
	}
	return r
}

// sharedRivals are the recipes that serve both precisions.
func sharedRivals[F float](p peers[F]) rivals[F] {
	all := []library[F]{p.simd, p.vek, p.gonum}
	summers := func(mean bool) []rival[F] {
		products := on(p.sums[1:], func(l library[F], d *data[F]) func() { return l.sumAsProduct(d, mean) })
		for i := range products {
			products[i].name += " product"
		}
		return append(products, on(all, func(l library[F], d *data[F]) func() { return l.sumRows(d, mean) })...)
	}
	withPowers := func(recipe func(library[F], power[F], *data[F]) func()) []rival[F] {
		return on(p.functions, func(l library[F], d *data[F]) func() { return recipe(l, l.power, d) },
			rival[F]{"simd Pow", func(d *data[F]) func() { return recipe(p.simd, p.simd.pow, d) }})
	}
	return rivals[F]{
		"Sum":                 summers(false),
		"Mean":                summers(true),
		"MeanOf":              on(all, library[F].meanOf),
		"Max":                 on(all, func(l library[F], d *data[F]) func() { return extreme(d, l.max, l.maximum) }),
		"Min":                 on(all, func(l library[F], d *data[F]) func() { return extreme(d, l.min, l.minimum) }),
		"WeightedMean":        on(p.sums, library[F].weightedMean),
		"PositionMean":        on(p.sums, library[F].positionMean),
		"GatherMean":          on(all, library[F].gatherMean),
		"PowerMean":           withPowers(powerMean),
		"WeightedPowerMean":   withPowers(powerMean),
		"GeM":                 withPowers(gem),
		"LehmerMean":          withPowers(lehmerMean),
		"SoftmaxPool":         on(slices.Concat(p.functions, p.sums[2:]), library[F].softmaxPool),
		"SoftmaxMean":         on(p.functions, library[F].softmaxMean),
		"SoftArgmax":          on(p.functions, library[F].softArgmax),
		"Softmax":             on(p.functions, library[F].softmax),
		"LogSumExp":           on(p.functions, library[F].logSumExp),
		"MeanVariance":        on(p.sums, func(l library[F], d *data[F]) func() { return l.spread(d, false) }),
		"MeanStdDev":          on(p.sums, func(l library[F], d *data[F]) func() { return l.spread(d, true) }),
		"InverseVarianceMean": on(all[:2], library[F].inverseVarianceMean),
		"EMAUpdate":           p.movers(1 - workload.Decay),
		"MeanUpdate":          p.movers(1.0 / workload.Step),

		"SMA":         on(all, library[F].smaAcrossChannels, withTalib[F](0, unweighted(talib.Sma)), p.simd.convolution(uniform)),
		"WMA":         {withTalib[F](0, unweighted(talib.Wma)), p.simd.convolution(ramp)},
		"EMA":         on([]library[F]{p.simd, p.gonum}, library[F].emaAcrossChannels, talibEMA[F]()),
		"SMAStdDev":   {withTalib[F](0, talibStdDev)},
		"WeightedSMA": {withTalib[F](0, talibVWMA)},
		"MovingMax":   {withTalib[F](0, unweighted(talib.Max))},
		"MovingMin":   {withTalib[F](0, unweighted(talib.Min))},
	}
}

func singleOnly(p peers[float32]) rivals[float32] {
	both := []library[float32]{p.simd, p.vek}
	compensating := func(rate float32) []rival[float32] {
		return blocked("simd", func(d *input, block int) func() { return emaUpdateCompensated(d, block, rate) })
	}
	return rivals[float32]{
		"Sum":                 {{"simd batched", func(d *input) func() { return sumBatched(d, false) }}},
		"Mean":                {{"simd batched", func(d *input) func() { return sumBatched(d, true) }}},
		"MeanOf":              {{"simd pairs", meanOfPairs}},
		"PositionMean":        {{"simd batched", positionMeanBatched}},
		"GatherMean":          {{"simd pairs", gatherMeanPairs}},
		"MeanVariance":        {{"simd Variance", spreadOfRows(simd32.Variance, false)}},
		"Normalize":           on(both, normalize, rival[float32]{"simd Normalize", normalizeWhole}),
		"Widen":               {{"simd", widenAll}},
		"ToFloat16":           {{"simd", toFloat16}},
		"ToInt8":              {{"simd", toInt8}},
		"InverseVariancePool": on(both, library[float32].inverseVariancePool),
		"MinErrorPool":        on(p.sums, func(l library[float32], d *input) func() { return workload.PowerIteration(l.dot, l.addScaled)(d) }),
		"Attention.Scores":    withProducts(attentionScores),
		"Attention.Pool":      withProducts(attentionPool),
		"QueryPool":           on(p.sums, queryPool),

		"EMAUpdateBatch":            p.movers(1 - workload.Decay),
		"Shadow.Update":             p.movers(1 - workload.Decay),
		"EMAUpdateCompensated":      compensating(1 - workload.Decay),
		"Shadow.Update.Compensated": compensating(1 - workload.SlowDecay),
		"Debias":                    {{"simd", debias}},
		"AdamStep":                  blocked("simd", adamStep),
		"EMA":                       {{"simd BiquadCascade", emaAsBiquad}},
	}
}

func doubleOnly() rivals[float64] {
	return rivals[float64]{
		"Sum":          {{"simd batched", dotBatch(func(n int) []float64 { return filled(n, 1.0) })}},
		"Mean":         {{"simd batched", dotBatch(uniform)}},
		"PositionMean": {{"simd batched", dotBatch(ramp)}},
		"LogSumExp":    {{"gonum", workload.PerItem(gonumLogSumExp)}},
		"MeanVariance": {
			{"simd Variance", spreadOfRows(simd64.Variance, false)},
			{"gonum stat", spreadOfRows(func(x []float64) float64 { return stat.PopVariance(x, nil) }, false)},
		},
	}
}

// uniform is the weights of a mean.
func uniform[F float](n int) []F { return filled(n, 1/F(n)) }

// on runs a recipe on each library.
func on[F float](libraries []library[F], recipe func(library[F], *data[F]) func(), others ...rival[F]) []rival[F] {
	for _, l := range libraries {
		others = append(others, rival[F]{l.name, func(d *data[F]) func() { return recipe(l, d) }})
	}
	return others
}

// blocked runs a recipe of several passes at each of a few block sizes.
func blocked[F float](name string, recipe func(d *data[F], block int) func()) (all []rival[F]) {
	for _, block := range []int{256, 1024, 4096, 8192} {
		all = append(all, rival[F]{fmt.Sprintf("%s by %d", name, block), func(d *data[F]) func() { return recipe(d, block) }})
	}
	return all
}

func (p peers[F]) movers(rate F) (all []rival[F]) {
	for _, l := range []library[F]{p.simd, p.gonum} {
		all = append(all, blocked(l.name, func(d *data[F], block int) func() { return l.moveToward(d, block, rate) })...)
	}
	return append(all, blocked(p.vek.name, func(d *data[F], block int) func() { return p.vek.moveTowardInThree(d, block, rate) })...)
}
