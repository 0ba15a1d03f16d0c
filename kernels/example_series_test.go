package kernels_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wavg/wavg/kernels"
)

func ExampleCumulativeMean() {
	losses := []float32{8, 4, 3, 1}
	fmt.Println(kernels.CumulativeMean(nil, kernels.Vector(losses)))
	// Output: [8 6 5 4]
}

func ExampleSMA() {
	prices := kernels.Vector([]float32{1, 3, 0, 5, 9})
	traded := kernels.MaskOf([]bool{true, true, false, true, true})
	fmt.Println(kernels.SMA(nil, prices.Masked(traded), 2))
	// Output: [1 2 2 4 7]
}

func ExampleWMA() {
	prices := []float32{3, 6, 9, 3}
	fmt.Printf("%.1f\n", kernels.WMA(nil, kernels.Vector(prices), 3))
	// Output: [3.0 5.0 7.0 5.5]
}

func ExampleSMAStdDev() {
	prices := []float32{10, 14, 10, 10, 16}
	deviations := make([]float32, len(prices))
	means := kernels.SMAStdDev(nil, deviations, kernels.Vector(prices), 2, 0)
	for i, mean := range means {
		fmt.Println(mean-2*deviations[i], mean, mean+2*deviations[i]) // Bollinger bands
	}
	// Output:
	// 10 10 10
	// 8 12 16
	// 8 12 16
	// 10 10 10
	// 7 13 19
}

func ExampleWeightedSMA() {
	prices, volumes := []float32{10, 14, 99, 99, 12}, []float32{300, 100, 0, 0, 50}
	fmt.Println(kernels.WeightedSMA(nil, kernels.Vector(prices), volumes, 2))
	// Output: [10 11 14 NaN 12]
}

func ExampleMovingMax() {
	highs := []float32{3, 7, 4, 2, 1, 5}
	fmt.Println(kernels.MovingMax(nil, kernels.Vector(highs), 3))
	// Output: [3 7 7 7 4 5]
}

func ExampleMovingMin() {
	lows := []float32{3, 7, 4, 2, 6, 5, 8}
	fmt.Println(kernels.MovingMin(nil, kernels.Vector(lows), 3))
	// Output: [3 3 3 2 2 2 5]
}

func ExampleEMA() {
	x := kernels.Vector([]float32{2, 4, 9, 1})
	for _, start := range []kernels.Start{kernels.FromFirst, kernels.FromZero, kernels.Debiased} {
		fmt.Printf("%.3f %v\n", kernels.EMA(nil, x, 0.5, start), start)
	}
	// Output:
	// [2.000 3.000 6.000 3.500] FromFirst
	// [1.000 2.500 5.750 3.375] FromZero
	// [2.000 3.333 6.571 3.600] Debiased
}

// A band of two deviations around the average. The first value has no spread, and equal ones add none.
func ExampleEMAStdDev() {
	x, stdDev := []float32{2, 2, 6, 4}, make([]float32, 4)
	for t, average := range kernels.EMAStdDev(nil, stdDev, kernels.Vector(x), 0.5, kernels.FromFirst, 0) {
		fmt.Printf("%.2f ± %.2f\n", average, 2*stdDev[t])
	}
	// Output:
	// 2.00 ± 0.00
	// 2.00 ± 0.00
	// 4.00 ± 4.00
	// 4.00 ± 2.83
}

func ExampleEMAStream_Smooth() {
	stream := kernels.EMAStream{Decay: 0.5}
	fmt.Println(stream.Smooth(nil, kernels.Vector([]float32{2, 4, 9})))
	fmt.Println(stream.Smooth(nil, kernels.Vector([]float32{1})))
	// Output:
	// [2 3 6]
	// [3.5]
}

func ExampleTimedEMA() {
	readings, seconds := kernels.Vector([]float32{2, 6, 10, 0}), []int64{0, 2, 8, 9}
	fmt.Printf("%.2f\n", kernels.TimedEMA(nil, readings, seconds, 4, kernels.Debiased))
	// Output: [2.00 4.34 7.87 4.52]
}

func ExampleTimedEMAStream_Smooth() {
	// Three hosts are three items of one step. The mask says which have reported.
	load := kernels.TimedEMAStream{HalfLife: float64(time.Minute)}
	now := time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)
	load.Smooth(nil, kernels.Rows([]float32{4, 4, 4}, 1), []int64{now.UnixNano()})

	now = now.Add(time.Minute)
	reported := kernels.MaskOf([]bool{true, false, true})
	fmt.Println(load.Smooth(nil, kernels.Rows([]float32{8, 0, 2}, 1).Masked(reported), []int64{now.UnixNano()}))
	// Output: [6 4 3]
}

