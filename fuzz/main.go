// Command fuzz checks wavg on this CPU. The binary needs no other file, and no Go:
//
//	go run ./fuzz                                  # about 30 seconds
//	go run ./fuzz -time 10m -kernel 'SMA|WMA'
//	GOOS=linux GOARCH=arm64 go build -o fuzz-arm64 ./fuzz  # to copy elsewhere
//
// It checks that each SIMD path gives the recorded bits, and then holds random cases of every kernel to the oracle, on every path.
// A failure names the kernel, the path and the flags that repeat it, and makes the exit status 1.
//
// One table, in table.go, drives this command and the tests in this folder. See docs/accuracy.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/wavg/wavg/kernels"
)

// gcPercent is high because the heap is small, and the arguments of every call are garbage.
const gcPercent = 400

func main() {
	debug.SetGCPercent(gcPercent)
	os.Exit(command(table, os.Args[1:], os.Stdout, os.Stderr))
}

const kernelUsage = "check only the kernels whose whole name matches this `regexp`; Mean is both precisions, and f64.Mean one"

// command checks some of the given kernels, and returns the exit status.
func command(all []*kernel, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("fuzz", flag.ContinueOnError)
	flags.SetOutput(stderr)
	total := flags.Duration("time", 30*time.Second, "how long to run in all; the digests and one case of each kernel are never cut short")
	pattern := flags.String("kernel", ".*", kernelUsage)
	workers := flags.Int("workers", runtime.GOMAXPROCS(0), "how many cases are checked at once")
	var seed *uint64
	flags.Func("seed", "check only the case that this `number` stands for, as a failure names it", func(text string) error {
		n, err := strconv.ParseUint(text, 0, 64)
		seed = &n
		return err
	})
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	chosen, err := matching(all, *pattern)
	if *total <= 0 || *workers < 1 || flags.NArg() > 0 {
		err = errors.New("want a positive -time, at least one worker and no other arguments")
	}
	if err != nil {
		fmt.Fprintln(stderr, "fuzz:", err)
		return 2
	}

	fmt.Fprintf(stdout, "%d kernels on %s/%s, paths %s\n", len(chosen), runtime.GOOS, runtime.GOARCH, strings.Join(kernels.Paths(), ", "))
	s := newSearch(chosen, *workers, stdout)
	if seed != nil {
		s.checkCases(*seed, 0)
	} else {
		s.checkDigests()
		s.checkCases(rand.Uint64(), *total)
	}
	if !s.conclude() {
		return 1
	}
	return 0
}

// matching picks the kernels whose name matches a pattern, with or without the package's.
func matching(all []*kernel, pattern string) (chosen []*kernel, err error) {
	matcher, err := regexp.Compile("^(" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	for _, k := range all {
		if matcher.MatchString(k.name) || matcher.MatchString(k.String()) {
			chosen = append(chosen, k)
		}
	}
	if chosen == nil {
		return nil, fmt.Errorf("no kernel matches %q; there are %v", pattern, all)
	}
	return chosen, nil
}
