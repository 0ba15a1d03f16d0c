package main

import (
	"bytes"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/bench/internal/workload"
)

func TestEveryRivalComputesTheSame(t *testing.T) {
	entered := map[string]bool{}
	for _, r := range slices.Concat(headlineRows(), otherRows(), memoryRows()) {
		r.Count, r.Len, r.TableRows = min(r.Count, 70), min(r.Len, 1<<14), min(r.TableRows, 500)
		job := workload.NewJob(r)
		for _, rival := range rivals[r.Kernel.Name] {
			if c := job.Enter(rival.name, rival.bind); c != nil {
				entered[r.Kernel.Name] = true
				if c.Error > peerTolerance {
					t.Errorf("%s by %s is off by %.2g", r, c.Name, c.Error)
				}
			}
		}
	}
	for name := range rivals {
		if !entered[name] {
			t.Errorf("no row runs the rivals of %s", name)
		}
	}
}

// pixels counts those of one colour in a chart.
func pixels(t *testing.T, s *session, chart, colour string) (n int) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(s.charts, chart))
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	want := color.RGBAModel.Convert(colours[colour])
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == want {
				n++
			}
		}
	}
	return n
}

func TestChartsAreDrawn(t *testing.T) {
	s := newSession(io.Discard, io.Discard)
	s.suites, s.filter, s.charts = []string{"headline", "sizes"}, regexp.MustCompile(`^Mean 1x16x|SoftmaxPool 1x(8|32)x`), t.TempDir()
	if err := s.run(); err != nil {
		t.Fatal(err)
	}
	for _, chart := range []string{"speed-up.png", "throughput.png"} {
		for _, colour := range append([]string{"fastest Go peer"}, s.paths...) {
			if pixels(t, s, chart, colour) == 0 {
				t.Errorf("%s does not show %s", chart, colour)
			}
		}
	}
}

// timed is an outcome in which the two paths and the Go peer took these times.
func timed(c workload.Case, avx512, avx2, peer float64) outcome {
	job := &workload.Job{Input: &workload.Input{Case: c}}
	took := func(nanoseconds float64) *workload.Contender {
		return &workload.Contender{Job: job, Name: "vek", Result: timing.Result{Nanoseconds: nanoseconds}}
	}
	return outcome{Case: c, ours: contenders{took(avx512), took(avx2)}, inGo: contenders{took(peer), took(2 * peer)}, plain: took(3 * peer), limit: took(avx512 / 2)}
}

func TestChartsShowTheFigures(t *testing.T) {
	s := &session{paths: []string{"avx512", "avx2"}, charts: t.TempDir()}
	small, large := caseOf("Mean", workload.Flat(1<<13)), caseOf("Mean", workload.Flat(1<<25))
	if err := s.drawSpeedUps([]outcome{timed(small, 100, 300, 600), timed(large, 100, 300, 900)}); err != nil {
		t.Fatal(err)
	}
	if ratio := float64(pixels(t, s, "speed-up.png", "avx512")) / float64(pixels(t, s, "speed-up.png", "avx2")); !(2.5 < ratio && ratio < 3.3) {
		t.Errorf("the bars of a path that is 3 times as fast cover %.2f times the area", ratio)
	}

	if err := s.drawSizes([][]outcome{{timed(small, 1e3, 2e3, 4e3), timed(large, 1e7, 2e7, 4e7)}}); err != nil {
		t.Fatal(err)
	}
	for _, curve := range []string{"avx512", "avx2", "fastest Go peer", "plain loop"} {
		const inLegend = 200
		if n := pixels(t, s, "throughput.png", curve); n < 2*inLegend {
			t.Errorf("the curve of %s has %d pixels", curve, n)
		}
	}
}

func TestARowGivesEachPathsGain(t *testing.T) {
	got := timed(caseOf("Mean", workload.Flat(1000)), 100, 200, 600).cells()
	if want := []string{"Mean 1x1000x1", "0.100", "50%, 25%", "18.0×, 9.00×", "6.00×, 3.00×", "", "", "vek", "0; 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMissingFolderIsFoundBeforeTheWork(t *testing.T) {
	s := newSession(io.Discard, io.Discard)
	s.charts = filepath.Join(t.TempDir(), "missing")
	if err := s.checkCharts(); err == nil || !strings.Contains(err.Error(), s.charts) {
		t.Errorf("got error %v", err)
	}
}
