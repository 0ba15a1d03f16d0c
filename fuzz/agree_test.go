package main

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/kernels"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the heap is small, and the arguments of every call are garbage
	m.Run()
}

var only = flag.String("kernel", ".*", "test only the kernels whose whole name matches this `regexp`")

func (k *kernel) chosen() bool { return regexp.MustCompile("^(" + *only + ")$").MatchString(k.name) }

func eachKernel(t *testing.T, test func(t *testing.T, k *kernel)) {
	for _, k := range table {
		if k.chosen() {
			t.Run(k.name, func(t *testing.T) { test(t, k) })
		}
	}
}

func named(name string) *kernel {
	return table[slices.IndexFunc(table, func(k *kernel) bool { return k.name == name })]
}

// simdPaths leaves out the last path, the generic one.
func simdPaths() []string { return kernels.Paths()[:len(kernels.Paths())-1] }

// errorsFound are the largest errors of one kernel, in units of the scale.
type errorsFound struct{ simd, generic32, generic64 float64 }

// float64Gain is how much tighter the bounds are for float64. Any rounding to float32 on the way breaks them.
const float64Gain = 1e-3

// agree checks every implementation against the reference, and the SIMD paths and thread counts against each other.
func (k *kernel) agree(p *problem) (found errorsFound, err error) {
	want := k.expect(p)
	var who string
	judge := func(name string, worst *float64, bound float64, run func() (results, error)) (got results) {
		if err == nil {
			who = name
			got, err = run()
		}
		if err == nil {
			*worst, err = p.check(want, got, bound)
		}
		return got
	}
	onPath := func(path string, threads int) func() (results, error) {
		return func() (results, error) { return k.on(path, threads, p, onHeap(p.seed+uint64(len(path)+threads))) }
	}
	match := func(first results, path string, threads int) {
		if err == nil {
			who = fmt.Sprintf("%s with %d threads, for the same bits", path, threads)
			var got results
			if got, err = onPath(path, threads)(); err == nil {
				err = sameBits(got, first)
			}
		}
	}

	small := len(p.x) <= 1<<13 // a large call leaves float32 in plain Go to the generic path, on one thread
	if !k.kernelsOnly {
		judge("generic[float64]", &found.generic64, k.bound*float64Gain, func() (results, error) {
			return invoke(k.run64, &call[float64]{problem: p, memory: onHeap(p.seed)})
		})
	}
	if !k.kernelsOnly && small {
		judge("generic[float32]", &found.generic32, k.bound, func() (results, error) {
			return invoke(k.run32, &call[float32]{problem: p, memory: onHeap(p.seed)})
		})
	}
	if plain := judge("the generic path", &found.generic32, k.bound, onPath("generic", 1)); small {
		match(plain, "generic", p.threads)
	}
	if paths := simdPaths(); len(paths) > 0 {
		first := judge(paths[0], &found.simd, k.bound, onPath(paths[0], 1))
		for _, path := range paths[1:] {
			match(first, path, 1)
		}
		match(first, paths[p.threads%len(paths)], p.threads)
	}
	if err != nil {
		return found, fmt.Errorf("%s on %s: %w\n\t%v", k.name, who, err, p)
	}
	return found, nil
}

// seedShapes reach empty batches, tails, unrolled bodies, many short rows, later blocks, and Dim from 1 to several tiles.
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
	// These show a float32 accumulator that runs for too long.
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
		{seed: 1, count: 2, length: 403, dim: 3, values: positive},               // packed channels, with a rest
		{seed: 2, count: 1, length: 16500, dim: 9, values: positive, choice: 1},  // packed parts, merged
		{seed: 3, count: 1, length: 3, dim: 16500, values: offset, choice: 2},    // a position in several pieces
		{seed: 4, count: 1, length: 130, dim: 1030, values: centred, choice: 3},  // an item in several tiles
		{seed: 5, count: 1, length: 262200, dim: 1, values: positive, choice: 4}, // a row in several parts
		{seed: 6, count: 7, length: 208, dim: 1, values: positive, choice: 5},    // the longest rows that go abreast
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
	}
}

// regressions are the calls that have shown a fault, by kernel.
var regressions = map[string][]recipe{
	"PowerAccumulator":     {{seed: 0x12b, count: 7, length: 4, dim: 376, values: draw.Patchwork, choice: 3}},  // the mean is the largest float32
	"WeightedMeanBackward": {{seed: 0xfd, count: 28, length: 42, dim: 3, values: draw.Adjacent, choice: 0xb6}}, // the weights cancel
	"NormalizeBackward":    {{seed: 0x17, count: 1, length: 233, dim: 4, values: spread, choice: 0x7a}},        // dy lies along x
}

