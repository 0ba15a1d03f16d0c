// Gen writes the assembly, and the Go that declares it. Run it with go generate.
//
// Package loops describes each loop, with the help of packages skeleton and vmath. Package simd lowers it to each instruction set.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/wavg/wavg/gen/loops"
)

// library lists the loops of the library.
var library = []loops.Loop{
	// Reading views.
	loops.WidenFloat32, loops.WidenFloat16, loops.WidenBFloat16, loops.WidenInt8, loops.ToFloat16, loops.ToBFloat16,
	loops.LargestSizes, loops.Int8Scales, loops.ToInt8, loops.ToFloat64,
	loops.KeptFlags, loops.KeptNumbers, loops.FillHoles, loops.DropHoles,

	// The weighted sum.
	loops.SumFloat32, loops.SumFloat16, loops.SumBFloat16, loops.SumInt8, loops.SumInt8Groups,
	loops.SumBagsFloat32, loops.SumBagsFloat16, loops.SumBagsBFloat16, loops.SumBagsInt8,
	loops.CopyWeights, loops.SoftmaxWeights, loops.SumQuotient,

	// Other pooling.
	loops.Broadcast, loops.RowsToColumns, loops.ColumnsToRows,
	loops.Sums, loops.RankedSums, loops.WeightedSums, loops.WeightTotals, loops.Ranks, loops.Quotient, loops.WeightedQuotient,
	loops.Maxima, loops.Minima, loops.Extreme, loops.BitRange,
	loops.Moments, loops.Spread, loops.MergePosition, loops.BlendMeans,
	loops.Squares, loops.SquareRoot, loops.Cubes, loops.FlooredCubes, loops.CubeRoot, loops.TabledPowers, loops.TabledRoot,
	loops.Reciprocals, loops.HarmonicMean, loops.SquareRoots, loops.SquaredMean, loops.Logarithms, loops.GeometricMean,
	loops.LehmerSquares, loops.LehmerTabled, loops.LehmerMean,
	loops.Top, loops.SoftTotals, loops.LogSum, loops.Anchors, loops.SoftValues, loops.SoftIndices,
	loops.CheckedTop, loops.CheckedPeak, loops.Exponentials, loops.Reciprocal, loops.Rescale,

	// Inverse variances.
	loops.PrecisionSums, loops.PrecisionMean, loops.RowDistances, loops.ColumnDistances,

	// Pooling in float64.
	loops.Sums64, loops.SumsAndTotals64, loops.ScaledSums64, loops.Totals64, loops.SplitTotals64, loops.Quotients64, loops.Precisions64,
	loops.Greatest64, loops.Least64, loops.Signs64, loops.Extremes64, loops.Range64, loops.Moments64, loops.Spreads64, loops.WeightSums64,
	loops.SoftSums64, loops.SoftWeights64, loops.Halvings64, loops.Powers64, loops.Logarithms64, loops.Roots64,
	loops.Reciprocals64, loops.SquareRoots64, loops.LowPowers64, loops.WholePowers64,

	// Normalize, Attention and MinErrorPool.
	loops.SumSquares, loops.DivideByNorms, loops.AnyNonzero, loops.PreciseSums, loops.NormalizeColumns, loops.PreciseMix,
	loops.Product, loops.PreciseProduct, loops.TanhScores, loops.TanhBackward,
	loops.QueryScores, loops.QuerySums, loops.QueryMerge,
	loops.Gram, loops.RoughGram, loops.NarrowFloats, loops.Carry, loops.Mix,

	// Training.
	loops.Blend, loops.Blend64, loops.BlendTensors, loops.BlendCompensated, loops.Scale, loops.Exchange, loops.Adam,
	loops.WeightShares, loops.HighestScore, loops.ScoreShares, loops.RowDots, loops.CentreDots, loops.ShareGradients, loops.Outer,
	loops.GeMPivots, loops.GeMPowers, loops.GeMFactors, loops.GeMSlopes,

	// Series.
	loops.Expand,
	loops.GrowingMean, loops.ShortWindow,
	loops.MovingMean, loops.MovingRisingMean, loops.MovingWeightedMean, loops.MovingDeviation, loops.MovingExtreme,
	loops.StretchesToLanes, loops.LanesToStretches, loops.Magnitudes, loops.Scale64,
	loops.DecayingMean, loops.DecayingStep, loops.DeviationShares, loops.DecayingDeviation, loops.Decays, loops.DebiasDecays, loops.TimedMean, loops.TimedStep, loops.MoveClocks,
	loops.HoltSteps, loops.HoltForecast,
	loops.HoltErrors, loops.HoltSlopes, loops.CandidateDot, loops.CandidateAddScaled,
}

// outputs are the packages that hold assembly.
var outputs = []output{
	{".", "wavg", library},
	{"bench/internal/limit", "limit", []loops.Loop{
		loops.ReadInOrder, loops.ReadAhead, loops.ReadQuarters,
		loops.StreamCopy, loops.StreamUpdate, loops.StreamUpdate2, loops.StreamUpdate3, loops.Peak,
	}},
	{"fuzz/internal/approximation", "approximation", []loops.Loop{loops.Exp2, loops.Log2, loops.Tanh}},
}

// root is the library's folder, seen from the generator's.
const root = ".."

func main() {
	files, err := generate(outputs)
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(root, name), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
