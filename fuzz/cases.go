package main

import (
	"slices"

	"github.com/wavg/wavg/internal/draw"
)

// The fixed cases, which the digests and the tests share.

// seedShapes reach empty batches, tails, unrolled bodies, many short rows, later blocks, and Dim from 1 to several strips.
var seedShapes = [][3]int{
	{0, 3, 2}, {2, 0, 3}, {2, 3, 0}, {1, 1, 1}, {3, 1, 5}, {1, 2, 1}, {2, 7, 1}, {1, 16, 1}, {3, 17, 1}, {19, 49, 1}, {37, 3, 1},
	{2, 64, 1}, {1, 143, 1}, {2, 257, 1}, {2, 1031, 1}, {2, 9, 2}, {1, 70, 3}, {2, 37, 4}, {2, 21, 7}, {1, 33, 8}, {2, 5, 15},
	{2, 4, 16}, {1, 19, 17}, {2, 18, 50}, {1, 3, 64}, {1, 35, 131}, {2, 3, 400}, {1, 300, 19}, {1, 2, 2100},
}

// longShapes pass the blocks at which sums widen, assembly calls end and threads divide an item.
var longShapes = [][3]int{{1, 70001, 1}, {1, 4500, 5}, {1, 270, 150}, {300, 33, 1}}

// seeds gives each short shape rounds times, with other values, masks and coefficients, and each long shape once.
func seeds(rounds int) []recipe {
	var all []recipe
	for i, shape := range append(slices.Repeat(seedShapes, rounds), longShapes...) {
		r := recipe{seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], choice: uint8(i), values: valueKind(i % int(valueKinds))}
		if i%2 == 1 {
			r.masking = maskPattern(i / 2 % int(maskPatterns))
		}
		if i >= rounds*len(seedShapes) {
			r.values, r.choice = r.values%constant, r.choice%4
		}
		all = append(all, r)
	}
	// These show a plain sum that runs for too long.
	for i, shape := range slices.Repeat([][3]int{{1, 4200, 1}, {1, 130, 17}}, 3) {
		all = append(all, recipe{seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], choice: uint8(i), values: absorbed})
	}
	return all
}

// onViews is the recipes with a view each, from the given one on. A kernel that takes no Batch has none.
func (k *kernel) onViews(recipes []recipe, first int) (all []recipe) {
	if k.family == loose {
		return nil
	}
	for i, r := range recipes {
		if r.seed = viewed | uint64(first+i); r.masking == unmasked && i%4 == 0 {
			r.masking = draw.PaddedRight // which spans make ragged
		}
		all = append(all, r)
	}
	return all
}

// borders are unmasked calls that reach what only certain sizes do.
func borders() []recipe {
	return []recipe{
		{seed: 1, count: 2, length: 403, dim: 3, values: positive},               // few channels, which do not fill a vector
		{seed: 2, count: 1, length: 16500, dim: 9, values: positive, choice: 1},  // parts of a long item, merged
		{seed: 3, count: 1, length: 3, dim: 16500, values: offset, choice: 2},    // a position wider than any block
		{seed: 4, count: 1, length: 130, dim: 1030, values: centred, choice: 3},  // an item in several strips and blocks
		{seed: 5, count: 1, length: 262200, dim: 1, values: positive, choice: 4}, // a row in several parts
		{seed: 6, count: 7, length: 208, dim: 1, values: positive, choice: 5},    // several rows of a middling length
		{seed: 8, count: 1, length: 33000, dim: 1, values: constant, choice: 6},  // roundings that would pile up in a longer block
	}
}

// viewBorders are longer or wider than the blocks through which views are read.
func viewBorders() []recipe {
	return []recipe{
		{count: 3, length: 700, dim: 24, values: positive},
		{count: 2, length: 9000, dim: 1, values: centred, choice: 1},
		{count: 2, length: 3, dim: 9000, values: positive, choice: 2},
		{count: 300, length: 5, dim: 16, values: positive, choice: 3, masking: draw.PaddedRight},
		{count: 2, length: 140, dim: 96, values: positive, choice: 4, masking: holes},
		{count: 1, length: 45, dim: 288, values: positive, choice: 5}, // a run that the sum reads in pieces
	}
}

// rarePowers gives a power mean its five commonest exponents on values that the quick pass cannot vouch for, in each layout.
func (k *kernel) rarePowers() (all []recipe) {
	if !slices.Contains([]string{"PowerMean", "WeightedPowerMean", "GeM", "LehmerMean"}, k.name) {
		return nil
	}
	for choice := range uint8(5) {
		for _, shape := range [][3]int{{3, 150, 1}, {18, 9, 1}, {1, 300, 2}, {2, 21, 19}} {
			for _, values := range []valueKind{draw.AnyExponent, fewSpecials} {
				seed := len(all)
				all = append(all, recipe{
					seed: uint64(seed), count: shape[0], length: shape[1], dim: shape[2], values: values, masking: maskPattern(seed), choice: choice,
				})
			}
		}
	}
	return all
}

// extremes are what is hard in float64 alone, in each layout: the ends of its range, a mean 10¹² times the spread, and long sums.
func (k *kernel) extremes() (all []recipe) {
	if k.precision != draw.Float64 {
		return nil
	}
	for _, values := range []valueKind{offset, draw.Huge, draw.Tiny, draw.AtLimit, draw.AnyExponent} {
		for _, shape := range slices.Repeat([][3]int{{3, 150, 1}, {18, 9, 1}, {1, 1100, 2}, {2, 21, 19}}, 3) {
			i := len(all)
			all = append(all, recipe{
				seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], values: values, masking: maskPattern(i % 3 * i), choice: uint8(i % 7),
			})
		}
	}
	return append(all, recipe{count: 1, length: 70001, dim: 1, values: absorbed}, recipe{count: 1, length: 70001, dim: 2, values: offset})
}

func (k *kernel) problems(recipes []recipe) (all []*problem) {
	for _, r := range recipes {
		all = append(all, k.problem(r))
	}
	return all
}