// limited keeps a fuzzed shape affordable: most calls are small, and one in some dozens may be long.
func (r recipe) limited() recipe {
	most := 1 << 13
	hash := fnv.New32()
	fmt.Fprint(hash, r)
	if hash.Sum32()>>8%64 == 0 {
		most = 1 << 18
	}
	r.dim %= min(most, 1<<12)
	r.length %= most/max(r.dim, 1) + 1
	r.count %= most/(max(r.dim, 1)*max(r.length, 8)) + 2
	return r
}

func fuzz(f *testing.F, name string) {
	k := named(name)
	if !k.chosen() {
		f.SkipNow()
	}
	for _, r := range append(seeds(1), k.onViews(seeds(1)[:len(seedShapes)], 0)...) {
		f.Add(r.seed, uint32(r.count), uint32(r.length), uint32(r.dim), uint8(r.values), uint8(r.masking), r.choice, []byte{})
	}
	f.Fuzz(func(t *testing.T, seed uint64, count, length, dim uint32, values, masking, choice uint8, raw []byte) {
		r := recipe{seed, int(count % 1e6), int(length % 1e6), int(dim % 1e6), valueKind(values), maskPattern(masking), choice, raw}
		if _, err := k.agree(k.problem(r.limited())); err != nil {
			t.Fatal(err)
		}
	})
}

// TestOneOddValue puts each value alone among ordinary ones, where no other can give away a loop that overlooks it.
func TestOneOddValue(t *testing.T) {
	t.Parallel()
	const quietNaN, signallingNaN, sign = 0x7fc00000, 0x7f800001, 1 << 31
	odd := []uint32{quietNaN, quietNaN | sign, signallingNaN, math.MaxUint32}
	for _, x := range draw.Float32.Specials()[1:] {
		odd = append(odd, math.Float32bits(float32(x)))
	}
	eachKernel(t, func(t *testing.T, k *kernel) {
		for _, shape := range [][3]int{{5, 7, 1}, {7, 49, 1}, {2, 230, 1}, {1, 18, 19}} {
			for i, bits := range odd {
				raw := binary.LittleEndian.AppendUint32(nil, bits)
				r := recipe{seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], choice: uint8(i), values: positive, raw: raw}
				if _, err := k.agree(k.problem(r)); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

var cases = flag.Int("cases", 20, "how many random calls of each kernel TestAccuracy makes, besides the seeds")

// randomRecipe spreads sizes evenly over their logarithms.
func randomRecipe(seed uint64) recipe {
	random := rand.New(rand.NewPCG(seed, 1))
	size := func(bits int) int { return 1 + random.IntN(2<<random.IntN(bits)) }
	r := recipe{
		seed: seed, count: size(5), length: size(11), dim: 1,
		values: valueKind(random.IntN(int(valueKinds))), choice: uint8(random.Uint32()),
	}
	if random.IntN(2) == 0 {
		r.dim = size(9)
	}
	if random.IntN(2) == 0 {
		r.masking = maskPattern(random.IntN(int(maskPatterns)))
	}
	if random.IntN(50) == 0 {
		r.length = 1 + random.IntN(1<<18)
	}
	return r.limited()
}

// TestAccuracy logs the largest errors that it finds, as rows of the table in docs/accuracy.md.
func TestAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("the seeds of the fuzz targets stand in")
	}
	t.Parallel() // the other long tests mostly hold the settings, and so leave a core to this one
	eachKernel(t, func(t *testing.T, k *kernel) {
		t.Parallel() // most of the time goes to the oracle and to package generic
		recipes := slices.Concat(seeds(2)[len(seedShapes):], borders(), k.rarePowers(), regressions[k.name])
		for seed := range *cases {
			recipes = append(recipes, randomRecipe(uint64(seed)))
		}
		recipes = append(recipes, k.onViews(recipes[len(recipes)-*cases:], 100)...)
		recipes = append(recipes, k.onViews(viewBorders(), 0)...)
		var worst errorsFound
		failures := 0
		for _, r := range recipes {
			found, err := k.agree(k.problem(r))
			if err != nil {
				if failures++; failures <= 3 {
					t.Error(err)
				}
				continue
			}
			worst = errorsFound{max(worst.simd, found.simd), max(worst.generic32, found.generic32), max(worst.generic64, found.generic64)}
		}
		t.Logf("| %s | %.2g | %.2g | %.2g | %.2g | (%d calls, %d failed)", k.name, k.bound, worst.simd, worst.generic32, worst.generic64, len(recipes), failures)
	})
}
