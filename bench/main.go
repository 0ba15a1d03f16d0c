// Bench times the kernels on every path of this machine, beside a plain loop and the machine's own limit,
// and checks each result. It exits with status 1 if one is wrong. With no flags it sums up the common jobs in half a minute.
//
//	go run ./bench
//	go run ./bench -type float64
//	go run ./bench -kernel PowerMean -shape 128x1024 -p 0,2.5,3
//	go run ./bench -format go -count 6 > results.txt
//
// docs/performance.md explains the columns.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

func main() {
	opts, err := parseOptions(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2)
	}
	if err := run(opts, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run measures every case, and returns an error that lists the wrong results.
func run(opts *options, out, progress io.Writer) error {
	if opts.summary {
		return summarise(opts, out)
	}
	if err := report.Machine(out); err != nil {
		return err
	}
	table := report.NewTable(out, "case", "path", "ns/call", "ns/elem", "GB/s", "over plain", "of limit", "error")
	var (
		wrong  error
		doubts report.Doubts
	)
	for i, c := range opts.cases {
		fmt.Fprintf(progress, "%d/%d %s\n", i+1, len(opts.cases), c)
		r := newRace(c, opts)
		for range opts.count {
			timed := r.run(opts.each)
			if opts.goFormat {
				for _, contender := range timed {
					if err := report.Benchmark(out, contender); err != nil {
						return err
					}
				}
			}
			mark := doubts.Mark(r.ours, r.limit, r.plain)
			for _, contender := range r.ours {
				table.Row(r.cells(contender, mark)...)
			}
		}
		wrong = errors.Join(wrong, r.wrong())
	}
	if opts.goFormat {
		return errors.Join(doubts.Explain(progress), wrong)
	}
	return errors.Join(table.Flush(), doubts.Explain(out), wrong)
}

// race is the contenders of one case. The plain loop and the limit may be nil.
type race struct {
	ours         []*workload.Contender
	plain, limit *workload.Contender
}

func newRace(c workload.Case, opts *options) race {
	job := workload.NewJob(c)
	r := race{plain: job.Plain(), limit: job.Limit()}
	for _, path := range opts.paths {
		for _, threads := range opts.threads {
			r.ours = append(r.ours, job.OnPath(path, threads))
		}
	}
	return r
}

func (r race) run(each time.Duration) []*workload.Contender {
	return workload.Race(each, append(r.ours, r.plain, r.limit)...)
}

func (r race) wrong() (err error) {
	for _, c := range r.ours {
		if !(c.Error <= c.Case.Tolerance()) {
			err = errors.Join(err, fmt.Errorf("wrong result: %s on %s is off by %.2g", c.Case, c.Name, c.Error))
		}
	}
	return err
}

func (r race) ofLimit(c *workload.Contender) string {
	if r.limit == nil {
		return ""
	}
	return report.Share(c, r.limit) + " " + r.limit.Name
}

func (r race) cells(c *workload.Contender, mark string) []string {
	path, rate := c.Name, ""
	if c.Threads != 1 {
		path += fmt.Sprintf(", %d threads", c.Threads)
	}
	if bytes := c.Case.Bytes(); bytes > 0 {
		rate = report.Figure(float64(bytes) / c.PerElement())
	}
	return []string{
		c.Case.String() + mark, path, report.Figure(c.Nanoseconds), report.Figure(c.PerElement()), rate,
		report.SpeedUp(c, r.plain), r.ofLimit(c), report.Error(c),
	}
}
