// Package climate holds two real series for tests and examples.
//
// seattle-temperature.csv is from the NOAA National Climatic Data Center (US government data),
// as shipped in the npm package vega-datasets.
// co2-weekly.csv is by C. D. Keeling and T. P. Whorf (2004), in the public domain, as shipped with statsmodels.
package climate

import (
	_ "embed"
	"encoding/csv"
	"strconv"
	"strings"
	"time"
)

var (
	//go:embed seattle-temperature.csv
	seattle string
	//go:embed co2-weekly.csv
	co2 string
)

// Series has Dim values for each date. Those of a date that is not Kept are 0.
type Series struct {
	Dates  []time.Time
	Values []float32
	Dim    int
	Kept   []bool
}

// Seattle is 1,461 days of highs and lows, in °C.
func Seattle() Series { return parse(seattle) }

// CO2 is 2,284 weeks of carbon dioxide at Mauna Loa, in ppm. 59 are missing.
func CO2() Series { return parse(co2) }

func parse(text string) Series {
	records := must(csv.NewReader(strings.NewReader(text)).ReadAll())
	s := Series{Dim: len(records[0]) - 1}
	for _, record := range records[1:] {
		s.Dates = append(s.Dates, must(time.Parse(time.DateOnly, record[0])))
		s.Kept = append(s.Kept, record[1] != "")
		for _, field := range record[1:] {
			value := 0.0
			if field != "" {
				value = must(strconv.ParseFloat(field, 32))
			}
			s.Values = append(s.Values, float32(value))
		}
	}
	return s
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
