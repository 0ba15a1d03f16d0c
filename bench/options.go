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
}

// parseOptions reads the command line. It explains any error on stderr.
func parseOptions(args []string, stderr io.Writer) (*options, error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	var (
		opts         = options{count: 1}
		chosen       = option.List(flags, "kernel", "kernels by name (default all)", workload.Find, workload.Kernels...)
		shapes       = option.List(flags, "shape", "shapes as Len, CountxLen or CountxLenxDim (default each kernel's own)", workload.ParseShape)
		paths        = option.List(flags, "path", "paths (default all of this machine's)", option.Path, kernels.Paths()...)
		threads      = option.List(flags, "threads", "most threads for a call (default 1)", option.AtLeast(1), 1)
		powers       = option.List(flags, "p", "exponents of the power means (default 2.5)", option.Within(math.Inf(-1), math.Inf(1)), 2.5)
		temperatures = option.List(flags, "temperature", "temperatures of the softmax kernels (default 1)", option.Within(0, math.Inf(1)))
		windows      = option.List(flags, "window", "windows of SMA and WMA (default 20)", option.AtLeast(1), 20)
		masks        = option.List(flags, "mask", "masks: none, ones, padded, lengths, holes, packed (default each case's own)", workload.ParseMasking)
		types        = option.List(flags, "type", "stored types: float32, float16, bfloat16, int8 (default each case's own)", workload.ParseStored)
		tables       = option.List(flags, "table", "rows of a table, in which each item looks up a bag of Len ids (default each case's own)", option.AtLeast(0))
		zeros        = option.List(flags, "zeros", "shares of the input that are zero (default 0)", option.Within(0, 1), 0)
		offsets      = option.List(flags, "offset", "elements by which slices are misaligned (default 0)", option.AtLeast(0), 0)
	)
	option.Duration(flags, &opts.each, "time", 80*time.Millisecond, "for each path of each case")
	flags.Func("count", "measure each case `n` times; benchstat wants 6 or more (default 1)", func(text string) (err error) {
		opts.count, err = option.AtLeast(1)(text)
		return err
	})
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

	var (
		cases   []workload.Case
		skipped []error
	)
	for _, k := range *chosen {
		if *shapes == nil {
			cases = append(cases, k.Defaults()...)
		}
		for _, shape := range *shapes {
			if err := k.CheckShape(shape); err == nil {
				cases = append(cases, k.On(shape))
			} else {
				skipped = append(skipped, err)
			}
		}
	}
	cases = vary(cases, *types, func(c *workload.Case, t workload.Stored) { c.Type = t })
	cases = vary(cases, *tables, func(c *workload.Case, rows int) { c.TableRows = rows })
	cases = vary(cases, *powers, func(c *workload.Case, p float64) { c.P = p })
	cases = vary(cases, *temperatures, func(c *workload.Case, t float64) { c.Temperature = t })
	cases = vary(cases, *windows, func(c *workload.Case, n int) { c.Window = n })
	cases = vary(cases, *masks, func(c *workload.Case, m workload.Masking) { c.Mask = m })
	cases = vary(cases, *zeros, func(c *workload.Case, share float64) { c.Zeros = share })
	for _, c := range vary(cases, *offsets, func(c *workload.Case, n int) { c.Offset = n }) {
		if err := c.Check(); err == nil {
			opts.cases = append(opts.cases, c)
		} else if !slices.ContainsFunc(skipped, func(known error) bool { return known.Error() == err.Error() }) {
			skipped = append(skipped, err)
		}
	}
	for _, reason := range skipped {
		if !slices.Equal(*chosen, workload.Kernels) { // a kernel that was asked for by name is not left out
			return refuse(reason)
		}
		fmt.Fprintln(stderr, "skipped:", reason)
	}
	if err := checkMemory(opts.cases, memory); err != nil {
		return refuse(err)
	}
	opts.paths, opts.threads = *paths, *threads
	return &opts, nil
}

// vary gives each case every value of a setting that its kernel takes. Without values, each keeps its own.
func vary[T any](cases []workload.Case, values []T, set func(*workload.Case, T)) []workload.Case {
	if values == nil {
		return cases
	}
	var varied []workload.Case
	for _, c := range cases {
		for _, value := range values {
			set(&c, value)
			if !slices.Contains(varied, c.Canonical()) {
				varied = append(varied, c.Canonical())
			}
		}
	}
	return varied
}
