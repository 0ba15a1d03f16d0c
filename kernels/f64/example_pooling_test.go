package f64_test

import (
	"fmt"
	"math"

	"github.com/wavg/wavg/kernels/f64"
)

func Example() {
	closes := []float64{101.5, math.NaN(), 102.25, 100.75}
	fmt.Println(f64.Mean(nil, f64.Vector(closes).Masked(f64.NotNaN(closes))))
	// Output: [101.5]
}

// A row-major matrix is one sequence, so its columns are the channels.
func ExampleMean() {
	matrix := []float64{
		1, 10,
		2, 20,
		6, 60,
	}
	fmt.Println("columns", f64.Mean(nil, f64.Sequences(matrix, 1, 3, 2)))
	fmt.Println("rows", f64.Mean(nil, f64.Rows(matrix, 2)))
	// Output:
	// columns [3 30]
	// rows [5.5 11 33]
}

func ExampleWeightedMean() {
	prices, volumes := []float64{10, 12, 11}, []float64{100, 300, 0}
	fmt.Println(f64.WeightedMean(nil, f64.Vector(prices), volumes))
	// Output: [11.5]
}

// A large mean takes no digits from the spread.
func ExampleMeanVariance() {
	variance := make([]float64, 1)
	mean := f64.MeanVariance(nil, variance, f64.Vector([]float64{1e12 + 1, 1e12 + 2, 1e12 + 3}), nil, 1)
	fmt.Printf("%.0f %v\n", mean, variance)
	// Output: [1000000000002] [1]
}

// Weights that count occurrences, as gonum's do, have the divisor Σw − 1.
func ExampleMeanVariance_counts() {
	values, counts := []float64{1, 4}, []float64{2, 1}
	variance := make([]float64, 1)
	f64.MeanVariance(nil, variance, f64.Vector(values), counts, 0)
	n := f64.Sum(nil, f64.Vector(counts))[0]
	fmt.Println(variance[0] * n / (n - 1)) // that of 1, 1 and 4
	// Output: 3
}

func ExamplePowerMean() {
	growth := f64.Vector([]float64{1.5, 0.6, 1.2})
	fmt.Printf("geometric %.6f, harmonic %.6f\n", f64.PowerMean(nil, growth, 0), f64.PowerMean(nil, growth, -1))
	// Output: geometric [1.025986], harmonic [0.947368]
}

func ExampleLogSumExp() {
	logLikelihoods := f64.Vector([]float64{-1000, -1000, math.Inf(-1)})
	fmt.Printf("%.9f\n", f64.LogSumExp(nil, logLikelihoods, 1))
	// Output: [-999.306852819]
}

func ExampleEMAUpdate() {
	average := []float64{0, 8}
	f64.EMAUpdate(average, []float64{4, 0}, 0.75)
	fmt.Println(average)
	// Output: [1 6]
}
