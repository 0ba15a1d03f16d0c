package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/wavg/wavg/bench/internal/workload"
)

func TestEveryRivalComputesTheSame(t *testing.T) {
	entered := map[string]bool{}
	for _, r := range append(headlineRows(), otherRows()...) {
		if r.Elements() > 1<<21 {
			continue
		}
		job := workload.NewJob(r.Case)
		for _, rival := range rivals[r.Kernel.Name] {
			if c := job.Enter(rival.name, rival.bind); c != nil {
				entered[r.Kernel.Name] = true
				if c.Error > peerTolerance {
					t.Errorf("%s by %s is off by %.2g", r.Case, c.Name, c.Error)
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

func TestChartsAreDrawn(t *testing.T) {
	s := newSession(io.Discard, io.Discard)
	s.suites, s.filter, s.charts = []string{"headline", "sizes"}, regexp.MustCompile(`GatherMean|SoftmaxPool 1x(8|32)x`), t.TempDir()
	if err := s.run(); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"speed-up.png", "throughput.png"} {
		if _, err := os.Stat(filepath.Join(s.charts, name)); err != nil {
			t.Error(err)
		}
	}
}
