package main

import (
	"flag"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"

	"github.com/wavg/wavg/kernels"
)

func TestMain(m *testing.M) {
	flag.Parse()
	beam.Init()
	m.Run()
}

func digits(t *testing.T) []string {
	text, err := os.ReadFile(*input)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(text))
}

// agrees fails the test unless the class is what one call gives on its images.
func agrees(t *testing.T, got class, images []float32) {
	t.Helper()
	count, variance := len(images)/pixels, make([]float32, pixels)
	mean := kernels.MeanVariance(nil, variance, kernels.Sequences(images, 1, count, pixels), nil, 0)
	near := func(got, want float32) bool { return math.Abs(float64(got-want)) <= 1e-5*float64(want) }
	if got.Images != float64(count) || !slices.EqualFunc(got.Centroid, mean, near) || !slices.EqualFunc(got.Variance, variance, near) {
		t.Errorf("got %v, want %d images, centroid %v and variance %v", got, count, mean, variance)
	}
}

func TestTheDefaultRunnerIsDirectAndAgreesWithOneCall(t *testing.T) {
	if *runner != "direct" {
		t.Fatalf("the default runner is %s, which may listen on the network", *runner)
	}
	testPipeline(t)
}

func TestPrismAgreesWithOneCall(t *testing.T) {
	addresses, err := net.InterfaceAddrs()
	isReachable := func(a net.Addr) bool { ip, ok := a.(*net.IPNet); return !ok || !ip.IP.IsLoopback() }
	if err != nil || slices.ContainsFunc(addresses, isReachable) {
		t.Skip("Prism listens on every interface, so it runs only where there is just the loopback, as in .ci/run beam")
	}
	defer func(before string) { *runner = before }(*runner)
	*runner = "prism"
	testPipeline(t)
}

func testPipeline(t *testing.T) {
	lines, folder := digits(t), t.TempDir()
	var byLabel [10][]float32
	for _, line := range lines {
		label, image, err := parse(line)
		if err != nil {
			t.Fatal(err)
		}
		byLabel[label] = append(byLabel[label], image...)
	}
	// With several files, the runner is free to combine each apart.
	for i, shard := range slices.Collect(slices.Chunk(lines, 400)) {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".csv")), []byte(strings.Join(shard, "\n")+"\n\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	classes, err := collect(t.Context(), filepath.Join(folder, "*.csv"))
	if err != nil || len(classes) != len(byLabel) {
		t.Fatalf("got %d classes, and error %v", len(classes), err)
	}
	for label, images := range byLabel {
		agrees(t, classes[label], images)
	}
}

// Whether Prism merges anything is up to it, so this takes the steps of a cluster one by one.
func TestPartsSurviveTheirJourney(t *testing.T) {
	var (
		fn     moments
		total  = fn.CreateAccumulator()
		images []float32
	)
	for _, shard := range append([][]string{nil}, slices.Collect(slices.Chunk(digits(t), 500))...) {
		part := fn.CreateAccumulator()
		for _, line := range shard {
			_, image, _ := parse(line)
			part, images = fn.AddInput(part, image), append(images, image...)
		}
		message, err := encode(part)
		if err == nil {
			part, err = decode(message)
		}
		if err == nil {
			total, err = fn.MergeAccumulators(total, part)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	agrees(t, fn.ExtractOutput(total), images)
}

func TestLinesAsOtherProgramsWriteThem(t *testing.T) {
	for _, line := range []string{
		strings.Repeat(`"2",`, pixels) + `"7"`, strings.Repeat("2, ", pixels) + "7\r", strings.Repeat("2.0e+00,", pixels) + "7.0e+00",
	} {
		if label, image, err := parse(line); err != nil || label != 7 || !slices.Equal(image, slices.Repeat([]float32{2}, pixels)) {
			t.Errorf("%q: got label %d, image %v and error %v", line, label, image, err)
		}
	}
}

func TestABadLineIsExplained(t *testing.T) {
	blank := strings.Repeat("0,", pixels-1)
	for line, want := range map[string]string{"1,2,3": "has 3 fields", blank + "NaN,7": `pixel "NaN"`, blank + "0,7.5": "label", blank + "0,seven": "label"} {
		if _, _, err := parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v", line, err)
		}
	}
}
