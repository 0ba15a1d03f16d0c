// Peers times the kernels beside the best that other Go libraries, a plain loop and Python's libraries can do,
// all on one thread and on this machine's best path. It exits with status 1 if a contender's result is wrong.
//
//	go run -C bench/peers .
//	go run -C bench/peers . -suite windows -run 'SMAStdDev.*window=5 ' -v
//	go run -C bench/peers . -python python3 -charts ../../docs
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

// session is one run.
type session struct {
	suites []suite
	filter *regexp.Regexp
	each   time.Duration
	charts string // a folder, or empty for none
	path   string
	python *python // nil without one

	out, progress, results io.Writer
	begun                  int
	doubts                 report.Doubts
	wrong                  error
}

func main() {
	if err := start(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newSession(out, progress io.Writer) *session {
	return &session{suites: commonSuites, filter: regexp.MustCompile(""), path: kernels.Paths()[0], out: out, progress: progress, results: io.Discard}
}

func start() (err error) {
	s := newSession(os.Stdout, os.Stderr)
	chosen := option.List(flag.CommandLine, "suite", "tables: "+suiteNames()+" (default the first three)", parseSuite, s.suites...)
	flag.TextVar(s.filter, "run", s.filter, "measure only the rows that match this `regexp`")
	option.One(flag.CommandLine, &s.each, "time", 60*time.Millisecond, "`time` for each contender of each row", option.Duration)
	flag.StringVar(&s.charts, "charts", "", "also measure throughput against size, and draw that and the tables into this `folder`")
	interpreter := flag.String("python", "", "`interpreter` that has "+pythonPackages+", to join the races")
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

func suiteNames() string {
	var names []string
	for _, s := range slices.Concat(commonSuites, otherSuites) {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ")
}

func parseSuite(name string) (suite, error) {
	for _, s := range slices.Concat(commonSuites, otherSuites) {
		if s.name == name {
			return s, nil
		}
	}
	return suite{}, fmt.Errorf("the suites are %s", suiteNames())
}

func (s *session) run() error {
	runtime.GOMAXPROCS(1) // vek and gonum would spread a matrix product over every core
	if err := report.Machine(s.out); err != nil {
		return err
	}
	var all []outcome
	for _, suite := range s.suites {
		outcomes, err := s.tables(suite)
		if err != nil {
			return err
		}
		all = append(all, outcomes...)
	}
	if s.charts != "" {
		if err := errors.Join(s.drawSpeedUps(all), s.sizes()); err != nil {
			return err
		}
	}
	if s.begun == 0 {
		return fmt.Errorf("no row of the chosen suites matches %q; the suites are %s", s.filter, suiteNames())
	}
	return errors.Join(s.doubts.Explain(s.out), s.wrong)
}

// chosen reports whether a case is to be measured, and if so announces it.
func (s *session) chosen(c workload.Case) bool {
	if !s.filter.MatchString(c.String()) {
		return false
	}
	s.begun++
	fmt.Fprintln(s.progress, c)
	return true
}

// check notes a wrong result.
func (s *session) check(c *workload.Contender, ours bool) {
	tolerance := peerTolerance(c)
	if ours {
		tolerance = c.Case.Tolerance()
	}
	if !(c.Error <= tolerance) {
		s.wrong = errors.Join(s.wrong, fmt.Errorf("wrong result: %s by %s is off by %.2g", c.Case, c.Name, c.Error))
	}
}

// peerTolerance is the error past which another contender is taken to compute something else.
func peerTolerance(c *workload.Contender) float64 {
	halves := c.Case.Type == workload.Float16 || c.Case.Type == workload.BFloat16
	switch {
	case c.Case.Kernel.Searches():
		return 5e-2 // another optimiser stops elsewhere
	case halves && strings.HasPrefix(c.Name, "torch"):
		return 2e-2 // it gives 16-bit results for 16-bit input
	}
	return 2e-4
}
