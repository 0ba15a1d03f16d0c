// Cliffs looks for inputs on which a kernel is far slower than on ordinary ones. It crosses each pooling and series kernel
// with every kind of value, weight and mask that the fuzzer knows, and with awkward shapes, and prints the worst ratios.
//
//	go run ./bench/cliffs -kernel Mean
//	go run ./bench/cliffs -kernel PowerMean -p 0,3 -run 'tiny|NaN' -top 10
package main

import (
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"

	"github.com/wavg/wavg/bench/internal/option"
	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

type options struct {
	kernels              []*workload.Kernel
	paths                []string
	powers, temperatures []float64
	filter               *regexp.Regexp
	top                  int
}

func main() {
	var (
		flags        = flag.CommandLine
		opts         = options{filter: regexp.MustCompile(""), top: 3}
		chosen       = option.List(flags, "kernel", "kernels by name (default all that take a batch)", workload.Find, batchKernels()...)
		paths        = option.List(flags, "path", "paths (default the best)", option.Path, kernels.Paths()[0])
		powers       = option.List(flags, "p", "exponents (default 2.5,3,2,0,-1,20)", option.Within(math.Inf(-1), math.Inf(1)), 2.5, 3, 2, 0, -1, 20)
		temperatures = option.List(flags, "temperature", "temperatures (default 1,0.01,0)", option.Within(0, math.Inf(1)), 1, 0.01, 0)
	)
	flag.TextVar(opts.filter, "run", opts.filter, "time only the inputs whose description matches this `regexp`")
	flag.Func("top", "list the worst `n` inputs of each class (default 3)", func(text string) (err error) {
		opts.top, err = option.AtLeast(1)(text)
		return err
	})
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q; choose kernels with -kernel\n", flag.Arg(0))
		os.Exit(2)
	}
	opts.kernels, opts.paths, opts.powers, opts.temperatures = *chosen, *paths, *powers, *temperatures
	if err := run(opts, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func batchKernels() []*workload.Kernel {
	return slices.DeleteFunc(slices.Clone(workload.Kernels), func(k *workload.Kernel) bool { return !k.Masks() })
}

// run prints for each path a table of each kernel, and then one of them all.
func run(opts options, out io.Writer) error {
	kernels.SetThreads(1)
	for _, path := range opts.paths {
		if err := kernels.SetPath(path); err != nil {
			return err
		}
		var all []ranking
		for _, k := range opts.kernels {
			if r := rank(k, opts); len(r) > 0 {
				all = append(all, r)
				if err := r.list(out, path, opts.top); err != nil {
					return err
				}
			}
		}
		if len(all) == 0 {
			return fmt.Errorf("no input matches -run %s", opts.filter)
		}
		if len(all) > 1 {
			if err := summarise(out, path, all); err != nil {
				return err
			}
		}
	}
	return nil
}

// settings gives the kernel's case for each exponent or temperature that it takes.
func settings(k *workload.Kernel, opts options) (cases []workload.Case) {
	for _, p := range opts.powers {
		for _, temperature := range opts.temperatures {
			c := k.On(workload.Shape{})
			c.P, c.Temperature = p, temperature
			if c = c.Canonical(); c.Check() == nil && !slices.Contains(cases, c) {
				cases = append(cases, c)
			}
		}
	}
	return cases
}
