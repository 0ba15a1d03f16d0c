package main

import (
	"flag"
	"slices"
	"testing"
)

// narrowShapes have few channels, so that a vector holds several positions and a hole cannot simply be skipped.
var narrowShapes = [][3]int{
	{70, 49, 1}, {130, 5, 1}, {21, 57, 1}, {17, 208, 1}, // many short rows
	{3, 209, 1}, {2, 2300, 1}, // long rows
	{35, 37, 3}, {18, 130, 2}, {3, 40, 9}, {2, 700, 3}, // channels that do not fill a vector
}

var narrowRounds = flag.Int("narrow", 1, "how many times TestMasksOnFewChannels takes each shape and pattern, with other values")

func TestMasksOnFewChannels(t *testing.T) {
	t.Parallel()
	names := []string{
		"Sum", "Mean", "Max", "Min", "First", "Last", "WeightedMean", "PositionMean", "PowerMean", "WeightedPowerMean", "GeM", "LehmerMean",
		"Softmax", "SoftArgmax", "InverseVarianceMean", "MeanStdDev", "GeMBackward", "WeightedMeanBackward",
	}
	eachKernel(t, func(t *testing.T, k *kernel) {
		if !slices.Contains(names, k.name) || len(simdPaths()) == 0 {
			t.SkipNow()
		}
		recipes := []recipe{ // in several blocks
			{count: 1, length: 33000, dim: 1, values: positive, masking: holes},
			{count: 1, length: 2600, dim: 13, values: positive, masking: holes, choice: 1},
		}
		for _, shape := range slices.Repeat(narrowShapes, *narrowRounds) {
			for pattern := unmasked + 1; pattern < maskPatterns; pattern++ {
				i := len(recipes)
				r := recipe{seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], values: positive, masking: pattern, choice: uint8(i % 31)}
				if i%5 < 2 {
					r.values = valueKind(i / 2 % int(valueKinds))
				}
				recipes = append(recipes, r)
			}
		}
		for i, r := range append(recipes, k.onViews(recipes, 0)...) {
			if testing.Short() && i%5 != 0 {
				continue
			}
			if _, err := k.agree(k.problem(r)); err != nil {
				t.Fatal(err)
			}
			itemsIgnoreTheirBatch(trial{t, k, simdPaths()[0]}, k.problem(r))
		}
	})
}
