package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

// summaryTime is shared among the contenders of the common jobs. Making the data and checking the results takes a few seconds more.
const summaryTime = 25 * time.Second

var commonJobs = workload.Cases(`
	Mean 1x16x384 mask=ones
	Mean 4x128x384
	Mean 32x128x384 mask=padded
	Mean 32x128x384 type=float16
	Mean 2048x32x256 type=int8 table=30000
	SoftmaxPool 4x128x384
	QueryPool 8x196x768 heads=12
	Max 128x1024
	MeanStdDev 4x128x384
	GeM 2048x49 p=3
	SoftmaxMean 128x1024
	EMAUpdate 65536
	AdamStep 1048576
	EMA 65536
	SMA 65536
	Mean 65536 type=float64
	MeanVariance 65536 type=float64
	LogSumExp 64x1024 type=float64
	EMA 65536 type=float64
	SMAStdDev 65536 type=float64`)

// summarise prints one row for each case, and a closing line. The first of the paths is the best.
func summarise(opts *options, out io.Writer) error {
	_, err := fmt.Fprintf(out, "%s, %s/%s, %s\nTiming %d common jobs on one core. Each path has its speed-up over a plain Go loop. For more, see -help.\n\n",
		report.CPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(), len(opts.cases))
	if err != nil {
		return err
	}
	best := opts.paths[0]
	table := report.NewTable(out, slices.Concat([]string{"job", "plain, ns/elem"}, opts.paths, []string{best + " of limit"})...)
	var (
		wrong    error
		doubts   report.Doubts
		speedUps []float64
	)
	for _, c := range opts.cases {
		r := newRace(c, opts)
		r.run(opts.each)
		cells := []string{c.String() + doubts.Mark(r.ours, r.limit, r.plain), report.Figure(r.plain.PerElement())}
		for _, contender := range r.ours {
			cells = append(cells, report.SpeedUp(contender, r.plain))
		}
		table.Row(append(cells, r.ofLimit(r.ours[0]))...)
		speedUps = append(speedUps, r.plain.Nanoseconds/r.ours[0].Nanoseconds)
		wrong = errors.Join(wrong, r.wrong())
	}
	if err := errors.Join(table.Flush(), doubts.Explain(out), wrong); err != nil {
		return err
	}
	slices.Sort(speedUps)
	_, err = fmt.Fprintf(out, "Every result is right. On %s the median job runs at %s the speed of the plain loop, and the others at %s to %s.\n",
		best, report.Ratio(speedUps[len(speedUps)/2]), report.Ratio(speedUps[0]), report.Ratio(slices.Max(speedUps)))
	return err
}
