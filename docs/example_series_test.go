package docs_test

import (
	"fmt"
	"slices"

	"github.com/wavg/wavg/kernels"
)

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
