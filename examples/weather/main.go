// Weather smooths Seattle's daily highs, forecasts the carbon dioxide at Mauna Loa, and draws both.
//
//	go run -C examples/weather . -out ../../docs
//
// Package internal/climate holds the data, with its sources.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/wavg/wavg/internal/climate"
	"github.com/wavg/wavg/kernels"
)

// temperatures shows what the decay and the bias correction do to an exponential moving average.
func temperatures() chart {
	const days = 2 * 365
	seattle := climate.Seattle()
	highs := make([]float32, days)
	for day := range highs {
		highs[day] = seattle.Values[day*seattle.Dim]
	}
	c := chart{file: "seattle.png", title: "Seattle's daily highs (NOAA)", unit: "°C", observed: dated(seattle.Dates, highs)}
	for colour, decay := range []float64{0.9, 0.98} {
		biased := kernels.EMA(nil, kernels.Vector(highs), decay, kernels.FromZero)
		corrected := kernels.EMA(nil, kernels.Vector(highs), decay, kernels.Debiased)
		c.curves = append(c.curves,
			curve{fmt.Sprintf("decay %g, Debiased", decay), dated(seattle.Dates, corrected), colour, false},
			curve{fmt.Sprintf("decay %g, FromZero", decay), dated(seattle.Dates, biased), colour, true})
	}
	return c
}

// forecast fits all the weeks but the last few years', and forecasts those. A missing week is a masked step.
func forecast(co2 climate.Series) (predicted, ahead []float32) {
	const year = 52
	known := len(co2.Values) - 3*year
	firstWeeks := func(n int) kernels.Batch { return kernels.Vector(co2.Values[:n]).Masked(kernels.MaskOf(co2.Kept[:n])) }

	model := kernels.HoltWinters{Alpha: 0.2, Beta: 0.005, Gamma: 0.2, Period: year}
	model.Init(firstWeeks(4 * year))
	predicted = model.Predict(nil, firstWeeks(known))
	return predicted, model.Forecast(nil, len(co2.Values)-known)
}

// meanError is the mean absolute error of values that begin at the given week.
func meanError(co2 climate.Series, week int, values []float32) float32 {
	errors := make([]float32, len(values))
	for i, v := range values {
		errors[i] = float32(math.Abs(float64(v - co2.Values[week+i])))
	}
	return kernels.Mean(nil, kernels.Vector(errors).Masked(kernels.MaskOf(co2.Kept[week:][:len(values)])))[0]
}

func main() {
	folder := flag.String("out", ".", "`folder` for the pictures")
	flag.Parse()

	co2 := climate.CO2()
	predicted, ahead := forecast(co2)
	known := len(predicted)
	fmt.Printf("CO₂, mean error a week ahead:       %.2f ppm\n", meanError(co2, 0, predicted))
	fmt.Printf("CO₂, mean error over %d weeks ahead: %.2f ppm\n", len(ahead), meanError(co2, known, ahead))

	observed, weekAhead := dated(co2.Dates, co2.Values), dated(co2.Dates, predicted)
	for _, c := range []chart{
		temperatures(),
		{
			file: "co2-gaps.png", title: "CO₂ at Mauna Loa (Keeling and Whorf): Holt-Winters across missing weeks", unit: "ppm",
			observed: kept(observed[200:480], co2.Kept[200:]),
			curves:   []curve{{name: "Predict", points: weekAhead[200:480]}},
		},
		{
			file: "co2-forecast.png", title: "CO₂ at Mauna Loa (Keeling and Whorf): three years that the model has not seen", unit: "ppm",
			observed: kept(observed[known-200:], co2.Kept[known-200:]),
			curves: []curve{
				{name: "Predict", points: weekAhead[known-200:]},
				{name: "Forecast", points: dated(co2.Dates[known:], ahead), colour: 1},
			},
		},
	} {
		if err := c.save(*folder); err != nil {
			log.Fatal(err)
		}
		fmt.Println("wrote", c.file)
	}
}