func ExampleTimedEMAStream_MarshalBinary() {
	stream := kernels.TimedEMAStream{HalfLife: 10}
	stream.Smooth(nil, kernels.Vector([]float32{4}), []int64{100})
	saved, err := stream.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	var resumed kernels.TimedEMAStream
	if err := resumed.UnmarshalBinary(saved); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.Smooth(nil, kernels.Vector([]float32{8}), []int64{110}))
	// Output: [6]
}

func ExampleHolt_damped() {
	holt := kernels.Holt{Phi: 0.5, Level: []float64{10}, Trend: []float64{8}}
	fmt.Println(holt.Forecast(nil, 4))
	// Output: [14 16 17 17.5]
}

func ExampleHolt_Fit() {
	users := kernels.Vector([]float32{10, 20, 29, 36, 44, 49, 55, 58, 62, 65})
	holt := kernels.Holt{Phi: 1} // any Phi but 0 asks for damping
	holt.Fit(users)
	holt.Smooth(nil, users)
	fmt.Printf("φ %.2f, next %.0f\n", holt.Phi, holt.Forecast(nil, 3))
	// Output: φ 0.86, next [68 70 72]
}

func ExampleHoltWinters_Fit() {
	sales := kernels.Vector([]float32{30, 21, 29, 40, 35, 24, 33, 47, 41, 29, 41, 57, 50, 36, 48, 69})
	model := kernels.HoltWinters{Period: 4, Multiplicative: true}
	model.Fit(sales)
	model.Smooth(nil, sales)
	fmt.Printf("%.0f\n", model.Forecast(nil, 4))
	// Output: [60 42 57 80]
}

func ExampleHolt_Smooth() {
	holt := kernels.Holt{Alpha: 0.5, Beta: 0.25}
	fmt.Println(holt.Smooth(nil, kernels.Vector([]float32{12, 15, 14, 19})))
	// Output: [12 15 16 18.75]
}

func ExampleHolt_Predict() {
	holt := kernels.Holt{Alpha: 0.5, Beta: 0.25, Level: []float64{10}, Trend: []float64{1}}
	fmt.Println(holt.Predict(nil, kernels.Vector([]float32{12, 15})))
	// Output: [11 12.625]
}

func ExampleHolt_Forecast() {
	holt := kernels.Holt{Alpha: 0.5, Beta: 0.25}
	holt.Smooth(nil, kernels.Vector([]float32{10, 12, 14}))
	fmt.Println(holt.Forecast(nil, 3))
	// Output: [16 18 20]
}

func ExampleHoltWinters_Init() {
	quarters := kernels.Vector([]float32{14, 11, 13, 12, 18, 15, 17, 16})
	model := kernels.HoltWinters{Alpha: 0.5, Beta: 0.1, Gamma: 0.2, Period: 4}
	model.Init(quarters)
	fmt.Println(model.Level, model.Trend, model.Season)
	// Output: [10] [1] [3 -1 0 -2]
}

func ExampleHoltWinters_Smooth() {
	quarters := kernels.Vector([]float32{14, 11, 13, 12, 18, 15, 17, 16})
	model := kernels.HoltWinters{Alpha: 0.5, Beta: 0.1, Gamma: 0.2, Period: 4}
	model.Init(quarters)
	fmt.Println(model.Smooth(nil, quarters)) // the level, without the season
	// Output: [11 12 13 14 15 16 17 18]
}

func ExampleHoltWinters_Predict() {
	model := kernels.HoltWinters{
		Alpha: 0.5, Period: 2, Multiplicative: true,
		Level: []float64{100}, Trend: []float64{0}, Season: []float64{1.5, 0.5},
	}
	fmt.Println(model.Predict(nil, kernels.Vector([]float32{150, 60, 165})))
	// Output: [150 50 165]
}

func ExampleHoltWinters_Forecast() {
	quarters := kernels.Vector([]float32{14, 11, 13, 12, 18, 15, 17, 16})
	model := kernels.HoltWinters{Alpha: 0.5, Beta: 0.1, Gamma: 0.2, Period: 4}
	model.Init(quarters)
	model.Smooth(nil, quarters)
	fmt.Println(model.Forecast(nil, 4))
	// Output: [22 19 21 20]
}
