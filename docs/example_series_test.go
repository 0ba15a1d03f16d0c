package docs_test

import (
	"fmt"
	"slices"

	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

func Example_bollingerBands() {
	closes := []float64{60000.00, 60000.02, 60000.01, 60000.05, 60000.03}
	deviations := make([]float64, len(closes))
	middle := f64.SMAStdDev(nil, deviations, f64.Vector(closes), 4, 0) // BBANDS(closes, 4, 2, 2)
	last := len(closes) - 1
	fmt.Printf("%.4f %.4f %.4f\n", middle[last]+2*deviations[last], middle[last], middle[last]-2*deviations[last])
	// Output: 60000.0571 60000.0275 59999.9979
}

func Example_arrowColumn() {
	// For an *array.Float64 a: a.Float64Values(), a.NullBitmapBytes() and a.Data().Offset().
	values, validity, offset := []float64{4, 0, 8, 0, 2}, []byte{0b10101_111}, 3
	column := f64.Vector(values).Masked(f64.Bitmap(validity, offset, len(values)))
	fmt.Println(f64.SMA(nil, column, 2))
	// Output: [4 4 6 6 5]
}

func Example_centredWindows() {
	x := []float32{1, 2, 6, 4, 8}
	const reach = 1 // rolling(3, center=True, min_periods=1)
	var starts, ends []int
	for i := range x {
		starts, ends = append(starts, max(i-reach, 0)), append(ends, min(i+reach+1, len(x)))
	}
	fmt.Println(kernels.Mean(nil, kernels.Vector(x).Split(kernels.Ranges(starts, ends))))
	// Output: [1.5 3 4 6 6]
}

func Example_windowsInTime() {
	x, seconds := []float32{1, 2, 6, 4, 8}, []int64{0, 3, 10, 11, 30}
	const window = 10 // rolling("10s"), which leaves out a step exactly that old
	var starts, ends []int
	for i, now := range seconds {
		first, _ := slices.BinarySearch(seconds, now-window+1)
		starts, ends = append(starts, first), append(ends, i+1)
	}
	fmt.Println(kernels.Mean(nil, kernels.Vector(x).Split(kernels.Ranges(starts, ends))))
	// Output: [1 1.5 4 4 8]
}

func Example_simpleExpSmoothing() {
	// SimpleExpSmoothing([12, 15, 14], initialization_method="known", initial_level=10).fit(0.5, optimized=False)
	simple := kernels.Holt{Alpha: 0.5, Level: []float64{10}, Trend: []float64{0}}
	fmt.Println(simple.Predict(nil, kernels.Vector([]float32{12, 15, 14})), simple.Forecast(nil, 2))
	// Output: [10 11 13] [13.5 13.5]
}
