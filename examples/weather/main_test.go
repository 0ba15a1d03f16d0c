package main

import (
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/climate"
)

func TestForecastBeatsRepeatingTheLastYear(t *testing.T) {
	co2 := climate.CO2()
	known := len(co2.Values) - heldOut
	_, predicted, ahead := forecast(co2)
	naivePredicted, naiveAhead := seasonalNaive(co2)
	for name, pair := range map[string][2][]float32{"prediction": {predicted[known:], naivePredicted}, "forecast": {ahead, naiveAhead}} {
		if got, naive := meanError(co2, known, pair[0]), meanError(co2, known, pair[1]); !(got < naive) {
			t.Errorf("the %s is off by %.2f ppm, and last year's values by %.2f", name, got, naive)
		}
	}
	if slices.Contains(co2.Kept[known-year:], false) {
		t.Error("the naive forecast repeats a missing week")
	}
}

func TestMissingFolderIsNamed(t *testing.T) {
	folder := t.TempDir()
	if err := writable(folder); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the probe left %v", left)
	}
	if err := writable(filepath.Join(folder, "absent")); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got the error %v", err)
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
