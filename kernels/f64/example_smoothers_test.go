package f64_test

import (
	"fmt"

	"github.com/wavg/wavg/kernels/f64"
)

func ExampleEMA() {
	prices := f64.Vector([]float64{60_000.01, 60_000.03, 60_000.08, 60_000.00})
	fmt.Printf("%.4f\n", f64.EMA(nil, prices, f64.DecayFromSpan(3), f64.FromFirst))
	// Output: [60000.0100 60000.0200 60000.0500 60000.0250]
}

// This is pandas' ewm(span=3).std().
func ExampleEMAStdDev() {
	prices, stdDev := f64.Vector([]float64{60_000.01, 60_000.03, 60_000.08, 60_000.00}), make([]float64, 4)
	f64.EMAStdDev(nil, stdDev, prices, f64.DecayFromSpan(3), f64.Debiased, 1)
	fmt.Printf("%.4f\n", stdDev)
	// Output: [NaN 0.0141 0.0380 0.0431]
}

func ExampleEMAStream() {
	stream := f64.EMAStream{Decay: 0.5}
	fmt.Println(stream.Smooth(nil, f64.Vector([]float64{2, 4, 9})))
	fmt.Println(stream.Smooth(nil, f64.Vector([]float64{1})))
	// Output:
	// [2 3 6]
	// [3.5]
}

func ExampleTimedEMA() {
	const halfLife = 60
	seconds := []int64{0, 60, 180}
	fmt.Printf("%.2f\n", f64.TimedEMA(nil, f64.Vector([]float64{8, 0, 8}), seconds, halfLife, f64.FromFirst))
	// Output: [8.00 4.00 7.00]
}

func ExampleHoltWinters() {
	sales := f64.Vector([]float64{12, 9, 14, 11, 16, 13, 18, 15})
	model := f64.HoltWinters{Period: 2}
	model.Fit(sales)
	model.Smooth(nil, sales)
	fmt.Printf("%.1f\n", model.Forecast(nil, 2))
	// Output: [20.0 17.0]
}
