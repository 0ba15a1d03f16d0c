// Peers times the kernels beside the best that other Go libraries, a plain loop and Python's libraries can do,
// all on one thread. It exits with status 1 if a contender's result is wrong.
//
//	go run -C bench/peers .
//	go run -C bench/peers . -run 'PowerMean.*p=3' -v
//	go run -C bench/peers . -suite headline,others,memory,sizes -python python3 -charts ../../docs
//
// docs/performance.md explains the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/wavg/wavg/bench/internal/option"
	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

// The errors past which another contender is taken to compute something else.
const (
	peerTolerance = 2e-4
	halfTolerance = 2e-2 // torch gives 16-bit results for 16-bit input
)

var suites = []string{"headline", "others", "memory", "conditions", "sizes"}

// session is one run.
type session struct {
	suites []string
	filter *regexp.Regexp
	each   time.Duration
	charts string   // a folder, or empty for none
	paths  []string // the SIMD paths, or generic where there are none
	python *python  // nil without one

	out, progress, results io.Writer
	begun                  int
	wrong                  error
}

func main() {
	if err := start(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newSession(out, progress io.Writer) *session {
	paths := kernels.Paths()
	return &session{
		suites: suites[:2], filter: regexp.MustCompile(""), paths: paths[:max(1, len(paths)-1)],
		out: out, progress: progress, results: io.Discard,
	}
}

func start() (err error) {
	s := newSession(os.Stdout, os.Stderr)
	chosen := option.List(flag.CommandLine, "suite", "suites: "+strings.Join(suites, ", ")+" (default headline,others)", parseSuite, s.suites...)
	flag.TextVar(s.filter, "run", s.filter, "measure only the rows that match this `regexp`")
	option.Duration(flag.CommandLine, &s.each, "time", 60*time.Millisecond, "for each contender of each row")
	flag.StringVar(&s.charts, "charts", "", "draw the charts of headline and sizes into this `folder`")
	interpreter := flag.String("python", "", "`interpreter` that has torch, numpy, pandas, polars, ta-lib and statsmodels, to join the races")
	verbose := flag.Bool("v", false, "also print every contender's time and error, in Go's benchmark format")
	if flag.Parse(); flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; choose rows with -run", flag.Arg(0))
	}
	s.suites = *chosen
	if err := s.checkCharts(); err != nil {
		return err
	}
	if *verbose {
		s.results = s.out
	}
	if *interpreter != "" {
		if s.python, err = startPython(*interpreter); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.python.stop()) }()
		fmt.Fprintf(s.out, "python: %s\n", s.python.versions)
	}
	return s.run()
}

func parseSuite(name string) (string, error) {
	if !slices.Contains(suites, name) {
		return "", fmt.Errorf("the suites are %s", strings.Join(suites, ", "))
	}
	return name, nil
}

func (s *session) run() error {
	runtime.GOMAXPROCS(1) // vek and gonum would spread a matrix product over every core
	if err := report.Machine(s.out); err != nil {
		return err
	}
	for _, suite := range s.suites {
		var err error
		switch suite {
		case "headline":
			var outcomes []outcome
			if outcomes, err = s.rows(headlineRows()); outcomes != nil && s.charts != "" {
				err = errors.Join(err, s.drawSpeedUps(outcomes))
			}
		case "others":
			_, err = s.rows(otherRows())
		case "memory":
			_, err = s.rows(memoryRows())
		case "conditions":
			err = errors.Join(s.conditions(), s.scratch())
		case "sizes":
			err = s.sizes()
		}
		if err != nil {
			return err
		}
	}
	if s.begun == 0 {
		return fmt.Errorf("no row of %s matches %q", strings.Join(s.suites, ", "), s.filter)
	}
	return s.wrong
}

// chosen reports whether the named row is to be measured, and if so announces it.
func (s *session) chosen(name string) bool {
	if !s.filter.MatchString(name) {
		return false
	}
	s.begun++
	fmt.Fprintln(s.progress, name)
	return true
}

// race times the contenders, and notes those whose result is wrong.
func (s *session) race(all ...*workload.Contender) {
	for _, c := range workload.Race(s.each, all...) {
		if err := report.Benchmark(s.results, c); s.wrong == nil {
			s.wrong = err
		}
		tolerance := peerTolerance
		if slices.Contains(s.paths, c.Name) {
			tolerance = workload.Tolerance
		} else if strings.HasPrefix(c.Name, "torch") && (c.Job.Type == workload.Float16 || c.Job.Type == workload.BFloat16) {
			tolerance = halfTolerance
		}
		if c.Error > tolerance {
			s.wrong = errors.Join(s.wrong, fmt.Errorf("wrong result: %s by %s is off by %.2g", c.Job.Case, c.Name, c.Error))
		}
	}
}
