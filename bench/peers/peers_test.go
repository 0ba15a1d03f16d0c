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

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/bench/internal/workload"
)

func TestEveryRivalComputesTheSame(t *testing.T) {
	entered := map[string]bool{}
	s := newSession(io.Discard, io.Discard)
	for _, suite := range slices.Concat(commonSuites, otherSuites) {
		for _, c := range suite.cases {
			if err := c.Check(); err != nil {
				t.Fatal(err)
			}
			c.Count, c.Len, c.TableRows = min(c.Count, 3), min(c.Len, max(c.Window+50, 3000/c.Dim, 20)), min(c.TableRows, 500)
			o, err := s.enter(c, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, rival := range o.inGo {
				entered[c.Kernel.Name+" by "+rival.Name] = true
				s.check(rival, false)
			}
		}
	}
	if s.wrong != nil {
		t.Error(s.wrong)
	}
	for kernel, all := range singleRivals {
		if !slices.ContainsFunc(all, func(r rival[float32]) bool { return entered[kernel+" by "+r.name] }) {
			t.Errorf("no row runs the rivals of %s", kernel)
		}
	}
	for _, recipe := range []string{"Mean by simd VecMat product", "WeightedMean by simd VecMat", "MeanVariance by gonum stat", "SMA by go-talib"} {
		if !entered[recipe] {
			t.Errorf("no row runs %s", recipe)
		}
	}
}

// pixels counts those of one trace in a chart.
func pixels(t *testing.T, s *session, chart string, of trace) (n int) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(s.charts, chart))
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	want := color.RGBAModel.Convert(of.colour)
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
	s.filter, s.charts = regexp.MustCompile(`^Mean 1x(8|16|32)x`), t.TempDir()
	if err := s.run(); err != nil {
		t.Fatal(err)
	}
	for _, chart := range []string{"speed-up.png", "throughput.png"} {
		for _, trace := range []trace{ourTrace, goTrace} {
			if pixels(t, s, chart, trace) == 0 {
				t.Errorf("%s does not show %s", chart, trace.name)
			}
		}
	}
}

// timed is an outcome in which the kernel and the fastest Go peer took these times.
func timed(name string, ours, peer float64) outcome {
	c := workload.Cases(name)[0]
	took := func(name string, nanoseconds float64) *workload.Contender {
		return &workload.Contender{Case: c, Name: name, Result: timing.Result{Nanoseconds: nanoseconds}}
	}
	return outcome{
		Case: c, ours: took("avx2", ours), plain: took("plain", 3*peer), limit: took("stream", ours/2),
		inGo: contenders{took("gonum", 2*peer), took("vek product", peer)}, inPython: contenders{took("torch bmm", 5*peer)},
	}
}

func TestChartsShowTheFigures(t *testing.T) {
	s := &session{path: "avx2", charts: t.TempDir()}
	marked := func(outcomes ...outcome) int {
		if err := s.drawSpeedUps(outcomes); err != nil {
			t.Fatal(err)
		}
		return pixels(t, s, "speed-up.png", pythonTrace)
	}
	small, large := timed("Mean 8192", 1e3, 4e3), timed("Mean 33554432", 1e7, 4e7)
	if one, three := marked(small), marked(small, large, small); one == 0 || three < one*3/2 {
		t.Errorf("the marks of one row and the legend have %d pixels, and with three rows %d", one, three)
	}

	if err := s.drawSizes([][]outcome{{small, large}}); err != nil {
		t.Fatal(err)
	}
	for _, trace := range []trace{ourTrace, libraryTrace, plainTrace} {
		const inLegend = 200
		if n := pixels(t, s, "throughput.png", trace); n < 2*inLegend {
			t.Errorf("the curve of %s has %d pixels", trace.name, n)
		}
	}
}

func TestARowNamesTheFastestPeersAndAnInexactOne(t *testing.T) {
	o := timed("Mean 1000 type=float64", 100, 600)
	o.inGo[1].Error = 1e-6
	want := []string{"Mean 1000", "0.100", "50%", "18.0×", "6.00× vek, off by 1e-6", "30.0× torch", ""}
	if got := o.cells(new(report.Doubts)); !slices.Equal(got, want) {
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
