package main

import "github.com/wavg/wavg/bench/internal/workload"

// sizes measures and draws throughput from the first cache out to memory.
func (s *session) sizes() error {
	var sweeps [][]outcome
	for _, kernel := range []struct {
		like  string // a case of the kernel, in any shape
		shape func(bytes int) workload.Shape
	}{
		{"Mean 1", func(bytes int) workload.Shape { return workload.Sequences(max(1, bytes>>17), min(128, bytes>>10), 256) }},
		{"SoftmaxMean 1", func(bytes int) workload.Shape { return workload.Rows(bytes>>12, 1024) }},
		{"SMA 1 type=float64", func(bytes int) workload.Shape { return workload.Flat(bytes / 8) }},
	} {
		var sweep []outcome
		c := workload.Cases(kernel.like)[0]
		for bytes := 8 << 10; bytes <= 128<<20; bytes *= 4 {
			if c.Shape = kernel.shape(bytes); s.chosen(c) {
				o, err := s.measure(c, nil)
				if err != nil {
					return err
				}
				sweep = append(sweep, o)
			}
		}
		if sweep != nil {
			sweeps = append(sweeps, sweep)
		}
	}
	if sweeps == nil {
		return nil
	}
	return s.drawSizes(sweeps)
}
