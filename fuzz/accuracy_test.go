package main

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/draw"
)

// regressions are the calls that have shown a fault, by kernel.
var regressions = map[string][]recipe{
	"PowerAccumulator":        {{seed: 0x12b, count: 7, length: 4, dim: 376, values: draw.Patchwork, choice: 3}},           // the mean is the largest float32
	"WeightedMeanBackward":    {{seed: 0xfd, count: 28, length: 42, dim: 3, values: draw.Adjacent, choice: 0xb6}},          // the weights cancel
	"NormalizeBackward":       {{seed: 0x17, count: 1, length: 233, dim: 4, values: spread, choice: 0x7a}},                 // dy lies along x
	"PositionMean":            {randomRecipe(10477566279537699119)},                                                        // ranks on ranges that overlap
	"f64.WeightedMean":        {randomRecipe(3214137383584223565)},                                                         // subnormal weights
	"f64.WeightedSum":         {randomRecipe(1987976224536288948)},                                                         // the least weight times the largest value
	"f64.InverseVarianceMean": {randomRecipe(18374877320207170070)},                                                        // the largest variance alone
	"f64.MeanStdDev":          {randomRecipe(10865634623257362940)},                                                        // the largest weights
	"f64.Holt":                {randomRecipe(3868274769517763302), randomRecipe(0x12e)},                                    // trends, and a level, just out of range
	"f64.HoltWinters":         {randomRecipe(0x153)},                                                                       // unstable over long gaps
	"f64.WeightedPowerMean":   {randomRecipe(0x1cc), randomRecipe(4635962432824785044), randomRecipe(6727330980611352113)}, // the largest values; a zero at p = 1e-300; a root far from its pivot
}

// TestOneOddValue puts each value alone among ordinary ones, where no other can give away a loop that overlooks it.
func TestOneOddValue(t *testing.T) {
	t.Parallel()
	const quietNaN, signallingNaN, sign = 0x7ff8 << 48, 0x7ff<<52 | 1<<29, 1 << 63
	odd := []float64{math.Float64frombits(quietNaN), math.Float64frombits(quietNaN | sign), math.Float64frombits(signallingNaN), math.Float64frombits(math.MaxUint64)}
	eachKernel(t, func(t *testing.T, k *kernel) {
		for _, shape := range [][3]int{{5, 7, 1}, {7, 49, 1}, {2, 230, 1}, {1, 18, 19}} {
			for i, x := range append(odd, k.precision.Specials()[1:]...) {
				raw := draw.Either(k.precision, bytesOf(convert[float32]([]float64{x})), bytesOf([]float64{x}))
				r := recipe{seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], choice: uint8(i), values: positive, raw: raw}
				if _, err := k.agree(k.problem(r)); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

var cases = flag.Int("cases", 20, "how many random calls of each kernel TestAccuracy makes, besides the seeds")

// TestAccuracy logs the largest errors that it finds, as rows of the table in docs/accuracy.md.
func TestAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("the seeds of the fuzz targets stand in")
	}
	t.Parallel() // the other long tests mostly hold the settings, and so leave a core to this one
	eachKernel(t, func(t *testing.T, k *kernel) {
		t.Parallel() // most of the time goes to the oracle and to package generic
		recipes := slices.Concat(seeds(2)[len(seedShapes):], borders(), k.rarePowers(), k.extremes(), regressions[k.String()])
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
			worst = errorsFound{max(worst.simd, found.simd), max(worst.generic, found.generic), max(worst.widened, found.widened)}
		}
		t.Logf("| %v | %.2g | %.2g | %.2g | %.2g | (%d calls, %d failed)", k, k.bound, worst.simd, worst.generic, worst.widened, len(recipes), failures)
	})
}
