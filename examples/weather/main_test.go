package main

import (
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/climate"
)

func TestForecastBeatsRepeatingTheLastYear(t *testing.T) {
	co2 := climate.CO2()
	predicted, ahead := forecast(co2)
	known := len(predicted)
	lastYear := slices.Repeat(co2.Values[known-52:known], 3)
	if got, naive := meanError(co2, known, ahead), meanError(co2, known, lastYear); !(got < naive) {
		t.Errorf("the forecast is off by %.2f ppm, and last year's values by %.2f", got, naive)
	}
}

func TestChartIsAPicture(t *testing.T) {
	c, folder := temperatures(), t.TempDir()
	if err := c.save(folder); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(filepath.Join(folder, c.file))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := png.Decode(file); err != nil {
		t.Error(err)
	}
}
