package main

import (
	"fmt"
	"slices"

	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/wavg/wavg/bench/internal/workload"
)

// rival is one way to do a kernel's job with the Go peers. Its buffers are allocated before it is timed.
// Only the rivals of Sum and Mean read a mask, a table or a stored type.
type rival struct {
	name string
	bind workload.Binder
}

// rivals lists them by kernel.
var rivals = map[string][]rival{
	"Sum":                  summers(false),
	"Mean":                 summers(true),
	"MeanOf":               on(simdAndVek, library.meanOf, rival{"simd pairs", meanOfPairs}),
	"Max":                  on(simdAndVek, func(l library, d *input) func() { return extreme(d, l.max, vek32.Maximum_Inplace) }),
	"Min":                  on(simdAndVek, func(l library, d *input) func() { return extreme(d, l.min, vek32.Minimum_Inplace) }),
	"WeightedMean":         on(withBLAS, library.weightedMean),
	"PositionMean":         on(withBLAS, library.positionMean, rival{"simd batched", positionMeanBatched}),
	"GatherMean":           on(simdAndVek, library.gatherMean, rival{"simd pairs", gatherMeanPairs}),
	"Normalize":            on(simdAndVek, library.normalize, rival{"simd Normalize", normalizeWhole}),
	"Widen":                {{"simd", widenAll}},
	"ToFloat16":            {{"simd", toFloat16}},
	"PowerMean":            withPowers(powerMean),
	"WeightedPowerMean":    withPowers(powerMean),
	"GeM":                  withPowers(gem),
	"LehmerMean":           withPowers(lehmerMean),
	"SoftmaxPool":          on(append(everyMix, gonumLibrary), library.softmaxPool),
	"SoftmaxMean":          on(everyMix, library.softmaxMean),
	"SoftArgmax":           on(everyMix, library.softArgmax),
	"Softmax":              on(everyMix, library.softmax),
	"LogSumExp":            on(everyMix, library.logSumExp),
	"MeanStdDev":           on(simdAndVek, library.meanStdDev),
	"InverseVarianceMean":  on(simdAndVek, library.inverseVarianceMean),
	"InverseVariancePool":  on(simdAndVek, library.inverseVariancePool),
	"MinErrorPool":         on(withBLAS, func(l library, d *input) func() { return workload.PowerIteration(l.dot, l.addScaled)(d) }),
	"Attention.Scores":     withProducts(attentionScores),
	"Attention.Pool":       withProducts(attentionPool),
	"EMAUpdate":            movers(1 - workload.Decay),
	"EMAUpdateBatch":       movers(1 - workload.Decay),
	"Shadow.Update":        movers(1 - workload.Decay),
	"MeanUpdate":           movers(1.0 / workload.Step),
	"EMAUpdateCompensated": blocked("simd", emaUpdateCompensated),
	"Debias":               {{"simd", debias}},
	"AdamStep":             blocked("simd", adamStep),
	"SMA":                  {{"simd", convolution(func(int) float32 { return 1 })}},
	"WMA":                  {{"simd", convolution(func(t int) float32 { return float32(t + 1) })}},
	"EMA":                  {{"simd", emaAsBiquad}},
}

// on runs a recipe on each library.
func on(libraries []library, recipe func(library, *input) func(), others ...rival) []rival {
	for _, l := range libraries {
		others = append(others, rival{l.name, func(d *input) func() { return recipe(l, d) }})
	}
	return others
}

// blocked runs a recipe of several passes at each of a few block sizes.
func blocked(name string, recipe func(d *input, block int) func()) (all []rival) {
	for _, block := range []int{256, 1024, 4096, 8192} {
		all = append(all, rival{fmt.Sprintf("%s by %d", name, block), func(d *input) func() { return recipe(d, block) }})
	}
	return all
}

func movers(rate float32) (all []rival) {
	for _, l := range []library{simdLibrary, gonumLibrary} {
		all = append(all, blocked(l.name, func(d *input, block int) func() { return l.moveToward(d, block, rate) })...)
	}
	return append(all, blocked("vek", func(d *input, block int) func() { return moveTowardWithVek(d, block, rate) })...)
}

func summers(mean bool) []rival {
	return slices.Concat(
		on(simdAndVek, func(l library, d *input) func() { return l.sumRows(d, mean) }),
		[]rival{
			{"simd batched", func(d *input) func() { return sumBatched(d, mean) }},
			{"vek MatMul", func(d *input) func() { return vekLibrary.sumAsProduct(d, mean) }},
			{"gonum", func(d *input) func() { return gonumLibrary.sumAsProduct(d, mean) }},
		})
}

// power is dst = xᵖ.
type power func(dst, x vector, p float32)

func withPowers(recipe func(library, power, *input) func()) []rival {
	return on(everyMix, func(l library, d *input) func() { return recipe(l, l.power, d) },
		rival{"simd Pow", func(d *input) func() { return recipe(simdLibrary, simd.Pow, d) }})
}
