// Sums holds the weighted sums to their goal: 1.15 times the time of a loop that only reads the same bytes, plus 50 ns a call,
// and for each item 25 ns with a mask or weights, or 80 ns with a softmax.
//
//	go run ./bench/sums
//	go run ./bench/sums -run 'Mean 1x8x256' -time 100ms
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/wavg/wavg/bench/internal/option"
	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/internal/isa"
)

// A sum is a kernel with a mask, and the nanoseconds that each item may add.
type sum struct {
	kernel   string
	mask     workload.Masking
	eachItem float64
}

var sums = []sum{
	{"Sum", workload.Unmasked, 0}, {"Mean", workload.Unmasked, 0}, {"Mean", workload.Ones, 25}, {"Mean", workload.Padded, 25},
	{"WeightedMean", workload.Unmasked, 25}, {"SoftmaxPool", workload.Unmasked, 80},
}

func (s sum) goal(read float64, items int) float64 { return 1.15*read + 50 + s.eachItem*float64(items) }

// The shapes go from one sentence to a batch that no cache holds, and then have few channels or positions.
var shapes = append(slices.Clip(workload.SumShapes),
	workload.Tokens, workload.Sequences(8, 128, 64), workload.Sequences(8, 128, 100), workload.Sequences(64, 8, 64))

func main() {
	var each time.Duration
	filter := regexp.MustCompile("")
	option.Duration(flag.CommandLine, &each, "time", 30*time.Millisecond, "the time for each path of each case")
	flag.TextVar(filter, "run", filter, "time only the cases that match this `regexp`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q; choose cases with -run\n", flag.Arg(0))
		os.Exit(2)
	}
	if err := run(filter, each, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(filter *regexp.Regexp, each time.Duration, out io.Writer) error {
	paths := slices.DeleteFunc(isa.Supported(), func(p isa.Path) bool { return !p.SIMD() })
	if len(paths) == 0 {
		return errors.New("this build has no SIMD path")
	}
	table := report.NewTable(out, "case", "path", "ns", "fastest read", "over that goal", "read on the path", "over that goal")
	found := false
	for _, shape := range shapes {
		for _, s := range sums {
			kernel, err := workload.Find(s.kernel)
			if err != nil {
				return err
			}
			c := kernel.On(shape)
			if c.Mask = s.mask; !filter.MatchString(c.String()) {
				continue
			}
			found = true
			if err := s.measure(table, workload.NewJob(c), paths, each); err != nil {
				return err
			}
		}
	}
	if !found {
		return fmt.Errorf("no case matches -run %s", filter)
	}
	return table.Flush()
}

// measure adds a row for each path. Narrow vectors may not read as fast as the machine can, so each path gets two goals.
func (s sum) measure(table report.Table, job *workload.Job, paths []isa.Path, each time.Duration) error {
	var ours, reads []*workload.Contender
	for _, path := range paths {
		ours, reads = append(ours, job.OnPath(path.String(), 1)), append(reads, job.ReadOn(path))
	}
	workload.Race(each, slices.Concat(ours, reads)...)
	fastest := reads[0].Nanoseconds
	for _, read := range reads {
		fastest = min(fastest, read.Nanoseconds)
	}
	for i, o := range ours {
		if !(o.Error <= workload.Tolerance) {
			return fmt.Errorf("%v on %s has the error %g", job.Case, o.Name, o.Error)
		}
		own := reads[i].Nanoseconds
		table.Row(job.Case.String(), o.Name, report.Figure(o.Nanoseconds),
			report.Figure(fastest), report.Ratio(o.Nanoseconds/s.goal(fastest, job.Count)),
			report.Figure(own), report.Ratio(o.Nanoseconds/s.goal(own, job.Count)))
	}
	return nil
}
