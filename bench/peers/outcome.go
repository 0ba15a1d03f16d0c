package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

type contenders []*workload.Contender

// fastest is nil if there are none.
func (all contenders) fastest() *workload.Contender {
	all = slices.DeleteFunc(slices.Clone(all), func(c *workload.Contender) bool { return c == nil })
	if len(all) == 0 {
		return nil
	}
	return slices.MinFunc(all, func(a, b *workload.Contender) int { return cmp.Compare(a.Nanoseconds, b.Nanoseconds) })
}

// outcome is a measured case. Only ours is never nil.
type outcome struct {
	workload.Case
	ours, plain, limit *workload.Contender
	inGo, inPython     contenders
	aside              *workload.Contender // a comparison that is no race: a sibling job, or the torch module that the kernel replaces
}

// replacedModule is the name of the contender in python/heads.py that does more than the kernel's job.
const replacedModule = "MultiheadAttention"

// goPeer is the fastest of the Go libraries and the plain loop.
func (o outcome) goPeer() *workload.Contender {
	return append(contenders{o.plain}, o.inGo...).fastest()
}

// enter readies every contender of a case. Python may be nil.
func (s *session) enter(c workload.Case, p *python) (outcome, error) {
	if c.Type == workload.Float64 {
		return enterIn(c, s.path, doubleRivals, p)
	}
	return enterIn(c, s.path, singleRivals, p)
}

func enterIn[F float](c workload.Case, path string, r rivals[F], p *python) (o outcome, err error) {
	job := workload.NewJobIn[F](c)
	o = outcome{Case: c, ours: job.OnPath(path, 1), plain: job.Plain(), limit: job.Limit()}
	if name, other := sibling(c); name != "" {
		o.aside = workload.NewJob(other).OnPath(path, 1)
		o.aside.Name = name
	}
	job.FullWindowsOnly = true
	for _, rival := range r[c.Kernel.Name] {
		if c := job.Enter(rival.name, rival.bind); c != nil {
			o.inGo = append(o.inGo, c)
		}
	}
	if p != nil {
		o.inPython, err = enterPython(p, job)
	}
	if i := slices.IndexFunc(o.inPython, func(c *workload.Contender) bool { return c.Name == replacedModule }); i >= 0 {
		o.aside = o.inPython[i]
		o.inPython = slices.Delete(o.inPython, i, i+1)
	}
	return o, err
}

func (s *session) measure(c workload.Case, p *python) (outcome, error) {
	o, err := s.enter(c, p)
	if err != nil {
		return o, err
	}
	for _, contender := range workload.Race(s.each, slices.Concat(contenders{o.ours, o.plain, o.limit, o.aside}, o.inGo, o.inPython)...) {
		contender.Timer = nil // which frees the data
		s.check(contender, contender == o.ours)
		if err := report.Benchmark(s.results, contender); err != nil {
			return o, err
		}
	}
	return o, nil
}

// over gives our speed-up over a peer and the peer's library, with the peer's error if it is more than we would be allowed.
func (o outcome) over(peer *workload.Contender) string {
	if peer == nil {
		return ""
	}
	library, _, _ := strings.Cut(peer.Name, " ")
	if peer.Error > o.Tolerance() {
		library += ", off by " + report.Error(peer)
	}
	return report.SpeedUp(o.ours, peer) + " " + library
}

var headings = []string{"workload", "ns/elem", "of limit", "over plain", "over Go", "over Python", "also over"}

func (o outcome) cells(doubts *report.Doubts) []string {
	inGo, inPython := o.inGo.fastest(), o.inPython.fastest()
	cells := []string{
		label(o.Case) + doubts.Mark(contenders{o.ours}, o.limit, inGo, inPython), report.Figure(o.ours.PerElement()),
		report.Share(o.ours, o.limit), report.SpeedUp(o.ours, o.plain), o.over(inGo), o.over(inPython), "",
	}
	if o.aside != nil {
		cells[len(cells)-1] = report.SpeedUp(o.ours, o.aside) + " " + o.aside.Name
	}
	return cells
}

// label is a case's name for a reader. It leaves out float64, since each table and panel is headed by its precision.
func label(c workload.Case) string {
	shape := fmt.Sprintf("%d×%d×%d", c.Count, c.Len, c.Dim)
	if c.Dim == 1 {
		shape = strings.TrimPrefix(fmt.Sprintf("%d×%d", c.Count, c.Len), "1×")
	}
	settings := slices.DeleteFunc(c.Description()[1:], func(s string) bool { return s == "type=float64" })
	return strings.Join(append([]string{c.Kernel.Name, shape}, settings...), " ")
}

// tables measures the chosen cases of a suite, and prints a table for each precision.
func (s *session) tables(suite suite) (all []outcome, err error) {
	for _, c := range suite.cases {
		if s.chosen(c) {
			o, err := s.measure(c, s.python)
			if err != nil {
				return nil, err
			}
			all = append(all, o)
		}
	}
	for _, group := range byPrecision(all) {
		columns := len(headings)
		if !slices.ContainsFunc(group, func(o outcome) bool { return o.aside != nil }) {
			columns--
		}
		title := precision(group[0].Case)
		if title != suite.name {
			title = suite.name + ", " + title
		}
		fmt.Fprintf(s.out, "### %s on %s\n\n", title, s.path)
		table := report.NewTable(s.out, headings[:columns]...)
		for _, o := range group {
			table.Row(o.cells(&s.doubts)[:columns]...)
		}
		if err := table.Flush(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func precision(c workload.Case) string {
	if c.Type == workload.Float64 {
		return "float64"
	}
	return "float32"
}

// byPrecision splits outcomes into those of float32 and those of float64, and leaves out a group that is empty.
func byPrecision(all []outcome) (groups [][]outcome) {
	for _, name := range []string{"float32", "float64"} {
		if group := slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return precision(o.Case) != name }); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}
