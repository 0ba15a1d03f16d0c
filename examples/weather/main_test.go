package main

import (
	"errors"
	"image/png"
	"os"
	"os/exec"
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

func TestBandHoldsMostDays(t *testing.T) {
	c, inside := temperatures(), 0
	for day, point := range c.observed {
		if c.band.lower[day].Y <= point.Y && point.Y <= c.band.upper[day].Y {
			inside++
		}
	}
	if share := float64(inside) / float64(len(c.observed)); !(0.9 < share && share < 0.99) {
		t.Errorf("two deviations hold %.3f of the days", share)
	}
}

func TestFolderWithoutItsFlagIsAUsageError(t *testing.T) {
	if folder := os.Getenv("WEATHER_ARGUMENT"); folder != "" {
		os.Args = []string{"weather", folder}
		main()
		return
	}
	folder := t.TempDir()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(self, "-test.run=^"+t.Name()+"$")
	command.Dir, command.Env = folder, append(os.Environ(), "WEATHER_ARGUMENT="+folder)
	output, err := command.CombinedOutput()
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 2 || !strings.Contains(string(output), "after -out") {
		t.Errorf("got %v, and the output %s", err, output)
	}
	if written, _ := os.ReadDir(folder); len(written) > 0 {
		t.Errorf("it wrote %v", written)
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
