// Weather smooths Seattle's daily highs, fits a model to the carbon dioxide at Mauna Loa and forecasts it, and draws both.
//
//	go run -C examples/weather . -out ../../docs
//
// Package internal/climate holds the data, with its sources.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"

	"github.com/wavg/wavg/internal/climate"
	"github.com/wavg/wavg/kernels"
)

// temperatures shows what the decay and the bias correction do to an exponential moving average, and how far the days stray from it.
func temperatures() chart {
	const days = 2 * 365
	seattle := climate.Seattle()
	highs := make([]float32, days)
	for day := range highs {
		highs[day] = seattle.Values[day*seattle.Dim]
	}
	c := chart{file: "seattle.png", title: "Seattle's daily highs (NOAA)", unit: "°C", observed: dated(seattle.Dates, highs)}
	decays := []float64{0.9, 0.98}
	deviations := make([]float32, days)
	average := kernels.EMAStdDev(nil, deviations, kernels.Vector(highs), decays[0], kernels.Debiased, 0)
	c.band = band{fmt.Sprintf("decay %g, ±2 deviations", decays[0]), dated(seattle.Dates, average), dated(seattle.Dates, average)}
	for day, deviation := range deviations {
		c.band.lower[day].Y -= 2 * float64(deviation)
		c.band.upper[day].Y += 2 * float64(deviation)
	}
	for colour, decay := range decays {
		biased := kernels.EMA(nil, kernels.Vector(highs), decay, kernels.FromZero)
		corrected := kernels.EMA(nil, kernels.Vector(highs), decay, kernels.Debiased)
		c.curves = append(c.curves,
			curve{fmt.Sprintf("decay %g, Debiased", decay), dated(seattle.Dates, corrected), colour, false},
			curve{fmt.Sprintf("decay %g, FromZero", decay), dated(seattle.Dates, biased), colour, true})
	}
	return c
}

// The model is fitted to all the weeks but the last few years'. A missing week is a masked step.
const year, heldOut = 52, 3 * year

func weeks(co2 climate.Series, first, end int) kernels.Batch {
	return kernels.Vector(co2.Values[first:end]).Masked(kernels.MaskOf(co2.Kept[first:end]))
}

// forecast gives the fitted model, what it predicted for each week from the one before, and its forecast of all the later years at once.
func forecast(co2 climate.Series) (model kernels.HoltWinters, predicted, ahead []float32) {
	known := len(co2.Values) - heldOut
	model = kernels.HoltWinters{Period: year}
	model.Fit(weeks(co2, 0, known))
	predicted = model.Predict(nil, weeks(co2, 0, known))
	ahead = model.Forecast(nil, heldOut)
	return model, append(predicted, model.Predict(nil, weeks(co2, known, len(co2.Values)))...), ahead
}

// seasonalNaive takes each later week to repeat that of a year before: as it goes along, and from the last known year.
func seasonalNaive(co2 climate.Series) (predicted, ahead []float32) {
	known := len(co2.Values) - heldOut
	return co2.Values[known-year:][:heldOut], slices.Repeat(co2.Values[known-year:known], heldOut/year)
}

// writable finds out, before any work is done, whether pictures can go in a folder.
func writable(folder string) error {
	probe, err := os.CreateTemp(folder, "weather")
	if err != nil {
		return fmt.Errorf("cannot write to the -out folder %s: %w", folder, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// meanError is the mean absolute error of values that begin at the given week.
func meanError(co2 climate.Series, week int, values []float32) float32 {
	misses := make([]float32, len(values))
	for i, v := range values {
		misses[i] = float32(math.Abs(float64(v - co2.Values[week+i])))
	}
	return kernels.Mean(nil, kernels.Vector(misses).Masked(kernels.MaskOf(co2.Kept[week:][:len(values)])))[0]
}

func main() {
	folder := flag.String("out", ".", "`folder` for the pictures")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q: the folder goes after -out\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	log.SetFlags(0)
	if err := writable(*folder); err != nil {
		log.Fatal(err)
	}

	co2 := climate.CO2()
	known := len(co2.Values) - heldOut
	model, predicted, ahead := forecast(co2)
	naivePredicted, naiveAhead := seasonalNaive(co2)
	fmt.Printf("CO₂, fitted to the first %d weeks: α %.3f, β %.4f, γ %.3f\n", known, model.Alpha, model.Beta, model.Gamma)
	fmt.Printf("mean error over the last %d weeks, in ppm   Holt-Winters   seasonal naive\n", heldOut)
	fmt.Printf("  %-42s%12.2f%17.2f\n", "week by week", meanError(co2, known, predicted[known:]), meanError(co2, known, naivePredicted))
	fmt.Printf("  %-42s%12.2f%17.2f\n", "all at once", meanError(co2, known, ahead), meanError(co2, known, naiveAhead))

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
				{name: "Predict", points: weekAhead[known-200 : known]},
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
