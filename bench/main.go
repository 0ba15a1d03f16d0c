// Bench times every kernel on every path of this machine, beside a plain loop and the machine's own limit,
// and checks each result. It exits with status 1 if one is wrong.
//
//	go run ./bench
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
	if err := report.Machine(out); err != nil {
		return err
	}
	table := report.NewTable(out, "case", "path", "ns/call", "ns/elem", "GB/s", "over plain", "of limit", "error")
	var wrong error
	for i, c := range opts.cases {
		fmt.Fprintf(progress, "%d/%d %s\n", i+1, len(opts.cases), c)
		job := workload.NewJob(c)
		var ours []*workload.Contender
		for _, path := range opts.paths {
			for _, threads := range opts.threads {
				ours = append(ours, job.OnPath(path, threads))
			}
		}
		plain, limit := job.Plain(), job.Limit()
		for range opts.count {
			timed := workload.Race(opts.each, append(ours, plain, limit)...)
			if opts.goFormat {
				for _, contender := range timed {
					if err := report.Benchmark(out, contender); err != nil {
						return err
					}
				}
			}
			for _, contender := range ours {
				table.Row(cells(contender, plain, limit)...)
			}
		}
		for _, contender := range ours {
			if contender.Error > workload.Tolerance {
				wrong = errors.Join(wrong, fmt.Errorf("wrong result: %s on %s is off by %.2g", c, contender.Name, contender.Error))
			}
		}
	}
	if opts.goFormat {
		return wrong
	}
	return errors.Join(table.Flush(), wrong)
}

func cells(c, plain, limit *workload.Contender) []string {
	path, rate, overPlain, ofLimit := c.Name, "", "", ""
	if c.Threads != 1 {
		path += fmt.Sprintf(", %d threads", c.Threads)
	}
	if bytes := c.Job.Bytes(); bytes > 0 {
		rate = report.Figure(float64(bytes) / c.PerElement())
	}
	if plain != nil {
		overPlain = report.Ratio(plain.Nanoseconds / c.Nanoseconds)
	}
	if limit != nil {
		ofLimit = fmt.Sprintf("%.0f%% %s", 100*limit.Nanoseconds/c.Nanoseconds, limit.Name)
	}
	return []string{c.Job.Case.String(), path, report.Figure(c.Nanoseconds), report.Figure(c.PerElement()), rate, overPlain, ofLimit, report.Error(c)}
}
