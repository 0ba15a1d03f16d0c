// Cliffs looks for inputs on which a kernel is slower than the loop that a user would write. From 16,000 values on, none should be.
// It takes each kernel through many shapes, types, masks and kinds of values, in both precisions, and lists the worst first.
// Floods of NaN or of subnormals, and exact cancellation, may be slower, and are listed apart.
//
//	go run ./bench/cliffs
//	go run ./bench/cliffs -kernel Mean,SMA -run 'mask=|float64' -top 10
//	go run ./bench/cliffs -path generic -goal 0.7
//
// The name of an input holds the flags with which go run ./bench times it alone.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/wavg/wavg/bench/internal/option"
	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

type options struct {
	kernels      []*workload.Kernel
	paths        []string
	sizes        []int
	filter, skip *regexp.Regexp
	threads, top int
	goal         float64
}

func main() {
	var (
		flags  = flag.CommandLine
		opts   = options{filter: regexp.MustCompile(""), skip: regexp.MustCompile("^$")}
		chosen = option.List(flags, "kernel", "kernels by name (default all)", workload.Find, workload.Kernels...)
		paths  = option.List(flags, "path", "paths (default the best)", option.Path, kernels.Paths()[0])
		sizes  = option.List(flags, "size", "numbers of values in an input (default 16384)", option.AtLeast(1), 1<<14)
	)
	flag.TextVar(opts.filter, "run", opts.filter, "time only the inputs whose name matches this `regexp`")
	flag.TextVar(opts.skip, "skip", opts.skip, "leave out the inputs whose name matches this `regexp`")
	option.One(flags, &opts.threads, "threads", 1, "most threads for a call", option.AtLeast(1))
	option.One(flags, &opts.top, "top", 2, "how many inputs to list for each kernel and precision", option.AtLeast(1))
	option.One(flags, &opts.goal, "goal", 1, "the least speed-up over the plain loop", option.Within(0, math.Inf(1)))
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q; choose kernels with -kernel\n", flag.Arg(0))
		os.Exit(2)
	}
	opts.kernels, opts.paths, opts.sizes = *chosen, *paths, *sizes
	for _, path := range opts.paths {
		if err := run(opts, path, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

// run times every input on one path, and lists the worst.
func run(opts options, path string, out io.Writer) error {
	var held, excused []group
	for _, k := range opts.kernels {
		for _, precision := range []string{"type=float32", "type=float64"} {
			var ordinary, floods group
			for _, c := range inputs(k, precision, opts.sizes) {
				if name := c.String(); !opts.filter.MatchString(name) || opts.skip.MatchString(name) {
					continue
				}
				t := &trial{Case: c, path: path, threads: opts.threads}
				if !t.glance(opts.goal) {
					continue
				}
				if isFlood(c) {
					floods = append(floods, t)
				} else {
					ordinary = append(ordinary, t)
				}
			}
			ordinary.rank(opts.top, opts.goal)
			floods.rank(opts.top, opts.goal)
			held, excused = append(held, ordinary), append(excused, floods)
		}
	}
	if len(slices.Concat(held...))+len(slices.Concat(excused...)) == 0 {
		return errors.New("no input that has a plain loop was chosen")
	}
	return errors.Join(list(out, "inputs on "+path, held, opts), list(out, "floods and cancellations, which are only reported,", excused, opts))
}

// list prints those of each group's worst trials that miss the goal, the worst first, and then a count of all that do.
func list(out io.Writer, what string, groups []group, opts options) error {
	var worst group
	misses := map[*trial]string{}
	for _, g := range groups {
		below := g.below(opts.goal)
		for _, t := range below[:min(opts.top, len(below))] {
			worst, misses[t] = append(worst, t), strconv.Itoa(len(below))+" of "+strconv.Itoa(len(g))
		}
	}
	if worst.sort(); len(worst) > 0 {
		table := report.NewTable(out, "input", "ns/elem", "over plain", "misses of the kernel")
		for _, t := range worst {
			table.Row(t.String(), report.Figure(t.nanoseconds/float64(t.Elements())), report.Ratio(t.speedUp), misses[t])
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	all := slices.Concat(groups...)
	if all.sort(); len(all) == 0 {
		return nil
	}
	_, err := fmt.Fprintf(out, "%d of %d %s are below %g× the plain loop. The median is at %s, and the worst at %s: %s.\n\n",
		len(all.below(opts.goal)), len(all), what, opts.goal, report.Ratio(all[len(all)/2].speedUp), report.Ratio(all[0].speedUp), all[0])
	return err
}
