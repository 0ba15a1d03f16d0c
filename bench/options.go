package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/wavg/wavg/bench/internal/option"
	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

type options struct {
	cases    []workload.Case
	paths    []string
	threads  []int
	each     time.Duration
	count    int
	goFormat bool
	summary  bool // one screen of the common jobs
}

// parseOptions reads the command line. It explains any error on stderr.
func parseOptions(args []string, stderr io.Writer) (*options, error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	var (
		opts     options
		chosen   = option.List(flags, "kernel", "kernels by name (default all)", workload.Find, workload.Kernels...)
		shapes   = option.List(flags, "shape", "shapes as Len, CountxLen or CountxLenxDim (default each kernel's own)", workload.ParseShape)
		paths    = option.List(flags, "path", "paths (default all of this machine's)", option.Path, kernels.Paths()...)
		threads  = option.List(flags, "threads", "most threads for a call (default 1)", option.AtLeast(1), 1)
		settings []*[]func(*workload.Case)
	)
	for _, s := range workload.Settings {
		settings = append(settings, option.List(flags, s.Name, s.Usage, s.Parse))
	}
	all := flags.Bool("all", false, "time every kernel, and not only the common jobs; any other flag but -time implies it")
	option.One(flags, &opts.each, "time", 80*time.Millisecond, "`time` for each path of each case", option.Duration)
	option.One(flags, &opts.count, "count", 1, "measure each case `n` times; benchstat wants 6 or more", option.AtLeast(1))
	memory := freeGibibytes()
	flags.Func("memory", "refuse a case that needs more than so many `GiB` (default what is free on Linux, and 8 elsewhere)", func(text string) (err error) {
		memory, err = option.Within(0, math.Inf(1))(text)
		return err
	})
	flags.Func("format", "`name` of the output: table, or go for Go's benchmark format (default table)", func(text string) error {
		if opts.goFormat = text == "go"; !opts.goFormat && text != "table" {
			return errors.New("the formats are table, go")
		}
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	refuse := func(err error) (*options, error) {
		fmt.Fprintln(stderr, err)
		return nil, err
	}
	if flags.NArg() > 0 {
		return refuse(fmt.Errorf("unexpected argument %q; choose kernels with -kernel", flags.Arg(0)))
	}

	opts.paths, opts.threads = *paths, *threads
	timeGiven := false
	flags.Visit(func(f *flag.Flag) {
		timeGiven = timeGiven || f.Name == "time"
		*all = *all || f.Name != "time" && f.Name != "all"
	})
	if !*all {
		opts.summary, opts.cases = true, commonJobs
		if !timeGiven {
			opts.each = summaryTime / time.Duration(len(commonJobs)*(len(opts.paths)+2)) // the plain loop and the limit run too
		}
		return &opts, nil
	}

	var skipped []error
	opts.cases, skipped = cross(*chosen, *shapes, settings)
	for _, reason := range skipped {
		if !slices.Equal(*chosen, workload.Kernels) { // a kernel that was asked for by name is not left out
			return refuse(reason)
		}
		fmt.Fprintln(stderr, "skipped:", reason)
	}
	if opts.cases == nil {
		return refuse(errors.New("no kernel can run such a case"))
	}
	if err := checkMemory(opts.cases, memory); err != nil {
		return refuse(err)
	}
	return &opts, nil
}

// cross gives the kernels' cases in every combination of the shapes and of each setting's changes, and the reasons why some cannot run.
// Without shapes, or changes to a setting, each case keeps its own.
func cross(chosen []*workload.Kernel, shapes []workload.Shape, settings []*[]func(*workload.Case)) (runnable []workload.Case, skipped []error) {
	var cases []workload.Case
	for _, k := range chosen {
		if shapes == nil {
			cases = append(cases, k.Defaults()...)
		}
		for _, shape := range shapes {
			cases = append(cases, k.On(shape))
		}
	}
	for _, changes := range settings {
		if *changes == nil {
			continue
		}
		var varied []workload.Case
		for _, c := range cases {
			for _, change := range *changes {
				change(&c)
				varied = append(varied, c)
			}
		}
		cases = varied
	}
	seen := map[string]bool{}
	for _, c := range cases {
		c = c.Canonical()
		name, err := c.String(), c.Check()
		if err != nil {
			name = err.Error()
		}
		switch {
		case seen[name]:
		case err != nil:
			skipped = append(skipped, err)
		default:
			runnable = append(runnable, c)
		}
		seen[name] = true
	}
	return runnable, skipped
}
