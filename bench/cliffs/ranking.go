package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

// A ranking holds the timed trials of one kernel, the worst of each class first.
type ranking map[*class][]*trial

func worstFirst(a, b *trial) int { return cmp.Compare(b.ratio, a.ratio) }

// rank times a kernel. A glance can be unlucky, so a trial is measured with care before it is listed or counts as past its limit.
func rank(k *workload.Kernel, opts options) ranking {
	r := ranking{}
	for _, setting := range settings(k, opts) {
		for _, t := range trials(setting) {
			if opts.filter.MatchString(t.input) {
				if t.glance(); t.isPastLimit() {
					t.measure()
				}
				r[t.class] = append(r[t.class], t)
			}
		}
	}
	for _, trials := range r {
		for {
			slices.SortFunc(trials, worstFirst)
			i := slices.IndexFunc(trials, func(t *trial) bool { return !t.measured })
			if i < 0 || i >= opts.top {
				break
			}
			trials[i].measure()
		}
	}
	return r
}

// list prints the worst few trials of each class.
func (r ranking) list(out io.Writer, path string, top int) error {
	table := report.NewTable(out, "class", "past the limit", "worst inputs on "+path, "µs", "ratio", "limit")
	for _, c := range classes {
		name, count := c.name, pastLimit(r[c])
		for _, t := range r[c][:min(top, len(r[c]))] {
			table.Row(name, count, t.input, report.Figure(t.nanoseconds/1e3), report.Ratio(t.ratio), fmt.Sprintf("%g×", c.limit))
			name, count = "", ""
		}
	}
	return table.Flush()
}

// summarise prints a row for each class, in which each kernel counts with its worst trial.
func summarise(out io.Writer, path string, kernels []ranking) error {
	table := report.NewTable(out, "all kernels on "+path, "past the limit", "median kernel", "worst input", "ratio", "limit")
	for _, c := range classes {
		var all, worst []*trial
		for _, r := range kernels {
			if len(r[c]) > 0 {
				all, worst = append(all, r[c]...), append(worst, r[c][0])
			}
		}
		if slices.SortFunc(worst, worstFirst); len(worst) > 0 {
			table.Row(c.name, pastLimit(all), report.Ratio(worst[len(worst)/2].ratio), worst[0].input, report.Ratio(worst[0].ratio), fmt.Sprintf("%g×", c.limit))
		}
	}
	return table.Flush()
}

func pastLimit(trials []*trial) string {
	past := 0
	for _, t := range trials {
		if t.isPastLimit() {
			past++
		}
	}
	return fmt.Sprintf("%d of %d", past, len(trials))
}
