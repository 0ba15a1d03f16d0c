package main

import (
	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

// curve is a contender's throughput at each size.
type curve struct {
	name string
	pick func(outcome) *workload.Contender
}

func (s *session) curves() (curves []curve) {
	for i, path := range s.paths {
		curves = append(curves, curve{path, func(o outcome) *workload.Contender { return o.ours[i] }})
	}
	return append(curves,
		curve{"fastest Go peer", func(o outcome) *workload.Contender { return o.goPeer() }},
		curve{"plain loop", func(o outcome) *workload.Contender { return o.plain }},
		curve{"bare stream", func(o outcome) *workload.Contender { return o.limit }})
}

func gigabytesPerSecond(c *workload.Contender) float64 {
	return float64(c.Job.Bytes()) / c.PerElement()
}

// sizes measures throughput from the first cache out to memory.
func (s *session) sizes() error {
	headings := []string{"GB/s"}
	for _, c := range s.curves() {
		headings = append(headings, c.name)
	}
	table := report.NewTable(s.out, headings...)
	var sweeps [][]outcome
	for _, kernel := range []struct {
		name  string
		shape func(n int) workload.Shape
	}{
		{"EMAUpdate", workload.Flat},
		{"SoftmaxPool", func(n int) workload.Shape { return workload.Sequences(max(1, n>>15), min(128, n>>8), 256) }},
		{"SoftmaxMean", func(n int) workload.Shape { return workload.Rows(n>>10, 1024) }},
	} {
		var sweep []outcome
		for n := 1 << 11; n <= 1<<25; n *= 4 {
			c := caseOf(kernel.name, kernel.shape(n))
			if !s.chosen(c.String()) {
				continue
			}
			o, err := s.measure(c, false)
			if err != nil {
				return err
			}
			cells := make([]string, len(headings))
			cells[0] = c.String()
			for i, curve := range s.curves() {
				if contender := curve.pick(o); contender != nil {
					cells[i+1] = report.Figure(gigabytesPerSecond(contender))
				}
			}
			table.Row(cells...)
			sweep = append(sweep, o)
		}
		if sweep != nil {
			sweeps = append(sweeps, sweep)
		}
	}
	if sweeps == nil {
		return nil
	}
	if err := table.Flush(); err != nil || s.charts == "" {
		return err
	}
	return s.drawSizes(sweeps)
}
